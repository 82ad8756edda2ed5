"""A mail before its thread is known: what it carries, and whether it can count at all."""

import re
from dataclasses import dataclass

from freebusy_itip._core.itip.read import read_itip
from freebusy_itip._core.model.booking import ItipMessage
from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.model.ignored import Ignored
from freebusy_itip._core.model.mail import Automatic, Mail, Proof, Source
from freebusy_itip._core.model.people import Person
from freebusy_itip._core.model.rules import Rules
from freebusy_itip._core.model.thread import Thread
from freebusy_itip._core.writing.notes import OUTLOOK_FORMAT

_REPLY_PREFIXES = re.compile(
    r"^(?:(?:re|aw|fwd?|wg|tr|rv|sv)\s?(?:\[\d+\])?\s?:\s*|\[ext\w*\]:?\s*)+", re.IGNORECASE
)
_ITIP_METHOD = re.compile(r"^METHOD:(?!\s*PUBLISH)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Arrival:
    mail: Mail
    source: Source
    proof: Proof
    itip: ItipMessage | None
    unreadable: str | None  # why the calendar message in it could not be read


@dataclass(frozen=True, slots=True)
class Placed:
    """A mail's thread, and how sure that is."""

    thread: Thread
    is_new: bool = False
    cites: tuple[str, ...] = ()  # our own Message-IDs among its references, oldest first
    by_sender_alone: bool = False


def arrival_of(mail: Mail, source: Source, proof: Proof, rules: Rules) -> Arrival:
    # Gmail files any mail with the owner's From under Sent, but only mail from outside has this header.
    if source is Source.SENT and mail.authentication_results is None:
        proof = Proof.PASSED
    itip, unreadable = None, OUTLOOK_FORMAT if mail.has_outlook_meeting else None
    # A published event beside someone's words is only an attachment.
    if mail.calendar and (_ITIP_METHOD.search(mail.calendar) or not mail.own_words.strip()):
        try:
            itip = read_itip(mail.calendar, rules.zone)
        except BadInput as error:
            unreadable = str(error)
    return Arrival(mail, source, proof, itip, unreadable)


def why_pass_over(arrival: Arrival, rules: Rules) -> Ignored | None:
    """What rules a mail out before we even look for its thread."""
    mail, sender = arrival.mail, arrival.mail.sender
    if mail.bounce:
        return None
    if sender is None:
        return Ignored.NO_SENDER
    if rules.is_ours(sender.address) and (
        mail.automatic is Automatic.AGENT or not rules.is_owner(sender.address)
    ):
        return Ignored.OUR_OWN
    if rules.is_owner(sender.address):
        if mail.automatic:
            return Ignored.AUTOMATIC
        return None if arrival.proof is Proof.PASSED else Ignored.UNPROVEN_OWNER
    return Ignored.FAILED_DMARC if arrival.proof is Proof.FAILED else None


def bare_subject(subject: str) -> str:
    return _REPLY_PREFIXES.sub("", subject).strip()


def is_addressed(mail: Mail, rules: Rules, cites: tuple[str, ...] = ()) -> bool:
    """When the assistant writes from the owner's own address, only an answer to it is meant for it."""
    recipients = {*(person.address for person in (*mail.to, *mail.cc)), *mail.hidden_recipients}
    return rules.assistant.address in recipients and (
        bool(cites) or not rules.is_owner(rules.assistant.address)
    )


def outsiders(people: tuple[Person, ...], rules: Rules) -> tuple[Person, ...]:
    return tuple(person for person in people if not rules.is_ours(person.address))
