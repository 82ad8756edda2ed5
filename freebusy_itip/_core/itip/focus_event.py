"""A focus block as an event on the write calendar."""

from datetime import datetime

from freebusy_itip._core.itip import marks
from freebusy_itip._core.itip.components import calendar_text, new_event
from freebusy_itip._core.itip.parse import events_in, parse
from freebusy_itip._core.itip.text import Text, one_line
from freebusy_itip._core.itip.write_times import TimeWriter
from freebusy_itip._core.model.booking import Timing
from freebusy_itip._core.model.effects import PutFocus


def focus_event(put: PutFocus, now: datetime, existing: str | None = None, assistant: str = "") -> str:
    """With `existing`, only the time changes: the rest may be the owner's."""
    calendar = parse(existing or "")
    event = next(iter(events_in(calendar)), None) or new_event(put.uid, now)
    for name in ("DTSTART", "DTEND", "DURATION"):
        event.pop(name, None)
    TimeWriter().add_span(event, Timing(put.span))
    marks.mark_focus(event, put.mark)
    marks.seal(event, assistant)
    if existing:
        return str(calendar.to_ical().decode())
    event.add("SUMMARY", Text(one_line(put.title)))
    event.add("STATUS", "CONFIRMED")
    return calendar_text([event])


def has_attendees(ical: str) -> bool:
    return any("ATTENDEE" in event for event in events_in(parse(ical)))
