"""The meeting that a mail carries: its iCalendar part, or Outlook's own format."""

import re
from dataclasses import replace

from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.reading.mail.mime import Part

MAX_CALENDAR_BYTES = 2 * 1024 * 1024
MAX_ATTENDEES = 1000

_LONGEST_ENCODING = 4  # quoted-printable triples a byte, and adds line breaks
_BEGINNING = re.compile(r"BEGIN:VCALENDAR[ \t]*(\r?\n|\r)", re.IGNORECASE)
_METHOD = re.compile(r"[\r\n]METHOD[:;]", re.IGNORECASE)
_OUTLOOK_TYPES = {"application/ms-tnef", "application/vnd.ms-tnef"}
_OUTLOOK_OPENING = 1_000_000  # the class of a message comes before its attachments
_MEETING_CLASSES = [
    name.encode(encoding)
    for name in ("ipm.schedule.meeting", "ipm.microsoft schedule", "ipm.appointment")
    for encoding in ("ascii", "utf-16-le")
]


def calendar_of(mail: Part) -> str | None:
    parts = sorted(filter(_is_calendar, mail.leaves()), key=lambda part: part.media_type != "text/calendar")
    without_method = None
    for text in filter(None, map(_calendar_text, parts)):
        if _METHOD.search(text):
            return text
        without_method = without_method or text
    return without_method


def has_outlook_meeting(mail: Part) -> bool:
    parts = (p for p in mail.leaves() if p.media_type in _OUTLOOK_TYPES or p.filename == "winmail.dat")
    contents = (replace(part, encoded=part.encoded[:_OUTLOOK_OPENING]).content().lower() for part in parts)
    return any(name in content for content in contents for name in _MEETING_CLASSES)


def _is_calendar(part: Part) -> bool:
    if part.media_type.startswith("message/"):
        return False
    return part.media_type in ("text/calendar", "application/ics") or part.filename.endswith(".ics")


def _calendar_text(part: Part) -> str | None:
    if len(part.encoded) > _LONGEST_ENCODING * MAX_CALENDAR_BYTES or len(part.content()) > MAX_CALENDAR_BYTES:
        raise BadInput("The mail's calendar is larger than the limit of 2 MB. Send only the one meeting.")
    text = part.text().encode(errors="replace").decode()  # UTF-7 can spell half a character
    beginning = _BEGINNING.search(text)
    if not beginning:
        return None
    if any(event.count("\nATTENDEE") > MAX_ATTENDEES for event in text.upper().split("BEGIN:VEVENT")):
        raise BadInput(
            f"The mail's meeting has more than the limit of {MAX_ATTENDEES:,} attendees. Invite fewer people."
        )
    method = part.parameter("method").strip()
    needs_method = re.fullmatch(r"[A-Za-z-]{1,30}", method) and not _METHOD.search(text)
    added = f"METHOD:{method.upper()}{beginning[1]}" if needs_method else ""
    return beginning[0] + added + text[beginning.end() :]
