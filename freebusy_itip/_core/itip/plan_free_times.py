"""Shared free times as a VFREEBUSY (RFC 5545 3.6.4). It has ranges, and nowhere to keep anything else."""

from collections.abc import Sequence
from datetime import datetime

from icalendar import FreeBusy, vPeriod

from freebusy_itip._core.itip.components import calendar_text
from freebusy_itip._core.itip.people import organizer_value
from freebusy_itip._core.itip.text import Text
from freebusy_itip._core.itip.write_times import utc_value
from freebusy_itip._core.model.booking import Method, Organizer
from freebusy_itip._core.model.spans import Span, subtract


def free_times_calendar(owner: str, covered: Span, free: Sequence[Span], now: datetime) -> str:
    """Most readers look only for busy time, so the rest is listed too, all of one type."""
    answer = FreeBusy()
    answer.add("UID", Text(f"free-times-{owner}"))
    answer.add("DTSTAMP", utc_value(now))
    answer.add("ORGANIZER", organizer_value(Organizer(owner)))
    answer.add("DTSTART", utc_value(covered.start))
    answer.add("DTEND", utc_value(covered.end))
    for span in sorted([*free, *subtract([covered], free)]):
        period = vPeriod((span.start, span.end))
        period.params.clear()
        period.params["FBTYPE"] = "FREE" if span in free else "BUSY"
        answer.add("FREEBUSY", period)
    return calendar_text([answer], Method.PUBLISH)
