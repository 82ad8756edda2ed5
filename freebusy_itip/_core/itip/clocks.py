"""Between instants and the wall clock that an event is written in."""

from datetime import UTC, date, datetime, time, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from icalendar import Calendar

from freebusy_itip._core.availability.ical_zones import CalendarZones
from freebusy_itip._core.itip.parse import parse, text_of
from freebusy_itip._core.model.booking import Timing

YEARS = range(1900, 2200)  # a meeting outside them is a mistake, and a series that outlasts them is endless
UTC_NAMES = ("UTC", "Etc/UTC")


def zone_of(timing: Timing) -> tzinfo:
    if timing.vtimezone:
        return _defined_by(timing.vtimezone)
    return ZoneInfo(timing.zone) if timing.zone else UTC


def wall_time(instant: datetime, zone: tzinfo) -> datetime:
    return instant.astimezone(zone).replace(tzinfo=None, fold=0)


def instant_at(wall: date, zone: tzinfo) -> datetime:
    """A time that a clock change skips or repeats has the offset from before it (RFC 5545 3.3.5)."""
    if not isinstance(wall, datetime):
        wall = datetime.combine(wall, time.min)
    instant = wall.replace(tzinfo=zone).astimezone(UTC)
    if isinstance(zone, ZoneInfo):
        return instant
    return instant + (wall - wall_time(instant, zone))  # dateutil's zones put a skipped time an hour early


def is_repeated(instant: datetime, zone: tzinfo) -> bool:
    """Whether the clock shows this time twice that night."""
    local = instant.astimezone(zone)
    return local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()


def calendar_around(vtimezone: str) -> Calendar:
    return parse(f"BEGIN:VCALENDAR\r\n{vtimezone}\r\nEND:VCALENDAR")


@lru_cache(maxsize=64)
def _defined_by(vtimezone: str) -> tzinfo:
    calendar = calendar_around(vtimezone)
    zone = CalendarZones(calendar).zone(text_of(calendar.subcomponents[0], "TZID"))
    assert zone is not None
    return zone
