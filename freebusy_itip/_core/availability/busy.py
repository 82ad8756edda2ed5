"""Busy time on demand: the engine asks, and the service fetches what is missing and decides again."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from freebusy_itip._core.model.booking import Elsewhere
from freebusy_itip._core.model.spans import Span, intersect


class NeedBusy(Exception):
    def __init__(self, span: Span, without: frozenset[str]) -> None:
        self.span, self.without = span, without


class NeedCopy(Exception):
    def __init__(self, uid: str) -> None:
        self.uid = uid


@dataclass(frozen=True, slots=True)
class Fetched:
    span: Span
    without: frozenset[str]
    busy: tuple[Span, ...]


@dataclass(slots=True)
class BusyTime:
    """What has been read from the calendars for one decision."""

    fetched: list[Fetched] = field(default_factory=list)
    copies: dict[str, Elsewhere | None] = field(default_factory=dict)

    def during(self, span: Span, without: Iterable[str] = ()) -> list[Span]:
        uids = frozenset(without)
        for answer in self.fetched:
            if answer.without == uids and answer.span.covers(span):
                return intersect(answer.busy, [span])
        raise NeedBusy(span, uids)

    def copy_of(self, uid: str) -> Elsewhere | None:
        """Where an event with this UID already is, as when a server files invitations itself."""
        if uid not in self.copies:
            raise NeedCopy(uid)
        return self.copies[uid]
