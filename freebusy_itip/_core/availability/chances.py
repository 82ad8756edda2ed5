"""Ranking times by the mean chance that people can attend, from what is known of their calendars."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from statistics import fmean

from freebusy_itip._core.availability.slots import starts_in
from freebusy_itip._core.model.spans import Span, merge

FREE, UNKNOWN, BUSY = 100, 49, 0


@dataclass(frozen=True, slots=True)
class Known:
    """One person's busy time. Of the time outside `covered` it says nothing."""

    busy: tuple[Span, ...]
    covered: Span


KnownBusy = Known | None


def chance(slot: Span, known: KnownBusy) -> int:
    if known is None or not known.covered.covers(slot):
        return UNKNOWN
    return BUSY if any(map(slot.overlaps, known.busy)) else FREE


def mean_chance(slot: Span, people: Sequence[KnownBusy]) -> float:
    return fmean(chance(slot, known) for known in people) if people else FREE


def best_first(free: Sequence[Span], length: timedelta, people: Sequence[KnownBusy]) -> list[list[Span]]:
    """The free time, in parts of equal chance for a meeting of that length. Parts may overlap."""
    known = [one for one in people if one]  # the others add the same to every slot
    if not known:
        return [list(free)]
    parts = defaultdict(list)
    for stretch in merge(free):
        nearby = [replace(one, busy=tuple(filter(stretch.overlaps, one.busy))) for one in known]
        for slot in (Span.of(start, length) for start in starts_in(stretch, length)):
            parts[mean_chance(slot, nearby)].append(slot)
    return [merge(parts[level]) for level in sorted(parts, reverse=True)]
