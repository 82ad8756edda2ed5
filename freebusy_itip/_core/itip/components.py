"""The parts that messages, calendar copies and exports have in common."""

from collections.abc import Iterable
from datetime import datetime

from icalendar import Calendar, Component, Event

from freebusy_itip._core.itip.text import Text, one_line
from freebusy_itip._core.itip.write_times import TimeWriter, utc_value
from freebusy_itip._core.model.booking import Booking, Instance, Method, Timing

_PRODUCT = "-//freebusy//freebusy-itip//EN"


def calendar_text(components: Iterable[Component], method: Method | None = None) -> str:
    calendar = Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", _PRODUCT)
    if method:
        calendar.add("METHOD", method.value)
    calendar.subcomponents.extend(components)
    return str(calendar.to_ical().decode())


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
