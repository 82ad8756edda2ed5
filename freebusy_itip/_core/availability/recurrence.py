"""Refuse a recurrence rule before expanding it, because an expansion cannot be interrupted."""

import calendar
import re
from datetime import date, datetime, time
from functools import lru_cache
from itertools import islice
from math import prod

from dateutil.rrule import rrulestr  # type: ignore[import-untyped]
from icalendar import vRecur

from freebusy_itip._core.model.errors import BadInput

# Expansion walks from the start, so the finer the rule, the later it has to begin.
_EARLIEST_YEAR = {"YEARLY": 1, "MONTHLY": 1600, "WEEKLY": 1800, "DAILY": 1900, "HOURLY": 2000}
_DAYS_IN_PERIOD = {"YEARLY": 366, "MONTHLY": 31, "WEEKLY": 7, "DAILY": 1, "HOURLY": 1}
_CLOCK_PARTS = ("BYHOUR", "BYMINUTE", "BYSECOND")
_DAY_PARTS = ("BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYMONTH", "BYSETPOS")
_PATTERN_PARTS = ("FREQ", "INTERVAL", "WKST", *_DAY_PARTS, *_CLOCK_PARTS)
_MOST_TIMES_A_DAY = 48
_LONGEST_PATTERN = 2_000

# dateutil gives up only at the year 9999. Each kind of year comes up once in these 28, so a rule that is
# tried from one of them meets every kind, and an impossible one ends within decades.
_LAST_CYCLE = range(9944, 9972)


def check_rule(rule: vRecur, start: date | datetime) -> None:
    """Raise BadInput if expanding this rule from that start would hang or crawl."""
    frequency = frequency_of(rule)
    if frequency not in _EARLIEST_YEAR:
        raise _refusal("has no FREQ between YEARLY and HOURLY")
    if start.year < _EARLIEST_YEAR[frequency]:
        raise _refusal(f"starts before the year {_EARLIEST_YEAR[frequency]}")
    if any(part not in (*_PATTERN_PARTS, "COUNT", "UNTIL", "RSCALE", "SKIP") for part in _standard(rule)):
        raise _refusal("has a part that RFC 5545 does not define")
    if any(interval < 1 for interval in _numbers(rule, "INTERVAL")):
        raise _refusal("has an INTERVAL below 1")
    if times_a_day(rule) > _MOST_TIMES_A_DAY:
        raise _refusal(f"repeats more than {_MOST_TIMES_A_DAY} times a day")
    _check_positions(rule)
    _check_weekdays(rule)
    if not sample(rule, start, 1):
        raise _refusal("names a day that never comes")


def frequency_of(rule: vRecur) -> str:
    return ",".join(str(value).upper() for value in _values(rule, "FREQ"))


def times_a_day(rule: vRecur) -> int:
    """How often, at most, the rule falls on one day."""
    hours = 24 if frequency_of(rule) == "HOURLY" and "BYHOUR" not in rule else 1
    return hours * prod(len(_values(rule, part)) or 1 for part in _CLOCK_PARTS)


def pattern_of(rule: vRecur) -> str:
    """The rule as text for dateutil, without its end."""
    return ";".join(
        f"{part}={','.join(map(str, values))}" for part in _PATTERN_PARTS if (values := _values(rule, part))
    )


def sample(rule: vRecur, start: date | datetime, count: int) -> tuple[datetime, ...]:
    """The first few wall times of the rule, moved to a far year that has the same calendar."""
    wall = start.replace(tzinfo=None) if isinstance(start, datetime) else datetime.combine(start, time.min)
    twins = [year for year in _LAST_CYCLE if _kind_of_year(year) == _kind_of_year(start.year)]
    twin = next((year for year in twins if year % 4 == start.year % 4), twins[0])
    return _first(pattern_of(rule), wall.replace(year=twin), count)


@lru_cache(maxsize=256)
def _first(pattern: str, start: datetime, count: int) -> tuple[datetime, ...]:
    if len(pattern) > _LONGEST_PATTERN:
        raise _refusal(f"is longer than {_LONGEST_PATTERN:,} characters")
    try:
        return tuple(islice(rrulestr(pattern, dtstart=start), count))
    except (ValueError, TypeError, IndexError, OverflowError) as error:
        raise _refusal("has a value that no calendar has") from error


def _check_positions(rule: vRecur) -> None:
    """dateutil tries every position in every period, so these are refused without trying them."""
    frequency = frequency_of(rule)
    parts = _CLOCK_PARTS[1:] if frequency == "HOURLY" else _CLOCK_PARTS
    candidates = _DAYS_IN_PERIOD[frequency] * prod(len(set(_numbers(rule, part))) or 1 for part in parts)
    positions = _numbers(rule, "BYSETPOS")
    if len(positions) > 12 or any(not 0 < abs(position) <= candidates for position in positions):
        raise _refusal("has an impossible BYSETPOS")


def _check_weekdays(rule: vRecur) -> None:
    """dateutil fails on a ninth Monday only once it reaches December, long after a first try."""
    weeks = 5 if frequency_of(rule) == "MONTHLY" or "BYMONTH" in rule else 53
    ordinals = (re.sub(r"[^0-9]", "", str(day))[:3] for day in _values(rule, "BYDAY"))
    if any(int(ordinal or 0) > weeks for ordinal in ordinals):
        raise _refusal("has a value that no calendar has")


def _kind_of_year(year: int) -> tuple[bool, int]:
    return calendar.isleap(year), calendar.weekday(year, 1, 1)


def _standard(rule: vRecur) -> list[str]:
    return [part for part in rule if not part.startswith("X-")]


def _values(rule: vRecur, part: str) -> list[object]:
    values = rule.get(part, [])
    return list(values) if isinstance(values, list | tuple) else [values]


def _numbers(rule: vRecur, part: str) -> list[int]:
    try:
        return [int(str(value)) for value in _values(rule, part)]
    except ValueError as error:
        raise _refusal(f"has a {part} that is not a number") from error


def _refusal(fault: str) -> BadInput:
    return BadInput(f"A recurrence rule {fault}. Correct how the event repeats.")
