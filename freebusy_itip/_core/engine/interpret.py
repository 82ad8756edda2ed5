"""From a mail to an input. This is where it is decided whose word a mail is."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from freebusy_itip._core.engine.arrivals import Arrival, Placed, bare_subject, is_addressed, outsiders
from freebusy_itip._core.engine.turn import coming_times
from freebusy_itip._core.model.ignored import Ignored
from freebusy_itip._core.model.inputs import (
    GuestSaid,
    HandOver,
    Input,
    ItipArrived,
    Noted,
    OwnerAnswered,
    TakeBack,
    Undelivered,
    Unreadable,
)
from freebusy_itip._core.model.mail import Proof, Source
from freebusy_itip._core.model.people import Origin, Person, Route
from freebusy_itip._core.model.reading import Intent, Reading
from freebusy_itip._core.model.rules import Rules
from freebusy_itip._core.model.thread import Occasion, Offer
from freebusy_itip._core.reading.attending import named_as_attending
from freebusy_itip._core.reading.words import Context, ShownRow
from freebusy_itip._core.writing.guest_mail import GuestMail
from freebusy_itip._core.writing.notes import excerpt, question_id_in

OWNER_MAIL_LASTS = timedelta(days=7)
_ANSWERS = {Intent.APPROVE, Intent.DECLINE, Intent.OFFER_LENGTH}

Reader = Callable[[str, Context], Reading]


class Interpreter:
    def __init__(
        self,
        arrival: Arrival,
        placed: Placed,
        rules: Rules,
        now: datetime,
        known_zone: str | None,
        read: Reader,
    ) -> None:
        """`known_zone` is what the writer of the guest's words has stated on other threads."""
        self._arrival, self._mail, self._placed, self._thread = arrival, arrival.mail, placed, placed.thread
        self._rules, self._now, self._known_zone = rules, now, known_zone
        self._read = read
        self._sent = min(self._mail.sent or now, now)
        self._addressed = is_addressed(self._mail, rules, placed.cites)
        self._is_new = placed.is_new
        self._booked = next(iter(coming_times(self._thread.booking, rules, now)), None)

    def input(self) -> Input:
        mail, sender = self._mail, self._mail.sender
        if mail.bounce and not self._is_new:
            return Undelivered(
                mail.bounce.recipients or tuple(g.route.to.address for g in self._thread.guests)
            )
        if sender is None or mail.bounce:
            return self._noted(Ignored.AUTOMATIC)
        if self._rules.is_owner(sender.address):
            return self._from_owner(sender)
        if self._arrival.itip:
            return ItipArrived(self._origin(sender), self._arrival.itip, bare_subject(mail.subject))
        if self._arrival.unreadable:
            why = self._arrival.unreadable
            return self._noted(Ignored.UNREADABLE) if self._is_new else Unreadable(self._origin(sender), why)
        if mail.automatic:
            return self._noted(Ignored.AUTOMATIC)
        if self._is_new and not self._addressed:
            return self._noted(Ignored.NOT_FOR_THE_ASSISTANT)
        return self._from_guest(sender)

    def _from_guest(self, sender: Person) -> GuestSaid:
        mail, offer = self._mail, self._offer_answered(sender)
        others = tuple(person for person in outsiders(mail.to + mail.cc, self._rules) if person != sender)
        return GuestSaid(
            self._origin(sender),
            self._guests_reading(self._guest_context(sender, self._sent, offer)),
            offer.id if offer else None,
            bare_subject(mail.subject),
            excerpt(mail.own_words),
            others,
            overheard=not self._addressed,
        )

    def _guests_reading(self, context: Context) -> Reading:
        """Naming the booked time is mere confirmation, except while another time is being looked for."""
        reading = self._read(self._mail.own_words, context)
        if context.booked and self._thread.search and reading.intent in {Intent.SOCIAL, Intent.STATE_ZONE}:
            afresh = self._read(self._mail.own_words, replace(context, booked=None))
            return afresh if afresh.intent is Intent.PROPOSE and afresh.times else reading
        return reading

    def _from_owner(self, sender: Person) -> Input:
        mail, thread, origin = self._mail, self._thread, Origin(sender, proven=True)
        if self._sent < self._now - OWNER_MAIL_LASTS:
            return self._noted(Ignored.TOO_OLD)
        if thread.owner_wrote and self._sent < thread.owner_wrote:
            return self._noted(Ignored.OVERTAKEN)
        if self._arrival.itip and not self._addressed:
            return self._noted(Ignored.OUR_OWN)
        reading = self._read(
            mail.own_words, Context(True, self._sent, self._rules.zone.key, booked=self._booked)
        )
        private = self._addressed and not outsiders(mail.to + mail.cc, self._rules)
        on_a_note = question_id_in(mail.subject) or set(self._placed.cites) & set(thread.notes)
        if private and not self._is_new and (on_a_note or reading.intent in _ANSWERS):
            return OwnerAnswered(origin, reading, self._question_answered(), self._sent)
        # A pipe shows no envelope, so a Bcc is known only by what the owner says.
        blind_copy = (
            self._is_new and self._arrival.source is Source.DELIVERED and reading.intent is Intent.TAKE
        )
        if reading.intent is not Intent.STOP and (self._addressed or reading.calls_agent or blind_copy):
            return self._hand_over(origin, reading)
        if self._is_new:
            return self._noted(Ignored.NOT_FOR_THE_ASSISTANT)
        return (
            self._noted(Ignored.SOCIAL) if reading.intent is Intent.SOCIAL else TakeBack(origin, self._sent)
        )

    def _hand_over(self, origin: Origin, reading: Reading) -> HandOver:
        mail, forward = self._mail, self._mail.forwarded
        to, cc = outsiders(mail.to, self._rules), outsiders(mail.cc, self._rules)
        guests, copied = (to, cc) if to else (cc, ())
        attending = named_as_attending(mail.own_words, copied)
        guests, copied = guests + attending, tuple(person for person in copied if person not in attending)
        references = self._references() if guests else ()
        if not (forward and forward.sender and outsiders((forward.sender,), self._rules)):
            return HandOver(
                origin, reading, self._sent, bare_subject(mail.subject), guests, copied, references
            )
        subject, writer = bare_subject(forward.subject), forward.sender
        said = self._read(
            forward.text, self._guest_context(writer, min(forward.sent or self._sent, self._sent), None)
        )
        request = GuestSaid(Origin(writer), said, subject=subject, excerpt=excerpt(forward.text))
        return HandOver(
            origin, reading, self._sent, subject, (writer, *guests), copied, mail.references, request
        )

    def _origin(self, sender: Person) -> Origin:
        """Our Message-IDs cannot be guessed, so citing one shows that the writer has seen our mail."""
        vouched = self._arrival.proof is Proof.PASSED or bool(self._placed.cites)
        # Words that are tied to a meeting by their sender alone may be about another one.
        proven = vouched and (self._arrival.itip is not None or not self._placed.by_sender_alone)
        return Origin(sender, Route(sender, self._references()), proven)

    def _references(self) -> tuple[str, ...]:
        return (*self._mail.references, *filter(None, [self._mail.message_id]))

    def _guest_context(self, writer: Person, sent: datetime, offer: Offer | None) -> Context:
        guest = self._thread.guest_for(writer.address)
        asked = guest.incomplete if guest and guest.incomplete else Reading(Intent.UNCLEAR)
        offer = offer or next(reversed(self._thread.offers), None)
        rows = offer.rows if offer else ()
        if offer and offer.has_stretches:  # we asked for a start within the row that they picked
            rows = tuple(row for row in rows if row.letter in asked.picks[:1]) or rows
        return Context(
            from_owner=False,
            sent=sent,
            owner_zone=self._rules.zone.key,
            known_zone=guest.zone if guest else self._known_zone,
            offered=tuple(ShownRow(row.letter, row.span) for row in rows),
            booked=self._booked,
            stretches=bool(offer and offer.has_stretches),
            zone_candidates=asked.zone_candidates,
            day_candidates=asked.day_candidates,
            owner_name=self._rules.owner.name,
        )

    def _offer_answered(self, sender: Person) -> Offer | None:
        """By its Message-ID; else by the row that the mail quotes first; else only if there is no doubt."""
        offers, guest = self._thread.offers, self._thread.guest_for(sender.address)
        for cited in reversed(self._placed.cites):
            if offer := next((offer for offer in offers if cited in offer.mails), None):
                return offer
        if not offers:
            return None
        if guest:
            writer, text = GuestMail(self._rules, guest, ""), " ".join(self._mail.text.split())
            quoted = [
                (text.find(writer.when(row.span)), offer) for offer in reversed(offers) for row in offer.rows
            ]
            if found := [(place, offer) for place, offer in quoted if place >= 0]:
                return min(found, key=lambda pair: pair[0])[1]
        certain = offers[-1].occasion is Occasion.WHICH_OFFER or len({offer.rows for offer in offers}) == 1
        return offers[-1] if certain else None

    def _question_answered(self) -> str | None:
        notes = [cited for cited in self._placed.cites if cited in self._thread.notes]
        if not notes:
            return question_id_in(self._mail.subject)
        return next((question.id for question in self._thread.questions if notes[-1] in question.notes), None)

    def _noted(self, reason: Ignored) -> Noted:
        return Noted(self._mail.sender.address if self._mail.sender else "nobody", reason)
