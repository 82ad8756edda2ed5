"""A mail that has been read: decoded, checked against the limits, and safe to use."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from freebusy_itip._core.model.people import Person

AGENT_HEADER = "X-Scheduling-Agent"


class Automatic(StrEnum):
    """Why a mail must never be answered."""

    BOUNCE = "bounce"
    REPORT = "report"  # delay, delivery and abuse reports, read receipts
    AUTO_REPLY = "auto_reply"
    BULK = "bulk"  # lists, newsletters, no-reply senders
    AGENT = "agent"  # a scheduling agent, ourselves included


class Source(StrEnum):
    DELIVERED = "delivered"  # handed to us by a mail server
    INBOX = "inbox"
    SENT = "sent"  # the owner's Sent folder


class Proof(StrEnum):
    """What is known about the From address."""

    PASSED = "passed"
    NONE = "none"
    FAILED = "failed"


class Seal(StrEnum):
    """What S/MIME says about a mail's content."""

    NONE = "none"  # unsigned, unchecked, or under a certificate that is not trusted
    GOOD = "good"
    BROKEN = "broken"
    SOMEONE_ELSES = "someone_elses"
    OPAQUE = "opaque"  # encrypted, or packed inside its signature


@dataclass(frozen=True, slots=True)
class Bounce:
    message_ids: tuple[str, ...]  # of the mail that did not arrive
    recipients: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Forward:
    sender: Person | None
    subject: str
    text: str  # the forwarded sender's own words
    sent: datetime | None = None


@dataclass(frozen=True, slots=True)
class Mail:
    fingerprint: str  # equal for copies of one mail, whatever way they came
    message_id: str | None  # with its angle brackets
    references: tuple[str, ...]  # oldest first, In-Reply-To last
    sender: Person | None  # None unless there is exactly one usable From
    to: tuple[Person, ...]
    cc: tuple[Person, ...]
    hidden_recipients: tuple[str, ...]  # from Bcc, Delivered-To and the like
    subject: str  # one line
    sent: datetime | None  # in UTC: the Date header's offset is no statement of a zone
    own_words: str
    text: str  # the whole body as plain text, quotes included
    forwarded: Forward | None
    automatic: Automatic | None
    bounce: Bounce | None
    calendar: str | None  # the iCalendar part; never one inside a bounce or an attached mail
    has_outlook_meeting: bool  # a winmail.dat that may hold a meeting, and no iCalendar
    authentication_results: str | None  # the topmost header only
