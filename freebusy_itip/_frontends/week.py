"""A picture of some days: free, busy, held and booked time."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from rich.text import Text

from freebusy_itip._core.model.spans import Span, hull
from freebusy_itip._core.writing.phrasebook import phrasebook
from freebusy_itip._core.writing.times import day_text, zone_label
from freebusy_itip._service.desk import Desk

_CELL = timedelta(minutes=15)
_HOURS = range(8, 19)
_LOOKS = {"booked": ("█", "green"), "held": ("▒", "yellow"), "busy": ("░", "blue"), "free": ("·", "dim")}
_ASCII = {"booked": "#", "held": "h", "busy": "-", "free": "."}


def week_picture(desk: Desk, days: Sequence[date], *, ascii_only: bool = False) -> Text:
    looks = {name: (_ASCII[name] if ascii_only else mark, style) for name, (mark, style) in _LOOKS.items()}
    zone, taken = desk.workplace.rules.zone, desk.views.taken()
    layers = {
        "booked": [one.span for one in taken if not one.expires],
        "held": [one.span for one in taken if one.expires],
        "busy": desk.workplace.calendars.busy(hull(Span.day(day, zone) for day in days)),
    }
    label = zone_label(Span.day(days[0], zone).end, zone)
    picture = Text(f"{label:<12}" + "".join(f"{hour:<4}" for hour in _HOURS).rstrip() + "\n", style="none")
    for day in days:
        picture.append(f"{day_text(day, phrasebook()):<12}")
        for quarter in range(len(_HOURS) * 4):
            cell = Span.of(datetime.combine(day, time(_HOURS[0]), zone) + quarter * _CELL, _CELL)
            picture.append(
                *looks[next((name for name in layers if any(map(cell.overlaps, layers[name]))), "free")]
            )
        picture.append("\n")
    picture.append(" " * 12)
    for name, look in reversed(looks.items()):
        picture.append(*look).append(f" {name}  ")
    return picture
