"""Whether an agent's order needs a person's yes, and the one line to which they would say it."""

from typing import assert_never

from freebusy_itip._core.engine import authority, bookings, orders
from freebusy_itip._core.engine.free_time import allowed_time, obstacle_to, reach
from freebusy_itip._core.engine.owners_wishes import note_wishes
from freebusy_itip._core.engine.turn import Turn
from freebusy_itip._core.model.booking import Side
from freebusy_itip._core.model.orders import (
    AnswerInvitation,
    BookTime,
    CancelMeeting,
    Choice,
    MoveMeeting,
    OfferTimes,
    Order,
    RecordAnswer,
    Resume,
)
from freebusy_itip._core.model.rules import Tier
from freebusy_itip._core.model.spans import Span, subtract
from freebusy_itip._core.writing.notes import effect_of, excerpt
from freebusy_itip._core.writing.times import duration_text


def preview(turn: Turn, order: Order) -> str:
    """From a rehearsal, so it names those who really get mail. Raises BadInput if it cannot be done."""
    after = _rehearsal(turn, approved=True)
    orders.carry_out(after, order)
    written_to = [to for mail in after.mails for to in mail.recipients if not turn.rules.is_ours(to)]
    if not written_to and not isinstance(order, RecordAnswer):  # they hear by a peer, or after a question
        written_to = [guest.address for guest in after.thread.attending]
    told = dict.fromkeys(written_to)
    return " ".join(f"{_act(turn, after, order)} Goes to: {', '.join(told) or 'nobody'}.".split())


def may_go_alone(turn: Turn, order: Order) -> bool:
    """An agent's wishes are not the owner's, so they open no hour, day or length that the group does not."""
    if not isinstance(order, OfferTimes | BookTime):
        return False
    turn = _rehearsal(turn, approved=False)
    orders.take_up(turn, order.meeting)
    length = orders.length_of(turn, order.meeting)
    needed = Tier.BOOK if isinstance(order, BookTime) else Tier.OFFER
    if not (authority.may_with_each(turn, needed) and authority.may_last(turn, length)):
        return False
    usual = allowed_time(turn, reach(turn))
    note_wishes(turn, orders.wishes_of(order))
    if isinstance(order, BookTime):
        return obstacle_to(turn, Span.of(order.start, length)) is None
    return not subtract(allowed_time(turn, reach(turn)), usual)


def _rehearsal(turn: Turn, *, approved: bool) -> Turn:
    rehearsal = Turn(turn.thread, turn.facts)
    rehearsal.approved = approved
    return rehearsal


def _act(before: Turn, after: Turn, order: Order) -> str:
    match order:
        case OfferTimes():
            return f"Offer {_times(after)} for {_event(after)}{_place(after)}."
        case BookTime():
            return f"Book {_event(after)} for {_time(after)}{_place(after)}."
        case Resume():
            return _resuming(before, after, order)
        case MoveMeeting(start=None):
            return f"Offer {_times(after)} to move {_event(before)} from {_time(before)}."
        case MoveMeeting():
            verb, span = ("Propose to move", e.span) if (e := after.thread.expected) else ("Move", None)
            return f"{verb} {_event(before)} from {_time(before)} to {_time(after, span)}."
        case CancelMeeting():
            is_theirs = before.booking and before.booking.we_are is Side.ATTENDEE
            return f"{'Decline' if is_theirs else 'Cancel'} {_event(before)} on {_time(before)}."
        case AnswerInvitation():
            asked = bookings.unanswered_invitation(before) or before.booking
            assert asked
            verb, series = "Accept" if order.accept else "Decline", ", and its repeats" * asked.is_series
            return f"{verb} “{excerpt(asked.main.title)}” on {_time(before, asked.span)}{series}."
        case RecordAnswer():
            plan = f"{_event(before)} on {_time(before)}"
            return f"Put {excerpt(order.friend)} down as a {order.answer} for {plan}."
        case _:
            assert_never(order)


def _resuming(before: Turn, after: Turn, order: Resume) -> str:
    if not (question := orders.question_to_resume(before)):
        return f"Take {_event(before)} up again, and offer {_times(after)}."
    if order.choice is Choice.OFFER:
        length = duration_text(orders.length_of(before, order))
        return f"{excerpt(question.text)} Answer: offer times of {length}."
    effect = effect_of(question, before.booking, before.rules.zone, approved=order.choice is Choice.APPROVE)
    return f"{excerpt(question.text)} Answer: {effect}."


def _event(turn: Turn) -> str:
    thread = turn.thread
    title = thread.plan.title if thread.plan else turn.booking.main.title if turn.booking else None
    title = title or thread.wishes.title or thread.subject
    series = "every date of " if turn.booking and turn.booking.is_series else ""
    return f"{series}“{excerpt(title)}”" if title else "a meeting"


def _time(turn: Turn, span: Span | None = None) -> str:
    span = span or turn.booked or (turn.thread.plan.span if turn.thread.plan else None)
    assert span
    return turn.when(span)


def _times(turn: Turn) -> str:
    """Not the rows themselves, which may change within the hour without changing what was meant."""
    wishes = turn.thread.wishes
    days = ", ".join(f"{day:%a} {day.day} {day:%b}" for day in wishes.days)
    parts = " or ".join(wishes.day_parts)
    return f"times of {duration_text(turn.length)}{days and f' on {days}'}{parts and f' in the {parts}'}"


def _place(turn: Turn) -> str:
    return f", at “{turn.thread.wishes.place}”" if turn.thread.wishes.place else ""
