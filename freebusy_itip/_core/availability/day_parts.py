"""Days and parts of days, as spans in somebody's zone."""

from collections.abc import Collection, Iterable
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from freebusy_itip._core.model.reading import DayPart
from freebusy_itip._core.model.spans import Span, intersect

Hours = tuple[int, int]

PART_HOURS: dict[DayPart, Hours] = {
    DayPart.MORNING: (8, 12),
    DayPart.AFTERNOON: (12, 17),
    DayPart.EVENING: (17, 21),
}


def days_in(span: Span, zone: ZoneInfo) -> list[date]:
    first, last = (moment.astimezone(zone).date() for moment in (span.start, span.end))
    return [first + timedelta(days) for days in range((last - first).days + 1)]


def hours_on(days: Iterable[date], zone: ZoneInfo, hours: Hours) -> list[Span]:
    return [Span(*(datetime.combine(day, time(hour), zone) for hour in hours)) for day in days]


def wished_time(
    within: Span,
    zone: ZoneInfo,
    days: Collection[date],
    not_days: Collection[date],
    parts: Collection[DayPart],
) -> list[Span]:
    """No days means any day, and no parts the whole of it."""
    wanted = [day for day in days_in(within, zone) if (day in days or not days) and day not in not_days]
    in_parts = [span for part in parts for span in hours_on(wanted, zone, PART_HOURS[part])]
    return intersect(in_parts if parts else [Span.day(day, zone) for day in wanted], [within])
