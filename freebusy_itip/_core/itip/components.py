"""The parts that messages, calendar copies and exports have in common."""

from collections.abc import Iterable
from datetime import datetime

from icalendar import Calendar, Component, Event
from icalendar.parser import Contentline

from freebusy_itip._core.itip.text import Text, one_line
from freebusy_itip._core.itip.write_times import TimeWriter, utc_value
from freebusy_itip._core.model.booking import Booking, Instance, Method, Timing

_PRODUCT = "-//freebusy//freebusy-itip//EN"
_WIDTH = 74  # and the space that starts a folded line makes 75


def calendar_text(components: Iterable[Component], method: Method | None = None) -> str:
    calendar = Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", _PRODUCT)
    if method:
        calendar.add("METHOD", method.value)
    calendar.subcomponents.extend(components)
    return "".join(f"{_folded(line)}\r\n" for line in calendar.content_lines() if line)


def _folded(line: Contentline) -> str:
    """As icalendar folds it, but that goes letter by letter, and a stored thread is one very long line."""
    if line.isascii() and "\\" not in line and "^" not in line:
        return "\r\n ".join(line[at : at + _WIDTH] for at in range(0, len(line), _WIDTH))
    return str(line.to_ical().decode())  # type: ignore[no-untyped-call]


def new_event(uid: str, stamp: datetime) -> Event:
    event = Event()
    event.add("UID", Text(uid))
    event.add("DTSTAMP", utc_value(stamp))
    return event


def instance_event(booking: Booking, instance: Instance, stamp: datetime, times: TimeWriter) -> Event:
    """Which meeting, when and where. Who attends and its status are the caller's to add."""
    event = new_event(booking.uid, stamp)
    event.add("SEQUENCE", instance.version.sequence)
    times.add_recurrence_id(event, instance, series_timing(booking))
    if instance.timing:
        times.add_timing(event, instance.timing)
    event.add("SUMMARY", Text(one_line(instance.title)))
    if place := one_line(instance.place):
        event.add("LOCATION", Text(place))
    return event


def series_timing(booking: Booking) -> Timing | None:
    series = booking.instance(None)
    return series.timing if series else None
