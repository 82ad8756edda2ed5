"""Links that need no account. A token is signed with the owner's secret, so none is stored anywhere."""

import hmac
import struct
from base64 import b32decode, b32encode
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from hashlib import sha256
from typing import Self

_HEAD = struct.Struct(">5sIH15s")  # the owner's tag, the expiry, the serial and the signature
_LONGEST_TOKEN = 200


def owner_tag(address: str) -> bytes:
    """Tells a daemon whose link it has, and spells no address."""
    return sha256(f"freebusy link {address}".encode()).digest()[:5]


@dataclass(frozen=True, slots=True)
class Token:
    """What a link claims. None of it is to be believed until `Links.admits` says so."""

    owner: bytes
    subject: str  # a thread or a plan, by its id
    expires: int = 0  # in seconds since 1970; 0 is never
    serial: int = 0  # for the maker's own use, below 65,536
    signature: bytes = field(default=b"", repr=False)

    @classmethod
    def parse(cls, text: str) -> Self | None:
        try:
            raw = b32decode(text[:_LONGEST_TOKEN].upper() + "=" * (-len(text) % 8))
            owner, expires, serial, signature = _HEAD.unpack_from(raw)
            token = cls(owner, raw[_HEAD.size :].decode(), expires, serial, signature)
        except (ValueError, struct.error):
            return None
        return token if token.text == text else None  # one spelling, so that limits by link hold

    @property
    def text(self) -> str:
        head = _HEAD.pack(self.owner, self.expires, self.serial, self.signature)
        return b32encode(head + self.subject.encode()).decode().rstrip("=").lower()

    def has_expired(self, now: datetime) -> bool:
        return bool(self.expires) and datetime.fromtimestamp(self.expires, UTC) <= now


@dataclass(frozen=True, slots=True)
class Links:
    """One owner's. The holder is signed but not shown, so a link dies when its holder is no longer there."""

    public_url: str
    owner: str
    secret: bytes = field(repr=False)

    def url(self, page: str, subject: str, holder: str, expires: datetime | None, serial: int = 0) -> str:
        """`page` is the first part of the path. A token made for one page opens no other."""
        token = Token(owner_tag(self.owner), subject, int(expires.timestamp()) if expires else 0, serial)
        return f"{self.public_url}/{page}/{replace(token, signature=self._sign(page, token, holder)).text}"

    def admits(self, page: str, token: Token, holder: str, now: datetime) -> bool:
        is_ours = hmac.compare_digest(token.signature, self._sign(page, token, holder))
        return is_ours and not token.has_expired(now)

    def _sign(self, page: str, token: Token, holder: str) -> bytes:
        claim = "\n".join(("link", page, replace(token, signature=b"").text, holder))
        return hmac.digest(self.secret, claim.encode(), "sha256")[:15]
