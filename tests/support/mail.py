"""Mail as people's apps write it, and as its recipients see ours."""

import re
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, make_msgid
from functools import cached_property

import icalendar
import vobject

from tests.support.people import NAMES

AUTHSERV = "mx.whitfield.example"


def written(sender, to, text, *, sent, cc=(), subject="Catching up", after=None, dmarc="pass", calendar=None):
    """`after` is the mail that it answers. `dmarc` is what the owner's server found, if anything."""
    mail, domain = EmailMessage(), sender.rpartition("@")[2]
    if dmarc:
        mail["Authentication-Results"] = f"{AUTHSERV}; dmarc={dmarc} header.from={domain}"
    for header, addresses in (("From", [sender]), ("To", to), ("Cc", cc)):
        if addresses:
            mail[header] = ", ".join(formataddr((NAMES.get(address, ""), address)) for address in addresses)
    mail["Date"], mail["Message-ID"] = format_datetime(sent), make_msgid(domain=domain)
    mail["Subject"] = f"Re: {after['Subject'].removeprefix('Re: ')}" if after else subject
    if after:
        mail["In-Reply-To"] = after["Message-ID"]
        mail["References"] = " ".join(filter(None, [after["References"], after["Message-ID"]]))
    mail.set_content(text)
    if calendar:
        method = re.search(r"^METHOD:(\w+)", calendar, re.MULTILINE)
        mail.add_alternative(calendar, subtype="calendar", params={"method": method[1]} if method else {})
    return mail


class Seen:
    """One of our mails, as it reached the mail server."""

    def __init__(self, received):
        self.to, self.message = received.recipients, received.message
        self.subject = str(self.message["Subject"])
        self.text = self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")
        self.rows = [line for line in self.text.splitlines() if re.match(r"[ABC]\. ", line)]
        parts = [part for part in self.message.walk() if part.get_content_type() == "text/calendar"]
        self.ical = parts[0].get_content() if parts else None
        self.method = parts[0].get_param("method") if parts else None
        if self.ical:  # a second parser checks every calendar message of every story
            vobject.readOne(self.ical, validate=True)

    def __getitem__(self, header):
        return self.message[header]

    def __repr__(self):
        return f"<{self.method or 'mail'} to {', '.join(self.to)}: {self.subject}\n{self.text}>"

    @property
    def html(self):
        return self.message.get_body(("html",)).get_content()

    @cached_property
    def events(self):
        return icalendar.Calendar.from_ical(self.ical).events

    @property
    def event(self):
        return self.events[0]


def answers_in(event):
    return {one.email.lower(): one.params.get("PARTSTAT", "NEEDS-ACTION") for one in event.attendees}
