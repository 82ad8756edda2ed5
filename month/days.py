"""The month's dates, and office hours."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from freebusy_itip._core.model.spans import Span

PACIFIC = ZoneInfo("America/Los_Angeles")
FIRST_DAY, LAST_DAY = date(2027, 3, 1), date(2027, 3, 31)
LAST_PLANNED_DAY = date(2027, 4, 30)  # meetings that are asked for in March take place until then
OFFICE_HOURS = (9.0, 17.0)


def at(day: date, hour: float, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time.min, zone) + timedelta(hours=hour)


def hours_of(day: date, hours: tuple[float, float], zone: ZoneInfo) -> Span:
    return Span(at(day, hours[0], zone), at(day, hours[1], zone))


def weekdays(first: date, last: date) -> list[date]:
    days = (first + timedelta(number) for number in range((last - first).days + 1))
    return [day for day in days if day.weekday() < 5]


def day_of(moment: datetime, zone: ZoneInfo = PACIFIC) -> date:
    return moment.astimezone(zone).date()


def is_within(span: Span, hours: tuple[float, float], zone: ZoneInfo) -> bool:
    day = day_of(span.start, zone)
    return day.weekday() < 5 and hours_of(day, hours, zone).covers(span)


def slots(
    days: Iterable[date], minutes: int, hours: tuple[float, float] = OFFICE_HOURS, step: int = 15
) -> Iterator[Span]:
    """Every meeting of that length in those hours of the owner's day."""
    for day in days:
        whole = hours_of(day, hours, PACIFIC)
        for offset in range(0, whole.length // timedelta(minutes=1) - minutes + 1, step):
            yield Span.of(whole.start + timedelta(minutes=offset), timedelta(minutes=minutes))


def is_clear(span: Span, busy: Iterable[Span]) -> bool:
    return not any(span.overlaps(taken) for taken in busy)


def shown(moment: datetime, zone: ZoneInfo = PACIFIC) -> str:
    return f"{moment.astimezone(zone):%a %d %b %H:%M %Z}"
