"""Turns a finished mail into MIME that any server carries and any calendar app understands."""

from collections.abc import Iterator
from datetime import UTC, datetime
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime
from hashlib import sha256

from freebusy_itip._adapters.mail.headers import (
    ascii_address,
    ascii_message_id,
    fold,
    people_words,
    text_words,
)
from freebusy_itip._core.model.effects import CalendarPart, SendMail
from freebusy_itip._core.model.errors import BadSettings
from freebusy_itip._core.model.mail import AGENT_HEADER

# Headers are set raw and already folded; `refold_source` keeps them that way.
_WIRE = policy.SMTP.clone(cte_type="7bit", refold_source="none", max_line_length=76)
_RECENT_REFERENCES = 9


def compose(mail: SendMail, now: datetime) -> EmailMessage:
    """The message, whose `as_bytes()` is 7-bit with CRLF, and the same whenever the arguments are."""
    message = _body(mail)
    for name, words in _headers(mail, now):
        if words:
            message.set_raw(name, fold(name, words))
    return message


def sender_address(mail: SendMail) -> str:
    if address := ascii_address(mail.sender.address):
        return address
    raise BadSettings(
        f"Mail cannot be sent from {mail.sender.address!r}. "
        "Give the assistant an address that has only ASCII before the @."
    )


def written_id(mail: SendMail) -> str:
    if written := ascii_message_id(mail.message_id):
        return written
    raise ValueError(f"{mail.message_id!r} is not a Message-ID.")


def _headers(mail: SendMail, now: datetime) -> Iterator[tuple[str, list[str]]]:
    sender_address(mail)
    references = [written for text in mail.references if (written := ascii_message_id(text))]
    yield "From", people_words([mail.sender])
    yield "To", people_words(mail.to)
    yield "Cc", people_words(mail.cc)
    yield "Subject", text_words(mail.subject)
    yield "Date", [format_datetime(now.astimezone(UTC))]  # an offset would tell where the owner is
    yield "Message-ID", [written_id(mail)]
    yield "In-Reply-To", references[-1:]
    yield "References", references[:1] + references[1:][-_RECENT_REFERENCES:]
    yield AGENT_HEADER, ["freebusy"]
    yield "X-Auto-Response-Suppress", ["OOF, AutoReply, RN, NRN"]  # not "All": we need the bounces
    if mail.calendar is None:  # an invitation asks for an answer, which this header would forbid
        yield "Auto-Submitted", ["auto-replied" if mail.references else "auto-generated"]
    yield "MIME-Version", ["1.0"]


def _body(mail: SendMail) -> EmailMessage:
    versions = [_text(mail.text, "plain")]
    if mail.html is not None:
        versions.append(_text(mail.html, "html"))
    if mail.calendar is None:
        return _multipart("alternative", versions, mail) if versions[1:] else versions[0]
    # The shape that Google and Thunderbird send. Apps show buttons only for the inline part.
    alternatives = _multipart("alternative", [*versions, _inline_calendar(mail.calendar)], mail)
    return _multipart("mixed", [alternatives, _attached_calendar(mail.calendar)], mail)


def _text(text: str, subtype: str) -> EmailMessage:
    part = EmailMessage(_WIRE)
    part.set_content(text.encode(errors="replace").decode(), subtype, cte="quoted-printable")
    del part["MIME-Version"]
    return part


def _inline_calendar(calendar: CalendarPart) -> EmailMessage:
    return _verbatim(calendar, f"text/calendar; method={calendar.method}; charset=UTF-8")


def _attached_calendar(calendar: CalendarPart) -> EmailMessage:
    part = _verbatim(calendar, 'application/ics; name="invite.ics"')
    part.set_raw("Content-Disposition", 'attachment; filename="invite.ics"')
    return part


def _verbatim(calendar: CalendarPart, content_type: str) -> EmailMessage:
    """In base64, the one encoding in which no relay touches iCalendar's CRLF and folding."""
    part = EmailMessage(_WIRE)
    part.set_content(calendar.text.encode(), "application", "octet-stream", cte="base64")
    del part["MIME-Version"], part["Content-Type"]
    part.set_raw("Content-Type", content_type)
    return part


def _multipart(subtype: str, parts: list[EmailMessage], mail: SendMail) -> EmailMessage:
    # No part can hold the boundary: "=_" occurs in neither quoted-printable nor base64.
    boundary = "=_" + sha256(f"{subtype} {mail.message_id}".encode()).hexdigest()[:24]
    container = EmailMessage(_WIRE)
    container.set_raw("Content-Type", f'multipart/{subtype}; boundary="{boundary}"')
    for part in parts:
        container.attach(part)
    return container
