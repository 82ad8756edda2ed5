"""Offering times: hold first, then write."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from freebusy_itip._core.engine import authority
from freebusy_itip._core.engine.free_time import is_free, taken_time
from freebusy_itip._core.engine.holds import hold_only, release_holds
from freebusy_itip._core.engine.invitations import counter_refusal_for, refuse_counter
from freebusy_itip._core.engine.post import ask_owner, drop_decision, send, writer_for
from freebusy_itip._core.engine.slot_search import find_slots, nearest_slots, suits
from freebusy_itip._core.engine.turn import Turn
from freebusy_itip._core.model.questions import MakeOffer, Reason
from freebusy_itip._core.model.spans import Span, hull
from freebusy_itip._core.model.thread import Guest, Occasion, Offer, Row
from freebusy_itip._core.writing.notes import NO_PROOF

MOST_FAILED_ROUNDS = 2
PATIENCE_WITH_HOLDS = timedelta(days=1)


def offer_if_allowed(turn: Turn, occasion: Occasion, *said: str) -> None:
    """`said` is shown to the owner, if it is theirs to decide."""
    if turn.booking and not (turn.search.may_move or authority.may_move(turn)):
        ask_owner(
            turn, Reason.RESCHEDULING, MakeOffer(), *said, "" if turn.proven else NO_PROOF, who=turn.speaker
        )
    elif not authority.may_offer(turn):
        ask_owner(turn, Reason.TRIAL, MakeOffer(), *said)
    elif turn.search.failed_rounds >= MOST_FAILED_ROUNDS and not turn.approved:
        release_holds(turn)
        ask_owner(turn, Reason.TWO_ROUNDS, MakeOffer(), *said)
    else:
        offer(turn, occasion)


def count_failed_round(turn: Turn) -> None:
    """Once for each offer, however many mails or guests turn it down."""
    search = turn.thread.search
    if search and turn.thread.offers and search.failed_offer != turn.thread.offers[-1].id:
        turn.set_search(
            replace(search, failed_rounds=search.failed_rounds + 1, failed_offer=turn.thread.offers[-1].id)
        )


def offer(turn: Turn, occasion: Occasion) -> None:
    found = find_slots(turn)
    if found.slots:
        regret = not found.as_wished and occasion in {Occasion.FIRST, Occasion.AGAIN, Occasion.MOVE}
        offer_slots(turn, found.slots, Occasion.CANNOT_DO if regret else occasion)
        return
    release_holds(turn)
    refuse_counter(turn)
    if any(c.is_hold for c in turn.facts.commitments) and find_slots(turn, around_holds=False).slots:
        _wait_for_holds(turn)
    else:
        turn.set_search(replace(turn.search, stalled_since=None))
        ask_owner(turn, Reason.NOTHING_FITS, MakeOffer(slots=tuple(nearest_slots(turn))))


def offer_again(turn: Turn, occasion: Occasion, readers: Sequence[Guest] = ()) -> None:
    """The rows of the last offer, if they all still stand; otherwise new ones."""
    last = turn.thread.offers[-1] if turn.thread.offers else None
    slots = [row.span for row in last.rows] if last and last.length == turn.length else []
    if slots and still_offerable(turn, slots) == slots:
        offer_slots(turn, slots, occasion, readers)
    else:
        offer(turn, Occasion.FOLLOW_UP if occasion is Occasion.FOLLOW_UP else Occasion.FIRST)


def still_offerable(turn: Turn, slots: Sequence[Span]) -> list[Span]:
    taken_time(turn, hull(slots))  # one request for all of them
    unwanted = [*turn.thread.withdrawn, *(span for guest in turn.thread.attending for span in guest.refused)]
    return [
        slot
        for slot in slots
        if slot.start >= turn.now + turn.rules.notice and slot not in unwanted and is_free(turn, slot)
    ]


def offer_slots(turn: Turn, slots: Sequence[Span], occasion: Occasion, readers: Sequence[Guest] = ()) -> None:
    rows = tuple(Row(letter, slot) for letter, slot in zip("ABC", slots, strict=False))
    readers = readers or turn.thread.attending
    made = Offer(
        turn.new_id(), rows, turn.length, turn.now, occasion, tuple(guest.address for guest in readers)
    )
    hold_only(turn, slots)
    drop_decision(turn)
    turn.set_search(replace(turn.search, stalled_since=None))
    made = replace(
        made, mails=tuple(_send_offer(turn, guest, made) for guest in readers or turn.thread.attending)
    )
    turn.thread = replace(turn.thread, offers=(*turn.thread.offers, made), expected=None)
    turn.record("Offered and held " + "; ".join(f"{row.letter}: {turn.when(row.span)}" for row in rows) + ".")


def _send_offer(turn: Turn, guest: Guest, made: Offer) -> str:
    message_id = turn.new_message_id()
    widened = not guest.wishes.day_parts and not all(suits(turn, guest, row.span) for row in made.rows)
    several = len(turn.thread.attending) > 1
    # An offer that was made in this turn, or dropped in it, has asked nobody anything.
    seen = [offer for offer in turn.on_calendar.offers if offer in turn.thread.offers]
    ask_zone = not guest.zone and not any(guest.address in offer.readers for offer in seen)
    letter = writer_for(turn, guest).offer(
        made, message_id, several=several, widened=widened, ask_zone=ask_zone, booked=turn.booked
    )
    if guest.has_assistant and turn.thread.open_counter == guest.address:
        refuse_counter(turn)  # it must reach the attendee's own calendar, and the offer goes to someone else
    return send(turn, guest, letter, calendar=counter_refusal_for(turn, guest), message_id=message_id)


def _wait_for_holds(turn: Turn) -> None:
    since = turn.search.stalled_since
    if since is None:
        turn.set_search(replace(turn.search, stalled_since=turn.now))
        turn.record("Every slot that fits is held for someone else; waiting for one to lapse.")
    elif turn.now >= since + PATIENCE_WITH_HOLDS and not any(
        question.reason is Reason.ALL_HELD for question in turn.thread.questions
    ):
        ask_owner(turn, Reason.ALL_HELD, MakeOffer(slots=tuple(nearest_slots(turn))))
