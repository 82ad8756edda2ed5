"""A series once its cancelled and declined occurrences are taken out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from itertools import chain, islice, takewhile

from dateutil.rrule import rrulestr  # type: ignore[import-untyped]
from icalendar import vRecur

from freebusy_itip._core.availability.recurrence import check_rule, pattern_of
from freebusy_itip._core.itip.clocks import YEARS, instant_at, wall_time, zone_of
from freebusy_itip._core.model.booking import Instance, Partstat, Timing
from freebusy_itip._core.model.spans import Span


def standing(instances: Sequence[Instance], attendee: str | None = None) -> list[Instance]:
    """What takes place, for that attendee if one is named. Each has a timing, and the series comes first.

    An occurrence that does not take place becomes an EXDATE, or the end of the rule.
    """
    series = next((one for one in instances if one.recurrence_id is None), None)
    if series and series.cancelled:
        return []
    changes = {one.recurrence_id: with_timing(one, series) for one in instances if one.recurrence_id}
    gone = {start: one for start, one in changes.items() if _is_off(one, attendee)}
    kept = [
        one
        for start, one in sorted(changes.items())
        if one.timing and start not in gone and not _withdrawn(start, one, series, gone)
    ]
    if series is None or series.timing is None or _is_off(series, attendee):
        return kept
    skipped = {*series.timing.skipped_starts, *gone} - {one.recurrence_id for one in kept}
    timing = replace(series.timing, skipped_starts=tuple(sorted(skipped)))
    cut = min((start for start, one in gone.items() if one.and_future), default=None)
    if cut and cut <= timing.span.start:
        return kept
    return [replace(series, timing=_ended_before(cut, timing) if cut else timing), *kept]


def with_timing(instance: Instance, series: Instance | None) -> Instance:
    """An occurrence that was only answered, and not moved, is where its series puts it."""
    if instance.timing or not (instance.recurrence_id and series and series.timing):
        return instance
    timing = series.timing
    span = span_from(instance.recurrence_id, timing)
    return replace(instance, timing=Timing(span, timing.all_day, timing.zone, timing.vtimezone))


def span_from(start: datetime, timing: Timing) -> Span:
    """As long as the timing: in days if it is all-day, since a day can have 23 or 25 hours."""
    if not timing.all_day:
        return Span.of(start, timing.span.length)
    zone = zone_of(timing)
    days = timedelta(round(timing.span.length / timedelta(1)))
    return Span(start, instant_at(wall_time(start, zone).date() + days, zone))


def rule_starts(timing: Timing) -> Iterator[datetime]:
    """Wall times in order, DTSTART first. They are cheap to pass over, where instants are not."""
    first = wall_time(timing.span.start, zone_of(timing))
    if not timing.rule:
        return iter([first])
    rule = vRecur.from_ical(timing.rule)
    check_rule(rule, first)
    last = _until(rule, timing)
    later = takewhile(lambda wall: wall <= last, rrulestr(pattern_of(rule), dtstart=first))
    starts = chain([first], (wall for wall in later if wall > first))
    return islice(starts, rule["COUNT"][0] if "COUNT" in rule else None)


def _until(rule: vRecur, timing: Timing) -> datetime:
    horizon = wall_time(datetime(YEARS.stop, 1, 1, tzinfo=UTC), UTC)
    until = rule["UNTIL"][0] if "UNTIL" in rule else horizon
    if not isinstance(until, datetime):
        until = datetime.combine(until, time.max)
    return min(horizon, wall_time(until, zone_of(timing)) if until.tzinfo else until)


def _is_off(instance: Instance, attendee: str | None) -> bool:
    answer = instance.attendee(attendee) if attendee else None
    return instance.cancelled or (answer is not None and answer.partstat is Partstat.DECLINED)


def _withdrawn(
    start: datetime, change: Instance, series: Instance | None, gone: dict[datetime, Instance]
) -> bool:
    """Whether a later word on the series, or on all from some date, takes back this changed occurrence."""
    over_it = [one for since, one in gone.items() if one.and_future and since < start]
    if series and series.timing and start in series.timing.skipped_starts:
        over_it.append(series)
    return any(one.version.stamp > change.version.stamp for one in over_it)


def _ended_before(cut: datetime, timing: Timing) -> Timing:
    zone, rule = zone_of(timing), timing.rule
    cut_wall = wall_time(cut, zone)
    if rule and any(wall >= cut_wall for wall in rule_starts(timing)):
        last = cut - timedelta(seconds=1)
        until = f"{wall_time(last, zone):%Y%m%d}" if timing.all_day else f"{last:%Y%m%dT%H%M%SZ}"
        rule = f"{pattern_of(vRecur.from_ical(rule))};UNTIL={until}"
    return replace(
        timing,
        rule=rule,
        extra_starts=tuple(start for start in timing.extra_starts if start < cut),
        skipped_starts=tuple(start for start in timing.skipped_starts if start < cut),
    )
