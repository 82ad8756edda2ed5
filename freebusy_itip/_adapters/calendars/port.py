"""What the service needs of the owner's calendars.

Every method raises `TryLater` when a server is down, refuses the login or answers with something
unreadable, and `BadSettings` when a calendar that the settings name does not exist. None turns a failure
into an empty answer.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from freebusy_itip._core.availability.chances import KnownBusy
from freebusy_itip._core.model.booking import Elsewhere
from freebusy_itip._core.model.spans import Span
from freebusy_itip._core.model.travel import Appointment, TravelRules


class Conflict(Exception):
    """The event is not as it was read, or its name or UID is taken."""


class WriteRefused(Exception):
    """The server will never take this write. The message names the cause and the cure."""


@dataclass(frozen=True, slots=True)
class StoredEvent:
    """One of our own events on the write calendar."""

    href: str
    etag: str
    ical: str


class Calendars(Protocol):
    def busy(self, span: Span, without: Collection[str] = (), also_in: Collection[str] = ()) -> list[Span]:
        """Merged busy time on every calendar, less the events with the UIDs in `without`.

        Those UIDs are dropped from the write calendar, from calendars that are read as events anyway,
        and from the calendars named in `also_in`.
        """

    def appointments(
        self, span: Span, without: Collection[str] = (), travel: TravelRules | None = None
    ) -> list[Appointment]:
        """What `busy` merges, whole and in order. Places are looked at only if `travel` is given."""

    def busy_of(self, addresses: Collection[str], span: Span, now: datetime) -> dict[str, KnownBusy]:
        """Colleagues' merged busy time. It alone never fails: None is for time that is not known."""

    def read(self, uid: str) -> StoredEvent | None:
        """The event with exactly this UID on the write calendar, under whatever name."""

    def poll(self, uids: Collection[str]) -> Mapping[str, StoredEvent | None]:
        """Our events by UID, in one request when nothing changed.

        None is a 404 for that event itself. A UID with any other answer is left out.
        """

    def marked(self) -> list[str]:
        """The text of each event on the write calendar that has X-FREEBUSY-THREAD."""

    def locate(self, uid: str) -> Elsewhere | None:
        """The calendar that has exactly this UID, and its time there. The write calendar is tried first."""

    def create(self, uid: str, ical: str) -> None:
        """Raises `Conflict` if it is there already."""

    def replace(self, event: StoredEvent, ical: str) -> None:
        """Raises `Conflict` if it changed since it was read."""

    def delete(self, event: StoredEvent) -> None:
        """Raises `Conflict` if it changed since it was read. An event that is already gone is no error."""

    def close(self) -> None: ...
