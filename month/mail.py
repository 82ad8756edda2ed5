"""Mail as Gmail, Outlook and Apple's apps write it, and as anyone's app shows it."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email import message_from_bytes, policy
from email.header import decode_header, make_header
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, getaddresses, parsedate_to_datetime
from hashlib import sha256
from html import escape

import icalendar

from month.cast import App, Person

AUTHSERV = "mx.whitfield.example"
_OUTLOOK_FIELDS = {"en": ("From", "Sent", "To", "Subject"), "de": ("Von", "Gesendet", "An", "Betreff")}
_PHONE = {"en": "Sent from my iPhone", "de": "Von meinem iPhone gesendet"}
_BAR = 'style="margin:0 0 0 .8ex;border-left:1px solid #ccc;padding-left:1ex"'


class Mail:
    def __init__(self, raw: bytes, words: str | None = None) -> None:
        """`words` are the sender's own, where the simulation wrote them."""
        self.raw, self._message = raw, message_from_bytes(raw)  # the old policy is several times as fast
        self.subject, self.sent = self["Subject"], parsedate_to_datetime(self["Date"])
        self.text, self.html = self._body("text/plain"), self._body("text/html")
        self.words = self.text if words is None else words
        (self.sender,), self.to, self.cc = (self._addresses(name) for name in ("From", "To", "Cc"))
        calendar = icalendar.Calendar.from_ical(ical) if (ical := self._body("text/calendar")) else None
        self.method = str(calendar["METHOD"]) if calendar else None
        self.event = calendar.events[0] if calendar else None

    def __getitem__(self, header: str) -> str:
        unfolded = " ".join(self._message.get(header, "").split())
        return str(make_header(decode_header(unfolded)))

    def _body(self, kind: str) -> str:
        parts = (part for part in self._message.walk() if part.get_content_type() == kind)
        return next((part.get_payload(decode=True).decode().replace("\r\n", "\n") for part in parts), "")

    def _addresses(self, header: str) -> list[str]:
        return [address for _, address in getaddresses(self._message.get_all(header, []))]


@dataclass(frozen=True, slots=True)
class Draft:
    writer: Person
    to: Sequence[Person]
    words: str
    cc: Sequence[Person] = ()
    subject: str = ""
    answers: Mail | None = None
    forwards: Mail | None = None
    calendar: icalendar.Calendar | None = None

    def sent(self, now: datetime) -> Mail:
        message, app, earlier = self._headed(now), self.writer.app, self.answers or self.forwards
        own = f"{self.words}\n\n{_PHONE[self.writer.language]}" if app is App.IPHONE else self.words
        text, html = self._above(own, earlier) if earlier else (own, _divs(own))
        message.set_content(text, cte="quoted-printable")
        if app is not App.APPLE:
            message.add_alternative(f"<html><body>{html}</body></html>", "html", cte="quoted-printable")
        if self.calendar:
            method = {"method": str(self.calendar["METHOD"])}
            message.add_alternative(self.calendar.to_ical().decode(), "calendar", cte="base64", params=method)
        return Mail(message.as_bytes(), self.words)

    def _headed(self, now: datetime) -> EmailMessage:
        message, domain = EmailMessage(policy.SMTP), self.writer.address.partition("@")[2]
        message["Authentication-Results"] = f"{AUTHSERV}; dmarc=pass header.from={domain}"
        for header, people in (("From", [self.writer]), ("To", self.to), ("Cc", self.cc)):
            if people:
                message[header] = ", ".join(formataddr((one.name, one.address)) for one in people)
        message["Subject"] = self.subject or self._subject()
        message["Date"] = format_datetime(now.astimezone(self.writer.place.zone))
        unique = sha256(f"{now} {self.writer.address} {self.to} {self.words}".encode()).hexdigest()[:24]
        message["Message-ID"] = f"<{unique}@{domain}>"
        if earlier := self.answers or self.forwards:
            message["In-Reply-To"] = earlier["Message-ID"]
            message["References"] = f"{earlier['References']} {earlier['Message-ID']}".strip()
        return message

    def _subject(self) -> str:
        if self.forwards:
            return f"Fwd: {self.forwards.subject}"
        assert self.answers
        prefix = {"en": "RE", "de": "AW"}[self.writer.language] if self.writer.app is App.OUTLOOK else "Re"
        return f"{prefix}: {self.answers.subject.removeprefix('Re: ').removeprefix('RE: ')}"

    def _above(self, own: str, earlier: Mail) -> tuple[str, str]:
        """The text and the HTML."""
        quoted = earlier.html.partition("<body")[2].partition(">")[2].partition("</body>")[0] or _divs(
            earlier.text
        )
        head = self._attribution(earlier)
        if self.forwards:
            below = f'<div class="gmail_quote"><div class="gmail_attr">{_divs(head)}</div><br>{quoted}</div>'
            return f"{own}\n\n{head}\n\n{earlier.text}", _divs(own) + below
        if self.writer.app is App.OUTLOOK:
            below = f'<hr><div id="divRplyFwdMsg">{_divs(head)}</div>{quoted}'
            return f"{own}\n\n{'_' * 32}\n{head}\n\n{earlier.text}", _divs(own) + below
        if self.writer.app is App.GMAIL:
            below = f'<div class="gmail_attr">{escape(head)}</div><blockquote {_BAR}>{quoted}</blockquote>'
            text = f"{own}\n\n{textwrap.fill(head, 76)}\n\n{_marked(earlier.text)}"
            return text, f'{_divs(own)}<div class="gmail_quote">{below}</div>'
        below = f'<blockquote type="cite">{escape(head)}<br><br>{quoted}</blockquote>'
        return f"{own}\n\n> {head}\n>\n{_marked(earlier.text)}", _divs(own) + below

    def _attribution(self, earlier: Mail) -> str:
        local, who = earlier.sent.astimezone(self.writer.place.zone), earlier["From"]
        day, clock = f"{local:%b} {local.day}, {local.year}", f"{local:%I:%M %p}".lstrip("0")
        if self.forwards:
            fields = f"From: {who}\nDate: {local:%a}, {day} at {clock}\nSubject: {earlier.subject}"
            return f"---------- Forwarded message ---------\n{fields}\nTo: {earlier['To']}"
        is_german = self.writer.language == "de"
        if self.writer.app is App.OUTLOOK:
            sent = (
                f"{local:%d.%m.%Y %H:%M}"
                if is_german
                else f"{local:%A, %B} {local.day}, {local.year} {clock}"
            )
            fields = zip(
                _OUTLOOK_FIELDS[self.writer.language],
                (who, sent, earlier["To"], earlier.subject),
                strict=True,
            )
            return "\n".join(f"{name}: {value}" for name, value in fields)
        if is_german:
            return f"Am {local:%d.%m.%Y} um {local:%H:%M} schrieb {who}:"
        if self.writer.app is App.GMAIL:
            return f"On {local:%a}, {day} at {clock} {who} wrote:"
        return f"On {day}, at {clock}, {who} wrote:"


def _divs(text: str) -> str:
    return "".join(f"<div>{escape(line) or '<br>'}</div>" for line in text.splitlines())


def _marked(text: str) -> str:
    return "".join(f"> {line}\n" for line in text.splitlines())
