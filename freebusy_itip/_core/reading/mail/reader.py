"""Puts a `Mail` together from the parts of a message."""

import hashlib
import json
from dataclasses import replace

from freebusy_itip._core.model.mail import Automatic, Forward, Mail
from freebusy_itip._core.model.people import Person
from freebusy_itip._core.reading.mail.automatic import why_automatic
from freebusy_itip._core.reading.mail.body import Body, split_body
from freebusy_itip._core.reading.mail.body_parts import body_text
from freebusy_itip._core.reading.mail.bounces import bounce_of
from freebusy_itip._core.reading.mail.calendar_parts import calendar_of, has_outlook_meeting
from freebusy_itip._core.reading.mail.decoding import decode_words, one_line
from freebusy_itip._core.reading.mail.headers import instant_of, message_ids_in, people_in
from freebusy_itip._core.reading.mail.mime import Part, parse

_HIDDEN_RECIPIENT_HEADERS = (
    "bcc",
    "delivered-to",
    "x-delivered-to",
    "x-original-to",
    "envelope-to",
    "x-envelope-to",
)


def read_mail(raw: bytes) -> Mail:
    """Read a whole mail, or its headers alone. Raises BadInput if it is no mail or is past a limit."""
    message = parse(raw)
    subject = _subject(message)
    body = _body(message)
    automatic = why_automatic(message, subject, body.text)
    # What a notice encloses is our own mail coming back: not words, a forward or an invitation.
    is_notice = automatic in (Automatic.BOUNCE, Automatic.REPORT)
    calendar = None if is_notice else calendar_of(message)
    mail = Mail(
        fingerprint="",
        message_id=next(iter(message_ids_in(message.header("message-id"))), None),
        references=_references(message),
        sender=_sender(message),
        to=_people(message, "to"),
        cc=_people(message, "cc"),
        hidden_recipients=tuple(person.address for person in _people(message, *_HIDDEN_RECIPIENT_HEADERS)),
        subject=subject,
        sent=instant_of(message.header("date")),
        own_words="" if is_notice else body.own_words,
        text=body.text,
        forwarded=None if is_notice else _forward(message, body),
        automatic=automatic,
        bounce=bounce_of(message, body.text) if automatic is Automatic.BOUNCE else None,
        calendar=calendar,
        has_outlook_meeting=not is_notice and calendar is None and has_outlook_meeting(message),
        authentication_results=" ".join(message.header("authentication-results").split()) or None,
    )
    return replace(mail, fingerprint=_fingerprint(mail, message_ids_in(message.header("in-reply-to"))))


def _subject(message: Part) -> str:
    return decode_words(message.header("subject"))


def _body(message: Part) -> Body:
    # A mail without a subject is not a bare body: its subject does not say "Fwd".
    return split_body(body_text(message), subject=_subject(message) or "(no subject)")


def _people(message: Part, *headers: str) -> tuple[Person, ...]:
    return people_in(value for header in headers for value in message.headers.get(header, ()))


def _sender(message: Part) -> Person | None:
    # With a second From header, a server may have checked one while we would believe the other.
    people = _people(message, "from")
    return people[0] if len(people) == 1 and len(message.headers["from"]) == 1 else None


def _references(message: Part) -> tuple[str, ...]:
    parents = message_ids_in(message.header("in-reply-to"))[:1]
    earlier = [found for found in message_ids_in(message.header("references")) if found not in parents]
    return tuple(dict.fromkeys([*earlier, *parents]))


def _forward(message: Part, body: Body) -> Forward | None:
    if body.forwarded and (body.forwarded.sender or body.forwarded.subject):
        return body.forwarded
    for attached in filter(None, map(Part.attached_mail, message.leaves())):
        sent = instant_of(attached.header("date"))
        return Forward(_sender(attached), _subject(attached), _body(attached).own_words, sent)
    return body.forwarded


def _fingerprint(mail: Mail, in_reply_to: list[str]) -> str:
    """Leaves out what servers change on the way: Message-ID, Bcc, trace headers, encoding and wrapping."""
    forward, bounce = mail.forwarded, mail.bounce
    facts = [
        mail.sender and mail.sender.address,
        sorted(person.address for person in mail.to),
        sorted(person.address for person in mail.cc),
        mail.sent.isoformat() if mail.sent else mail.message_id,
        mail.subject,
        in_reply_to,
        one_line(mail.own_words),
        forward and [forward.sender and forward.sender.address, one_line(forward.text)],
        bounce and [bounce.message_ids, bounce.recipients],  # a server sends several within a second
        (mail.calendar or "").replace("\r", "").strip(),
    ]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()
