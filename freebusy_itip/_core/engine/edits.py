"""The owner's calendar app as a control: what a drag or a deletion there means."""

from dataclasses import replace

from freebusy_itip._core.engine import bookings
from freebusy_itip._core.engine.offers import offer_if_allowed
from freebusy_itip._core.engine.post import ask_owner, drop_questions, tell_owner
from freebusy_itip._core.engine.turn import Turn
from freebusy_itip._core.itip.apply import at_time, with_main
from freebusy_itip._core.model.booking import Booking, Elsewhere, Side
from freebusy_itip._core.model.inputs import EventChanged, EventDeleted
from freebusy_itip._core.model.questions import Book, Cancel, Question, Reason
from freebusy_itip._core.model.spans import Span
from freebusy_itip._core.model.thread import Hold, Occasion
from freebusy_itip._core.writing.notes import News


def on_changed(turn: Turn, change: EventChanged) -> None:
    if hold := _hold(turn, change.uid):
        _withdraw_row(turn, hold, "moved")
    elif (booking := turn.booking) and booking.uid == change.uid:
        last_seen = booking.elsewhere.span if booking.elsewhere else booking.span
        elsewhere = Elsewhere(change.calendar, change.span) if change.calendar else None
        if (booking.elsewhere and booking.elsewhere.calendar) != change.calendar:
            turn.record(f"The event is now on {change.calendar or 'the write calendar'}; nobody is told.")
        booking = replace(booking, elsewhere=elsewhere)
        turn.thread = replace(turn.thread, booking=booking)
        turn.on_calendar = replace(turn.on_calendar, booking=booking)
        drop_questions(
            turn, [question for question in turn.thread.questions if question.reason is Reason.VANISHED]
        )
        # A server that files invitations also applies the organizer's updates, which are no drag.
        is_owners = not (elsewhere and booking.we_are is Side.ATTENDEE) and not booking.is_series
        if is_owners and change.span not in (last_seen, booking.span):
            _on_drag(turn, booking, change.span)


def on_deleted(turn: Turn, deletion: EventDeleted) -> None:
    if hold := _hold(turn, deletion.uid):
        _withdraw_row(turn, hold, "deleted")
    elif (booking := turn.booking) and booking.uid == deletion.uid:
        if deletion.with_others:
            ask_owner(turn, Reason.VANISHED, Cancel())
        else:
            turn.record("The owner deleted the event.")
            bookings.cancel(turn, replace(booking, elsewhere=None), "You deleted it, so I have told them.")


def note_absence(turn: Turn, question: Question) -> None:
    """If the event had vanished, a booking that still stands after this turn is written again."""
    if question.reason is Reason.VANISHED and turn.booking:
        turn.on_calendar = replace(turn.on_calendar, booking=None)
        turn.thread = replace(turn.thread, booking=replace(turn.booking, elsewhere=None))


def _on_drag(turn: Turn, booking: Booking, span: Span) -> None:
    turn.record(f"The owner dragged the event to {turn.when(span)}.")
    turn.on_calendar = replace(turn.on_calendar, booking=with_main(booking, at_time(booking.main, span)))
    if booking.we_are is Side.ORGANIZER:
        bookings.move(turn, booking, span, tell=False)
    elif span.start > turn.now and not any(span.overlaps(other.span) for other in turn.facts.commitments):
        bookings.propose(turn, booking, span, "proposed", approved=True)
        tell_owner(turn, News.PROPOSED, when=span, booked=booking.span)
    else:
        tell_owner(turn, News.NOT_PROPOSED, when=span, booked=booking.span)


def _withdraw_row(turn: Turn, hold: Hold, how: str) -> None:
    thread = turn.thread
    turn.thread = replace(
        thread,
        holds=tuple(other for other in thread.holds if other != hold),
        withdrawn=(*thread.withdrawn, hold.span),
        expected=None if thread.expected and thread.expected.span == hold.span else thread.expected,
    )
    turn.record(f"The owner {how} the hold for {turn.when(hold.span)}; that row is withdrawn.")
    # The guest who chose it is still owed an answer.
    if waiting := [question for question in thread.questions if question.action == Book(hold.span)]:
        drop_questions(turn, waiting)
        offer_if_allowed(turn, Occasion.SLOT_GONE)


def _hold(turn: Turn, uid: str) -> Hold | None:
    return next((hold for hold in turn.thread.holds if hold.uid == uid), None)
