"""How the service reaches other people's assistants."""

from typing import Protocol

from freebusy_itip._core.model.peers import CallFailed, CallPeer, Task


class PeerCaller(Protocol):
    def call(self, call: CallPeer) -> Task | CallFailed:
        """Never raises. Making the same call twice gives the same task."""
