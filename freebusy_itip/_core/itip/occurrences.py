"""The time that a booking takes up."""

from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

from freebusy_itip._core.itip.clocks import instant_at, wall_time, zone_of
from freebusy_itip._core.itip.series import rule_starts, span_from, standing
from freebusy_itip._core.model.booking import Booking, Instance, Timing
from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.model.spans import Span

_MOST_OCCURRENCES = 5_000
_ZONE_SLACK = timedelta(days=2)  # more than any two clocks differ

Occurrence = tuple[datetime | None, Span]  # its RECURRENCE-ID, which a single meeting lacks, and its time


def occurrences(booking: Booking, within: Span, zone: ZoneInfo) -> list[Span]:
    """Those that overlap `within`, whole and in order. All-day ones lie on the days of `zone`."""
    return sorted(span for _, span in identified(booking, within, zone))


def identified(booking: Booking, within: Span, zone: tzinfo) -> list[Occurrence]:
    spans = _spans(standing(booking.instances, booking.our_address), within, zone)
    found = list(islice((one for one in spans if within.overlaps(one[1])), _MOST_OCCURRENCES + 1))
    if len(found) > _MOST_OCCURRENCES:
        raise BadInput(f"The series has more than {_MOST_OCCURRENCES:,} occurrences in range. Shorten it.")
    return found


def _spans(instances: list[Instance], near: Span, zone: tzinfo) -> Iterator[Occurrence]:
    for one in instances:
        assert one.timing
        if one.recurrence_id or not (one.timing.repeats or one.timing.skipped_starts or instances[1:]):
            yield one.recurrence_id, _on_owner_days(one.timing.span, one.timing, zone)
        else:
            starts = _starts(one.timing, near.padded(_reach(instances)))
            yield from _placed(starts, one.timing, instances[1:], zone)


def _reach(instances: list[Instance]) -> timedelta:
    """How far from its place in the series an occurrence can lie or last."""
    return _ZONE_SLACK + max(
        one.timing.span.length + abs(one.timing.span.start - (one.recurrence_id or one.timing.span.start))
        for one in instances
        if one.timing and (one.and_future or one.recurrence_id is None)
    )


def _starts(timing: Timing, near: Span) -> Iterator[datetime]:
    clock = zone_of(timing)
    first, last = near.start.replace(tzinfo=None), near.end.replace(tzinfo=None)
    walls = takewhile(lambda wall: wall <= last, rule_starts(timing))
    yield from (instant_at(wall, clock) for wall in walls if wall >= first)
    yield from timing.extra_starts


def _placed(
    starts: Iterator[datetime], series: Timing, changes: list[Instance], zone: tzinfo
) -> Iterator[Occurrence]:
    """The occurrences that have no VEVENT of their own, moved by the last THISANDFUTURE before each."""
    passed = {*series.skipped_starts, *(one.recurrence_id for one in changes)}
    moves = [
        (one.recurrence_id, one.timing)
        for one in reversed(changes)
        if one.and_future and one.recurrence_id and one.timing
    ]
    for start in starts:
        if start not in passed:
            passed.add(start)
            since, timing = next((move for move in moves if move[0] < start), (None, series))
            moved = _shifted(start, since, series, timing) if since else start
            yield start, _on_owner_days(span_from(moved, timing), timing, zone)


def _shifted(start: datetime, since: datetime, series: Timing, moved: Timing) -> datetime:
    """On the wall clock, so that a meeting moved to 11:00 is at 11:00 after a clock change too."""
    old, new = zone_of(series), zone_of(moved if moved.zone else series)
    return instant_at(wall_time(moved.span.start, new) + (wall_time(start, old) - wall_time(since, old)), new)


def _on_owner_days(span: Span, timing: Timing, zone: tzinfo) -> Span:
    if not timing.all_day:
        return span
    first, after = (wall_time(instant, zone_of(timing)).date() for instant in (span.start, span.end))
    return Span(instant_at(first, zone), instant_at(after, zone))
