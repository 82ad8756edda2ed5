"""Events and times for the stories. The owner lives in Los Angeles, and it is January 2027."""

import traceback
from datetime import datetime
from zoneinfo import ZoneInfo

from freebusy_itip._core.model.spans import Span

DANA = "dana@whitfield.example"
ZONE = ZoneInfo("America/Los_Angeles")
TITLE = "Oncology appointment"
NINE_TO_TEN = ("DTSTART:20270112T170000Z", "DTEND:20270112T180000Z")
NOON_TO_ONE = ("DTSTART:20270112T200000Z", "DTEND:20270112T210000Z")
ALL_TUESDAY = ("DTSTART;VALUE=DATE:20270112", "DTEND;VALUE=DATE:20270113")


def local(start, end):
    """Wall times like "12 09:00"."""
    return Span(*(datetime.fromisoformat(f"2027-01-{wall}").replace(tzinfo=ZONE) for wall in (start, end)))


WEEK = local("11 00:00", "18 00:00")
NINE = local("12 09:00", "12 10:00")
NOON = local("12 12:00", "12 13:00")
TUESDAY = local("12 00:00", "13 00:00")


def vevent(uid, *lines):
    escaped = uid.replace("\\", "\\\\").replace(",", "\\,").replace(";", "\\;")
    head = ["BEGIN:VEVENT", f"UID:{escaped}", "DTSTAMP:20270101T000000Z", f"SUMMARY:{TITLE}"]
    return "\r\n".join([*head, *lines, "END:VEVENT"])


def vcalendar(*lines):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//tests//EN", *lines, "END:VCALENDAR", ""])


def event(uid, *lines):
    return vcalendar(vevent(uid, *(lines or NINE_TO_TEN)))


def everything_said(error):
    """The error's words, and those of every error behind it, shown or not."""
    behind = error.__cause__ or error.__context__
    return "".join(traceback.format_exception_only(error)) + (everything_said(behind) if behind else "")
