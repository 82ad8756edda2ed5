"""Mail in: stored first, left to settle, and then turned into inputs for its thread."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from freebusy_itip._adapters.store.audit import AuditLine, Verdict
from freebusy_itip._adapters.store.queues import Letter
from freebusy_itip._core.engine.arrivals import Arrival, Placed, arrival_of, is_addressed, why_pass_over
from freebusy_itip._core.engine.interpret import Interpreter
from freebusy_itip._core.model.booking import Method
from freebusy_itip._core.model.ignored import Ignored
from freebusy_itip._core.model.inputs import Input, Noted, Trouble
from freebusy_itip._core.model.mail import Mail, Proof, Source
from freebusy_itip._core.reading.mail import proof_of, read_mail
from freebusy_itip._service import keys
from freebusy_itip._service.alerts import Alerts
from freebusy_itip._service.routing import Router
from freebusy_itip._service.steps import Steps
from freebusy_itip._service.workplace import Workplace

log = logging.getLogger(__name__)

_NOT_BELIEVED = {Ignored.UNPROVEN_OWNER, Ignored.FAILED_DMARC}


@dataclass(frozen=True, slots=True)
class Batch:
    """Mail of one thread that is decided together."""

    thread: str
    keys: tuple[str, ...]


class Intake:
    def __init__(self, workplace: Workplace, steps: Steps, alerts: Alerts) -> None:
        self._place, self._store, self._steps, self._alerts = workplace, workplace.store, steps, alerts
        self._router = Router(workplace)
        self._read: dict[str, Arrival] = {}

    def receive(self, raw: bytes, source: Source) -> str:
        """Returns the mail's key. Raises BadInput if it is no mail, or past a limit."""
        arrival = self._arrival(raw, source)
        key = arrival.mail.fingerprint
        if why_pass_over(arrival, self._place.rules) in _NOT_BELIEVED:
            key = f"unproven {key}"  # or a forged copy could make the real one look handled
        self._store.inbox.add(key, source, raw, self._place.now())
        return key

    def next_batch(self, settle: timedelta, skip: Collection[str]) -> Batch | None:
        """The oldest mail that has settled, and the later words on its thread, which may correct it."""
        letters = [letter for letter in self._letters() if letter.key not in skip]
        if not letters or letters[0].received + settle > self._place.now():
            return None
        first, batch = self._read[letters[0].key], [letters[0].key]
        thread = self._placed(letters[0].key).thread.id
        for letter in letters[1:] if self._is_words(first) else ():
            later = self._read[letter.key]
            follows = (
                later.mail.sender == first.mail.sender and first.mail.message_id in later.mail.references
            )
            if follows or self._placed(letter.key).thread.id == thread:
                if not self._is_words(later):
                    break
                batch.append(letter.key)
        return Batch(thread, tuple(batch))

    def threads_with_mail(self) -> set[str]:
        return {self._placed(letter.key).thread.id for letter in self._letters()}

    def threads_with_invitations(self) -> set[str]:
        return {
            self._placed(letter.key).thread.id for letter in self._letters() if self._read[letter.key].itip
        }

    def thread_of(self, key: str, raw: bytes) -> str:
        """Of a mail that has been handled already."""
        placed = self._router.place(self._arrival(raw, Source.DELIVERED))
        return (placed.thread if placed else self._steps.new_thread(key)).id

    def owners_proof_on(self, thread_id: str) -> Proof | None:
        """The best that any mail in the owner's name has had on this thread, settled or not."""
        rules, journal = self._place.rules, self._store.journal
        settling = [
            self._read[one.key] for one in self._letters() if self._placed(one.key).thread.id == thread_id
        ]
        reasons = [
            why_pass_over(arrival, rules)
            for arrival in settling
            if arrival.mail.sender and rules.is_owner(arrival.mail.sender.address)
        ]
        if None in reasons or journal.thread(thread_id).owner_wrote:
            return Proof.PASSED
        reasons += [
            given.reason
            for entry in journal.history(thread_id)
            for given in entry.inputs
            if isinstance(given, Noted)
        ]
        return Proof.NONE if Ignored.UNPROVEN_OWNER in reasons else None

    def is_related(self, headers: Mail, has_calendar: bool) -> bool:
        """Mail that is still settling has no thread yet, and a reply to it must not be missed."""
        settling = {self._read[letter.key].mail.message_id for letter in self._letters()}
        return not settling.isdisjoint(headers.references) or self._router.may_concern_us(
            headers, has_calendar
        )

    def decide(self, batch: Batch) -> None:
        first = self._placed(batch.keys[0])
        inputs: list[Input] = []
        found_by: list[str] = []
        with self._store.database.transaction():
            for key in sorted(batch.keys, key=lambda key: self._read[key].mail.sent or self._place.now()):
                mail, placed = self._read[key].mail, self._placed(key)
                if placed.thread.id != first.thread.id:
                    placed = Placed(first.thread)
                given = self._input(key, placed)
                if isinstance(given, Noted):
                    self._pass_over(key, given, placed)
                if not (isinstance(given, Noted) and first.is_new):
                    inputs.append(given)
                if not isinstance(given, Noted):
                    found_by += [
                        keys.their_mail(cited) for cited in (*mail.references, mail.message_id) if cited
                    ]
                self._store.inbox.mark_handled(key, self._place.now())
            if inputs:
                self._steps.take(first.thread, inputs, found_by)

    def give_up(self, batch: Batch) -> None:
        """A mail that breaks us must not do so for ever, and must not vanish unseen."""
        with self._store.database.transaction():
            for key in batch.keys:
                mail = self._read[key].mail
                self._store.inbox.mark_handled(key, self._place.now())
                sender = mail.sender.address if mail.sender else "nobody"
                self._alerts.send(Trouble.UNHANDLED_MAIL, f"It is “{mail.subject}”, from {sender}.")

    def _letters(self) -> list[Letter]:
        letters = self._store.inbox.letters()
        self._read = {
            letter.key: self._read.get(letter.key)
            or self._arrival(self._store.inbox.raw(letter.key), letter.source)
            for letter in letters
        }
        return letters

    def _arrival(self, raw: bytes, source: Source) -> Arrival:
        mail = read_mail(raw)
        return arrival_of(
            mail, source, proof_of(mail, self._place.settings.trust_authserv), self._place.rules
        )

    def _placed(self, key: str) -> Placed:
        return self._router.place(self._read[key]) or Placed(self._steps.new_thread(key), is_new=True)

    def _is_words(self, arrival: Arrival) -> bool:
        return not (arrival.itip or arrival.unreadable or arrival.mail.bounce)

    def _input(self, key: str, placed: Placed) -> Input:
        arrival, rules = self._read[key], self._place.rules
        mail = arrival.mail
        why = why_pass_over(arrival, rules)
        is_owners = mail.sender is not None and rules.is_owner(mail.sender.address)
        if (
            not why
            and not is_owners
            and placed.is_new
            and arrival.itip
            and not self._router.starts_a_thread(arrival.itip)
        ):
            why = (
                Ignored.OWNERS_OWN_INVITATION
                if arrival.itip.method is Method.REQUEST
                else Ignored.UNKNOWN_UID
            )
        if why:
            return Noted(mail.sender.address if mail.sender else "nobody", why)
        writer = mail.forwarded.sender if is_owners and mail.forwarded else mail.sender
        known = self._store.journal.people([writer.address]).get(writer.address) if writer else None
        zone = known.zone if known else None
        return Interpreter(arrival, placed, rules, self._place.now(), zone, self._place.read).input()

    def _pass_over(self, key: str, noted: Noted, placed: Placed) -> None:
        mail, thread = self._read[key].mail, None if placed.is_new else placed.thread.id
        line = AuditLine(
            self._place.now(), thread, f"mail from {noted.sender}", Verdict.IGNORED, noted.reason
        )
        self._store.audit.add(line)
        if thread is None:
            log.info("Ignored a mail from %s: %s.", noted.sender, noted.reason)
        meant_for_us = thread or is_addressed(mail, self._place.rules)
        if (
            noted.reason is Ignored.UNPROVEN_OWNER
            and meant_for_us
            and not self._store.inbox.has_seen(mail.fingerprint)
        ):
            self._alerts.send_once_a_day(Trouble.UNPROVEN_OWNER)
