"""The time that a booking takes up."""

from collections import deque
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

from freebusy_itip._core.itip.clocks import YEARS, instant_at, wall_time, zone_of
from freebusy_itip._core.itip.series import rule_starts, span_from, standing
from freebusy_itip._core.model.booking import Booking, Instance, Timing
from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.model.spans import Span

_MOST_OCCURRENCES = 5_000
_ZONE_SLACK = timedelta(days=2)  # more than any two clocks differ


def occurrences(booking: Booking, within: Span, zone: ZoneInfo) -> list[Span]:
    """Those that overlap `within`, whole and in order. All-day ones lie on the days of `zone`."""
    spans = _spans(standing(booking.instances, booking.our_address), within, zone)
    found = list(islice(filter(within.overlaps, spans), _MOST_OCCURRENCES + 1))
    if len(found) > _MOST_OCCURRENCES:
        raise BadInput(f"The series has more than {_MOST_OCCURRENCES:,} occurrences in range. Shorten it.")
    return sorted(found)


def last_end(booking: Booking, zone: ZoneInfo) -> datetime | None:
    """None for an endless series. If nothing of the booking takes place, when that was last said."""
    instances = standing(booking.instances, booking.our_address)
    ends = [_on_owner_days(one.timing.span, one.timing, zone).end for one in instances if one.timing]
    timing = instances[0].timing if instances and instances[0].recurrence_id is None else None
    if timing:
        if timing.rule and "COUNT=" not in timing.rule and "UNTIL=" not in timing.rule:
            return None
        # At least one of these is neither skipped nor changed, unless all of the series is.
        tail = deque(rule_starts(timing), maxlen=len(timing.skipped_starts) + len(instances))
        if tail[-1].year >= YEARS[-1]:
            return None
        clock = zone_of(timing)
        starts = [*(instant_at(wall, clock) for wall in tail), *timing.extra_starts]
        ends[:1] = [span.end for span in _placed(iter(starts), timing, instances[1:], zone)]
    return max(ends, default=max(one.version.stamp for one in booking.instances))


def _spans(instances: list[Instance], near: Span, zone: ZoneInfo) -> Iterator[Span]:
    for one in instances:
        assert one.timing
        if one.recurrence_id or not (one.timing.repeats or one.timing.skipped_starts or instances[1:]):
            yield _on_owner_days(one.timing.span, one.timing, zone)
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
    starts: Iterator[datetime], series: Timing, changes: list[Instance], zone: ZoneInfo
) -> Iterator[Span]:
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
            yield _on_owner_days(span_from(moved, timing), timing, zone)


def _shifted(start: datetime, since: datetime, series: Timing, moved: Timing) -> datetime:
    """On the wall clock, so that a meeting moved to 11:00 is at 11:00 after a clock change too."""
    old, new = zone_of(series), zone_of(moved if moved.zone else series)
    return instant_at(wall_time(moved.span.start, new) + (wall_time(start, old) - wall_time(since, old)), new)


def _on_owner_days(span: Span, timing: Timing, zone: ZoneInfo) -> Span:
    if not timing.all_day:
        return span
    first, after = (wall_time(instant, zone_of(timing)).date() for instant in (span.start, span.end))
    return Span(instant_at(first, zone), instant_at(after, zone))
