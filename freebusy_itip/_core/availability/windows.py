"""Weekly hours as people type them, and the VAVAILABILITY that keeps them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from difflib import get_close_matches
from itertools import groupby
from zoneinfo import ZoneInfo

from icalendar import Availability, Available, Calendar, Component

from freebusy_itip._core.availability.absences import (
    GROUP,
    STAMP,
    TRIP_PRIORITY,
    Absences,
    Trip,
    overlay,
    uid_of,
)
from freebusy_itip._core.availability.vavailability import WALL_CLOCK
from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.model.spans import Span

EXAMPLE = "mon-fri 9:00-17:00"

_HOUR, _NOON, _DAY = 60, 12 * 60, 24 * 60
_FIRST_MONDAY = date(2001, 1, 1)
_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS = {"weds": 2} | {
    f"{name}s"[:length]: number for number, name in enumerate(_WEEK) for length in range(2, len(name) + 2)
}
_DAY_SETS = {
    **dict.fromkeys(("daily", "everyday", "every day"), range(7)),
    **dict.fromkeys(("weekdays", "weekday", "workdays"), range(5)),
    **dict.fromkeys(("weekends", "weekend"), range(5, 7)),
}
_NAMED_TIMES = {"noon": "12:00pm", "midnight": "00:00", "all day": "00:00-24:00"}

_TO = r"(?: ?- ?| (?:to|until|till|through|thru) )"
_CLOCK = r"(\d\d?)(?:[:.h]?(\d\d))?(?: ?([ap])\.?m?\b\.?| ?h\b)?"
_TOKEN = re.compile(
    r"(?:and|from|on)\b|[ ,&/:.]|(?<=[a-z] )-(?= \d)"
    rf"|(?P<times>{_CLOCK}{_TO}{_CLOCK})(?!\d|[:.]\d)"
    rf"|(?P<days>(?P<first>every day|[^\W\d]+)\.?(?:{_TO}(?P<last>[^\W\d]+))?)"
    r"|(?P<other>[^ ,]+)"
)


@dataclass(frozen=True, slots=True, order=True)
class Window:
    weekday: int  # Monday is 0
    start: int  # minutes after that day's midnight, on the wall clock
    end: int  # over 24 hours for a window that runs into the next day


def parse_windows(text: str) -> list[Window]:
    """Read `mon-thu 9:30-16:00; fri 9-12` and its everyday spellings."""
    windows: set[Window] = set()
    for part in re.split(r"[;\n|]", text):
        try:
            windows.update(_windows_in(_plain(part)))
        except BadInput as error:
            raise BadInput(f'In "{part.strip()}", {error}') from None
    if not windows:
        raise BadInput(f'No hours are given. Write days, then times, like "{EXAMPLE}".')
    return sorted(windows)


def hours_from(
    windows: str, zone: ZoneInfo, name: str, away: Absences | None = None, more: Iterable[Component] = ()
) -> str:
    """A VCALENDAR with the weekly VAVAILABILITY and what lies over it: the same text however it was typed.

    Zones are given by their IANA names alone (RFC 7809), since working out a VTIMEZONE is slow.
    """
    parsed, away = parse_windows(windows), away or Absences(zone)
    weekly = Availability({"UID": uid_of(name), "SUMMARY": name, GROUP: name})
    weekly.add("DTSTAMP", STAMP)
    weekly.subcomponents += _available(parsed, name, zone, _FIRST_MONDAY)
    trips = [_on_trip(parsed, name, trip, zone) for trip in away.trips]
    calendar = calendar_of([weekly, *trips, *away.leave_components(), *more])
    away.note_holidays(calendar)
    text: bytes = calendar.to_ical()
    return text.decode()


def calendar_of(components: Iterable[Component]) -> Calendar:
    calendar = Calendar({"VERSION": "2.0", "PRODID": "-//freebusy//hours//EN"})
    calendar.subcomponents += components
    return calendar


def _on_trip(windows: list[Window], group: str, trip: Trip, home: ZoneInfo) -> Availability:
    name = f"{group}/trip/{trip.days.first}"
    availability = overlay(name, f"{group}, on a trip", TRIP_PRIORITY, trip.covered(home))
    availability.add(GROUP, group)
    availability.subcomponents += _available(windows, name, trip.zone, trip.days.first, trip.days.last)
    return availability


def _available(
    windows: list[Window], name: str, zone: ZoneInfo, first: date, last: date | None = None
) -> Iterator[Available]:
    weekdays: dict[tuple[int, int], list[int]] = {}
    for window in windows:
        weekdays.setdefault((window.start, window.end), []).append(window.weekday)
    until = {"UNTIL": Span.day(last, zone).end.astimezone(UTC) - timedelta(seconds=1)} if last else {}
    for (start, end), days in weekdays.items():
        opening = first + timedelta(min((day - first.weekday()) % 7 for day in days))
        if last and opening > last:
            continue
        midnight = datetime.combine(opening, time(), zone)
        available = Available({"UID": uid_of(f"{name}/{start}-{end}"), WALL_CLOCK: "TRUE"})
        available.add("DTSTAMP", STAMP)
        available.add("DTSTART", midnight + timedelta(minutes=start))
        available.add("DTEND", midnight + timedelta(minutes=end))
        available.add("RRULE", {"FREQ": "WEEKLY", "BYDAY": [_WEEK[day][:2].upper() for day in days], **until})
        yield available


def _plain(part: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", part).lower().split())
    text = re.sub("[-\u2010-\u2015\u2212]+", "-", re.sub("[\u200b-\u200f\ufeff]", "", text))
    return re.sub(rf"(?:\b12 ?)?\b({'|'.join(_NAMED_TIMES)})\b", lambda word: _NAMED_TIMES[word[1]], text)


def _windows_in(part: str) -> Iterator[Window]:
    """Each run of days goes with the run of times beside it, whichever comes first."""
    tokens = [token for token in _TOKEN.finditer(part) if token.lastgroup]
    for token in tokens:
        if token["other"]:
            raise BadInput(f'"{token[0]}" is not a start and an end. Write times like "9:00-17:00".')
    runs = [list(run) for _, run in groupby(tokens, key=lambda token: token.lastgroup)]
    for index in range(0, len(runs), 2):
        pair = [token for run in runs[index : index + 2] for token in run]
        days = [day for token in pair if token["days"] for day in _days(token["first"], token["last"])]
        times = list(_ranges([token for token in pair if token["times"]]))
        typed = ", ".join(token[0] for token in pair)
        if not times:
            raise BadInput(f'"{typed}" has no times. Write "{typed} 9:00-17:00".')
        if not days:
            raise BadInput(f'"{typed}" has no days. Write "mon-fri {typed}".')
        yield from (Window(day, start, end) for day in days for start, end in times)


def _days(first: str, last: str | None) -> list[int]:
    if last is None:
        return list(_DAY_SETS.get(first) or [_day(first)])
    start, end = _day(first), _day(last)
    return [(start + step) % 7 for step in range((end - start) % 7 + 1)]


def _day(word: str) -> int:
    if word in _DAYS:
        return _DAYS[word]
    if word in ("m", "w", "f"):  # "M-F"; T and S could each be two days
        return next(number for number, name in enumerate(_WEEK) if name[0] == word)
    near = get_close_matches(
        word, [*_WEEK, *(name[:3] for name in _WEEK), "daily", "weekdays", "weekends"], 1
    )
    cure = f'Did you mean "{near[0]}"?' if near else f'Write only days and times, like "{EXAMPLE}".'
    raise BadInput(f'"{word}" is not a day. {cure}')


@dataclass(frozen=True, slots=True)
class _Clock:
    minutes: int
    half: str | None  # "a" or "p"
    certain: bool  # whether morning or afternoon is said: by am or pm, a leading zero, or an hour over 12
    bare: bool  # only an hour

    @classmethod
    def read(cls, hour: str, minute: str | None, half: str | None) -> "_Clock":
        minutes = int(hour) * _HOUR + int(minute or 0)
        if int(minute or 0) > 59 or minutes > _DAY or (half == "a" and int(hour) > 12):
            typed = f"{hour}:{minute or '00'}{half + 'm' if half else ''}"
            raise BadInput(f'"{typed}" is not a time of day. Write one from 0:00 to 24:00.')
        if half and int(hour) <= 12:
            minutes = minutes % _NOON + (_NOON if half == "p" else 0)
        return cls(minutes, half, certain=bool(half) or hour[0] == "0" or int(hour) > 12, bare=not minute)


def _ranges(tokens: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
    previous_end = 0
    for token in tokens:
        first, last = _Clock.read(*token.group(2, 3, 4)), _Clock.read(*token.group(5, 6, 7))
        start = _start(token[0], first, last, previous_end)
        previous_end = _end(token[0], start, first, last)
        yield start, previous_end


def _start(typed: str, first: _Clock, last: _Clock, previous_end: int) -> int:
    start, later = first.minutes, first.minutes + _NOON
    if start == _DAY:
        raise BadInput(f'"{typed}" starts as the day ends. Name the next day, and start at "0:00".')
    if first.certain or start >= _NOON:
        return start
    if last.half:  # "1-5pm" and "10-2am", but "9-5pm" and "9-11am"
        return later if later < last.minutes or 0 < last.minutes < start else start
    if last.certain or start >= 8 * _HOUR:
        return start
    if start < previous_end <= later:  # "9-12, 1-5"
        return later
    if start < last.minutes < _NOON and (start < 6 * _HOUR or first.bare):
        raise _ambiguous(typed, (later, last.minutes + _NOON), (start, last.minutes))
    return start


def _end(typed: str, start: int, first: _Clock, last: _Clock) -> int:
    end = last.minutes
    if not last.certain and end < start < end + _NOON:  # "9-5"
        end += _NOON
        if first.minutes >= 13 * _HOUR and not first.half:  # "18:00-7:00" may well mean the whole night
            raise BadInput(
                f'"{typed}" mixes the 24-hour and 12-hour clocks. Did you mean "{_written(start, end)}"?'
            )
    if end == start:
        raise BadInput(f'"{typed}" has no length. Write "9:00-21:00", or "0:00-24:00" for a whole day.')
    if end == 0 and start < _NOON and last.half:  # 12am is often meant as noon
        raise _ambiguous(typed, (start, _NOON), (start, _DAY))
    if end > start:
        return end
    if end and end + _DAY - start > _NOON:
        cure = f'"{_written(end, start)}", or give each day its part: "{_written(start, _DAY)}"'
        raise BadInput(f'"{typed}" ends before it starts. Write {cure} and "{_written(0, end)}".')
    return end + _DAY


def _ambiguous(typed: str, likelier: tuple[int, int], other: tuple[int, int]) -> BadInput:
    return BadInput(f'"{typed}" can be read two ways. Write "{_written(*likelier)}" or "{_written(*other)}".')


def _written(start: int, end: int) -> str:
    return "-".join(f"{minutes // _HOUR:02}:{minutes % _HOUR:02}" for minutes in (start, end))
