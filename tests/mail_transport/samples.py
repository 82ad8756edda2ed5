from dataclasses import replace
from datetime import UTC, datetime

from freebusy_itip._core.model.booking import Method
from freebusy_itip._core.model.effects import CalendarPart, SendMail
from freebusy_itip._core.model.people import Person

NOW = datetime(2027, 1, 11, 17, 5, tzinfo=UTC)
ASSISTANT = Person("dana+agent@whitfield.example", "Dana Whitfield")
LUKAS, PRIYA = Person("lukas@alpen.example", "Lukas Brändli"), Person("priya@monsoon.example")
INVITATION = CalendarPart(
    Method.REQUEST,
    "BEGIN:VCALENDAR\r\nMETHOD:REQUEST\r\nBEGIN:VEVENT\r\n"
    "SUMMARY:Kaffee in Zürich with a title that is long enough to be folded at \r\n the very end\r\n"
    "END:VEVENT\r\nEND:VCALENDAR\r\n",
)


def outgoing(**changes):
    mail = SendMail("<offer@whitfield.example>", ASSISTANT, (LUKAS,), "Catching up", "A. Tue 12 Jan\n")
    return replace(mail, **changes)


def incoming(subject, text="Hello."):
    return f"From: {LUKAS.address}\r\nSubject: {subject}\r\n\r\n{text}\r\n".encode()
