"""Mail and events as the people in the simulation write and read them.

They use no code of the service's, and no library: `email` and `icalendar` would take a third of the time.
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import format_datetime, formataddr
from functools import cached_property, lru_cache
from zoneinfo import ZoneInfo

from freebusy_itip._core.model.spans import Span
from tests.support.mail import AUTHSERV
from tests.support.people import DANA, NAMES


@dataclass(frozen=True)
class Event:
    uid: str
    span: Span
    title: str
    sequence: int
    is_hold: bool
    thread: str | None  # None for the owner's own
    owner_accepts: bool

    @property
    def start(self):
        return self.span.start


@lru_cache(maxsize=1024)
def event_in(ical):
    (lines,) = re.findall(r"BEGIN:VEVENT(.*?)(?:BEGIN:VALARM|END:VEVENT)", ical.replace("\r\n ", ""), re.S)
    return Event(
        _value(lines, "UID"),
        Span(_time(lines, "DTSTART"), _time(lines, "DTEND")),
        _value(lines, "SUMMARY"),
        int(_value(lines, "SEQUENCE") or 0),
        _value(lines, "STATUS") == "TENTATIVE",
        _value(lines, "X-FREEBUSY-THREAD"),
        bool(re.search(f"PARTSTAT=ACCEPTED.*:mailto:{DANA}", lines)),
    )


@dataclass(frozen=True)
class Letter:
    """A person's mail. `after` is the one of ours that it answers."""

    id: str
    sent: datetime
    sender: str
    to: list[str]
    text: str
    cc: list[str] = ()
    subject: str = "Catching up"
    after: "Sent | None" = None
    calendar: str | None = None

    @cached_property
    def method(self):
        return self.calendar and _value(self.calendar, "METHOD")

    @cached_property
    def uid(self):
        return self.calendar and _value(self.calendar, "UID")

    @cached_property
    def raw(self):
        headers = "".join(f"{name}: {value}\r\n" for name, value in self._headers().items() if value)
        parts = [_part("text/plain", self.text.replace("\n", "\r\n"))]
        if not self.calendar:
            return (headers + parts[0]).encode()
        parts.append(_part(f"text/calendar; method={self.method}", self.calendar))
        body = "".join(f"--part\r\n{part}" for part in parts) + "--part--"
        return (headers + _part("multipart/alternative; boundary=part", body)).encode()

    def _headers(self):
        after, domain = self.after, self.sender.rpartition("@")[2]
        return {
            "Authentication-Results": f"{AUTHSERV}; dmarc=pass header.from={domain}",
            "From": _named([self.sender]),
            "To": _named(self.to),
            "Cc": _named(self.cc),
            "Date": format_datetime(self.sent),
            "Message-ID": self.id,
            "Subject": f"Re: {after.subject.removeprefix('Re: ')}" if after else self.subject,
            "In-Reply-To": after and after.id,
            "References": after and "\r\n ".join([*after.references, after.id]),
            "MIME-Version": "1.0",
        }


class Sent:
    """One of our mails, with the calendar and an offer's thread as they were when the mail server took it."""

    def __init__(self, mail, shown, thread_of):
        self.id, self.references, self.to, self.shown = (
            mail.message_id,
            mail.references,
            mail.recipients,
            shown,
        )
        self.sender, self.subject, self.text = mail.sender, mail.subject, mail.text
        self.method, self.ical = (mail.calendar.method, mail.calendar.text) if mail.calendar else (None, "")
        self.rows = re.findall(r"^[ABC]\. .*", mail.text, re.MULTILINE)
        self.thread = thread_of(mail) if self.rows else None
        self.words = "\n".join([mail.subject, mail.text, mail.html or "", self.ical.replace("\r\n ", "")])

    def __repr__(self):
        return f"<{self.method or 'mail'} to {', '.join(self.to)}: {self.subject}\n{self.text}>"

    @property
    def event(self):
        return event_in(self.ical)


def _value(lines, name):
    found = re.search(rf"^{name}:(.*)\r$", lines, re.MULTILINE)
    return found and found[1]


def _time(lines, name):
    zone, clock = re.search(rf"^{name}(?:;TZID=(.+))?:(\d+T\d+)", lines, re.MULTILINE).groups()
    return datetime.fromisoformat(clock).replace(tzinfo=ZoneInfo(zone) if zone else UTC)


def _part(kind, body):
    return f"Content-Type: {kind}; charset=utf-8\r\nContent-Transfer-Encoding: 8bit\r\n\r\n{body}\r\n"


def _named(addresses):
    return ", ".join(formataddr((NAMES.get(address, ""), address)) for address in addresses)
