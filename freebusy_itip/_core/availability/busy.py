"""Busy time on demand: the engine asks, and the service fetches what is missing and decides again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from freebusy_itip._core.availability.chances import KnownBusy
from freebusy_itip._core.model.booking import Elsewhere
from freebusy_itip._core.model.spans import Span, intersect


class Counting(Enum):
    BUSY_TIME = auto()
    WITH_TRAVEL = auto()  # and the way to and from each meeting in person
    TIMED_EVENTS = auto()  # not all-day entries


class NeedBusy(Exception):
    def __init__(self, span: Span, without: frozenset[str], counting: Counting) -> None:
        self.span, self.without, self.counting = span, without, counting


class NeedCopy(Exception):
    def __init__(self, uid: str) -> None:
        self.uid = uid


class NeedTheirBusy(Exception):
    def __init__(self, addresses: tuple[str, ...], span: Span) -> None:
        self.addresses, self.span = addresses, span


@dataclass(frozen=True, slots=True)
class Fetched:
    span: Span
    without: frozenset[str]
    counting: Counting
    busy: tuple[Span, ...]


@dataclass(slots=True)
class BusyTime:
    """What has been read from the calendars for one decision."""

    fetched: list[Fetched] = field(default_factory=list)
    copies: dict[str, Elsewhere | None] = field(default_factory=dict)
    theirs: dict[tuple[str, Span], KnownBusy] = field(default_factory=dict)

    def during(
        self, span: Span, without: Iterable[str] = (), counting: Counting = Counting.BUSY_TIME
    ) -> list[Span]:
        uids = frozenset(without)
        for answer in self.fetched:
            if (answer.without, answer.counting) == (uids, counting) and answer.span.covers(span):
                return intersect(answer.busy, [span])
        raise NeedBusy(span, uids, counting)

    def of_colleagues(self, addresses: Sequence[str], span: Span) -> dict[str, KnownBusy]:
        """Only for ranking: a calendar that cannot be read is None, and holds nothing up."""
        if missing := tuple(address for address in addresses if (address, span) not in self.theirs):
            raise NeedTheirBusy(missing, span)
        return {address: self.theirs[address, span] for address in addresses}

    def copy_of(self, uid: str) -> Elsewhere | None:
        """Where an event with this UID already is, as when a server files invitations itself."""
        if uid not in self.copies:
            raise NeedCopy(uid)
        return self.copies[uid]
