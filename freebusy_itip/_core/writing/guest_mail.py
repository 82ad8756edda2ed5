"""Mail to a guest, in the Glance format: one lead line, rows, one ask, and the AI notice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.resources import files
from urllib.parse import quote, urlencode
from zoneinfo import ZoneInfo

import jinja2

from freebusy_itip._core.model.people import Person
from freebusy_itip._core.model.rules import Rules, Tone
from freebusy_itip._core.model.spans import Span
from freebusy_itip._core.model.thread import Guest, Occasion, Offer, Row
from freebusy_itip._core.writing import names, times
from freebusy_itip._core.writing.phrasebook import load_phrases, phrasebook
from freebusy_itip._core.writing.rows import unlike_rows

SIGNATURE_MARK = "-- \n"
_INVITATIONS = {"invitation_subject", "update_subject"}


@dataclass(frozen=True, slots=True)
class Letter:
    subject: str
    text: str
    html: str
    # The same letter with a link to the guest page, if that would be of use in it.
    linked: Callable[[str], "Letter"] | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class _ShownRow:
    letter: str
    day: str
    clock: str
    reply: str
    start: int  # in seconds since 1970: unlike a letter, it means the same in every offer


class GuestMail:
    """Writes to one guest: in their language, and in the zone they stated or else the owner's."""

    def __init__(self, rules: Rules, guest: Guest, subject: str, reader: Person | None = None) -> None:
        self._rules, self._guest, self._reader = rules, guest, reader or guest.route.to
        self.book = phrasebook(guest.language, rules.tone)
        self.zone = ZoneInfo(guest.zone) if guest.zone else rules.zone
        self._name_of = names.full_name if rules.tone is Tone.FORMAL else names.first_name
        self._topic = subject or self.say("subject")
        self._subject = f"Re: {subject}" if subject and guest.route.is_reply else self._topic

    def say(self, key: str, **values: object) -> str:
        owner = self._rules.owner
        return self.book.say(
            key, owner=self._name_of(owner) or owner.name, owner_in_full=owner.name, **values
        )

    def when(self, span: Span) -> str:
        return times.span_text(span, self.zone, self.book)

    def plain(self, lead: str) -> Letter:
        return self._letter(self._subject, lead)

    def letter(
        self, subject: str, lead: str, *, details: Sequence[str] = (), ask: str = "", link: str = ""
    ) -> Letter:
        """The caller answers for who else reads a `link`."""
        return self._letter(subject, lead, (), details, ask, "offer" if link else "", link)

    def offer(
        self,
        offer: Offer,
        message_id: str,
        *,
        several: bool,
        widened: bool,
        ask_zone: bool,
        booked: Span | None,
    ) -> Letter:
        is_unasked = offer.occasion is Occasion.FIRST and not self._guest.route.is_reply
        occasion = "unasked" if is_unasked else offer.occasion  # no mail before it says who writes, or why
        lead = [self.say(f"lead_{occasion}", minutes=int(offer.length.total_seconds() // 60))]
        if self._guest.zone:
            lead.append(self.say("in_guests_zone"))
        else:
            lead.append(self.say("in_owners_zone", zone=self._zone_name(offer.rows[0].span)))
        if widened:
            lead.append(self.say("widened"))
        key = "ask_yes" if len(offer.rows) == 1 else "ask_letters" if several else "ask_letter"
        key = "ask_start" if offer.has_stretches else key
        ask = [self.say(f"{key}_and_zone" if ask_zone else key)]
        if booked:
            ask.append(self.say("still_booked", when=self.when(booked)))
        rows = [self._shown(row, offer, message_id) for row in offer.rows]
        return self._letter(self._subject, " ".join(lead), rows=rows, ask=" ".join(ask), page="offer")

    def about(
        self,
        span: Span,
        lead: str,
        *,
        subject: str | None = None,
        title: str = "",
        place: str = "",
        ask: str = "",
    ) -> Letter:
        """A mail about one meeting. It says everything in words, since not every app shows an invitation."""
        details = [self.say("when", when=self.when(span))]
        if place:
            details.append(self.say("where", place=place))
        if not self._guest.zone:
            lead += " " + self.say("in_owners_zone", zone=self._zone_name(span))
        heading = (
            self.say(subject, title=title or self._topic, when=self.when(span)) if subject else self._subject
        )
        page = "booking" if subject in _INVITATIONS else ""
        return self._letter(heading, lead, details=details, ask=ask, page=page)

    def _zone_name(self, span: Span) -> str:
        return times.zone_name(self.zone, span.start, self.book)

    def _shown(self, row: Row, offer: Offer, message_id: str) -> _ShownRow:
        key = "tap_reply_start" if row.span.length > offer.length else "tap_reply"
        body = self.say(key, letter=row.letter, when=self.when(row.span))
        query = urlencode(
            {"subject": self._subject, "in-reply-to": message_id, "body": body}, quote_via=quote
        )
        return _ShownRow(
            row.letter,
            times.day_text(row.span.start.astimezone(self.zone).date(), self.book),
            times.clock_text(row.span, self.zone, self.book),
            f"mailto:{quote(self._rules.assistant.address, safe='@')}?{query}",
            int(row.span.start.timestamp()),
        )

    def _letter(
        self,
        subject: str,
        lead: str,
        rows: Sequence[_ShownRow] = (),
        details: Sequence[str] = (),
        ask: str = "",
        page: str = "",
        link: str = "",
    ) -> Letter:
        """`page` names the words that would go with a link."""
        words = load_phrases("links")[self.book.language.value] if link else {}
        is_the_guest = self._reader.address == self._guest.address
        name = self._name_of(self._reader) or (self._name_of(self._guest.person) if is_the_guest else "")
        greeting = self.say("greeting", name=name) if name else self.say("greeting_without_name")
        signature = [*self._rules.signature.splitlines(), self.say("ai_notice")]
        paragraphs = [
            greeting,
            unlike_rows(lead),
            "\n".join(f"{row.letter}. {row.day}, {row.clock}" for row in rows),
            "\n".join(details),
            ask,
            words[page].format(link=link) if link else "",
            SIGNATURE_MARK + unlike_rows("\n".join(signature)),
        ]
        html = _template().render(
            language=self.book.language.value,
            greeting=greeting,
            lead=lead,
            rows=rows,
            details=details,
            ask=ask,
            signature=signature,
            link=link,
            link_label=words.get(f"{page}_label"),
            private=words.get("private"),
        )
        linked = partial(self._letter, subject, lead, rows, details, ask, page) if page else None
        return Letter(subject, "\n\n".join(filter(None, paragraphs)) + "\n", html, linked)


@cache
def _template() -> jinja2.Template:
    source = (files(__package__) / "mail.html").read_text(encoding="utf-8")
    pages = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    return pages.from_string(source)
