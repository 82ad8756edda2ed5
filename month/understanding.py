"""What a person takes from the assistant's mail: from its text alone, by none of the product's code."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from enum import Enum
from html import unescape
from urllib.parse import parse_qs, urlsplit
from zoneinfo import ZoneInfo

from freebusy_itip._core.model.spans import Span
from month.days import FIRST_DAY

_MONTHS = {"feb": 2, "mar": 3, "mär": 3, "apr": 4, "may": 5, "mai": 5, "jun": 6}
_CITIES = {"PT": "Los_Angeles", "MT": "Denver", "CT": "Chicago", "ET": "New_York"}
_OFFSETS = {"UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "IST": 5.5, "AEST": 10, "AEDT": 11}
_TIME = re.compile(
    r"(?P<day>\d{1,2})\.? (?P<month>\w{3})\w*,? (?P<start>\d{1,2}:\d\d)(?: (?P<early>[ap]m))?"
    r" (?:to|bis) (?P<end>\d{1,2}:\d\d)(?: (?P<late>[ap]m))? (?P<label>[A-Z]+(?:[+-][\d:]*\d)?)"
)


class Asked(Enum):
    WHICH_OF_THESE_ZONES = r"(which|what) time ?zone do you mean|welche zeitzone meinen"
    WHICH_ZONE = r"(which|what) time ?zone|welcher zeitzone"
    WHAT_THEY_MEANT = r"\?\s|until you are sure|just (say|tell)|sicher sind|sagen sie es mir"


@dataclass(frozen=True, slots=True)
class Row:
    letter: str
    span: Span
    zone: tzinfo
    label: str


def rows_in(text: str) -> list[Row]:
    rows = []
    for letter, line in re.findall(r"^([A-C])\. (.+)$", text, re.MULTILINE):
        if not (found := _TIME.search(line)):
            raise ValueError(f"The simulated guests cannot read the row {line!r}. Teach {__name__} its form.")
        rows.append(Row(letter, _span(found), _zone(found["label"]), found["label"]))
    return rows


def times_in(text: str) -> list[Span]:
    return [_span(found) for found in _TIME.finditer(text)]


def question_in(text: str) -> Asked | None:
    return next((asked for asked in Asked if re.search(asked.value, text.lower())), None)


def asks_for_zone(text: str) -> bool:
    return bool(re.search(r"(Reply|Antworten).*(time zone|Zeitzone)", text))


def is_refusal(text: str) -> bool:
    return bool(re.search(r"able to take this meeting|nicht wahrnehmen", text))


def tapped(html: str, letter: str) -> str | None:
    """The reply that a tap on that row writes."""
    links = (unescape(link) for link in re.findall(rf'href="(mailto:[^"]+)"[^>]*>{letter}\. ', html))
    return next((parse_qs(urlsplit(link).query)["body"][0] for link in links), None)


def _span(found: re.Match[str]) -> Span:
    month, zone = _MONTHS[found["month"].lower()], _zone(found["label"])
    midnight = datetime(FIRST_DAY.year, month, int(found["day"]), tzinfo=zone)
    start = midnight + _since_midnight(found["start"], found["early"] or found["late"])
    end = midnight + _since_midnight(found["end"], found["late"])
    return Span(start, end if end > start else end + timedelta(days=1))


def _since_midnight(clock: str, half: str | None) -> timedelta:
    hours, minutes = map(int, clock.split(":"))
    return timedelta(hours=hours % 12 + 12 * (half == "pm") if half else hours, minutes=minutes)


def _zone(label: str) -> tzinfo:
    if label in _CITIES:
        return ZoneInfo(f"America/{_CITIES[label]}")
    if label in _OFFSETS:
        return timezone(timedelta(hours=_OFFSETS[label]))
    if offset := re.fullmatch(r"UTC([+-])(\d+):?(\d*)", label):
        return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    raise ValueError(f"The simulated guests do not know the zone {label}. Teach it to {__name__}.")
