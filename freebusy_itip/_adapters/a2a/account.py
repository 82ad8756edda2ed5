"""Where a peer is, and how each of us knows the other."""

from dataclasses import dataclass
from pathlib import Path

from freebusy_itip._adapters.accounts import Secret
from freebusy_itip._core.model.peers import Peer


@dataclass(frozen=True, slots=True)
class PeerServer:
    url: str  # its Agent Card is below this
    token: Secret  # that we present
    key: bytes  # that signs its card: a P-256 SubjectPublicKeyInfo
    ca_file: Path | None = None


@dataclass(frozen=True, slots=True)
class PeerAccount:
    peer: Peer
    incoming_token: Secret | None  # None: it may not call us
    server: PeerServer | None  # None: we do not call it
