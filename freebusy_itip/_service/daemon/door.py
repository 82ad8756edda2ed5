"""The one LMTP listener, which finds each recipient's owner."""

from dataclasses import dataclass

from freebusy_itip._adapters.mail.connection import quotable
from freebusy_itip._adapters.mail.lmtp import Address, LmtpListener, Receiver
from freebusy_itip._core.model.errors import BadInput, TryLater
from freebusy_itip._service.daemon.monitor import Metrics
from freebusy_itip._service.daemon.owner import Owner
from freebusy_itip._service.daemon.roster import Roster


class Door:
    def __init__(self, roster: Roster, metrics: Metrics) -> None:
        self._roster, self._metrics = roster, metrics
        self._listener: LmtpListener | None = None
        self.address: Address | None = None

    def move_to(self, address: Address | None) -> None:
        """If the new address cannot be used, that is raised, and the old one stays open."""
        if address == self.address:
            return
        listener = LmtpListener(address, self._route) if address else None
        if listener:
            listener.start()
        if self._listener:
            self._listener.stop()
        self._listener, self.address = listener, address

    def _route(self, address: str) -> Receiver | None:
        if owner := self._roster.find(address):
            return _Delivery(owner, self._metrics)
        if self._roster.is_folder:
            # A broken file names no address, and an owner who is moving here has no file yet.
            self._metrics.count_mail("deferred")
            raise TryLater(f"No settings in use have the address {quotable(address)}. Add or correct them.")
        self._metrics.count_mail("refused")
        return None


@dataclass(frozen=True, slots=True)
class _Delivery:
    owner: Owner
    metrics: Metrics

    def __call__(self, raw: bytes) -> None:
        try:
            self.owner.receive(raw)
        except Exception as error:
            self.metrics.count_mail("refused" if isinstance(error, BadInput) else "deferred")
            raise
        self.metrics.count_mail("accepted")
