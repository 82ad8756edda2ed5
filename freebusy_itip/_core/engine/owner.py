"""The owner's own word: bringing the assistant in, taking a thread back, wishing, moving and cancelling."""

from dataclasses import replace
from datetime import timedelta
from zoneinfo import ZoneInfo

from freebusy_itip._core.engine import bookings, guests
from freebusy_itip._core.engine.free_time import is_free
from freebusy_itip._core.engine.holds import release_holds
from freebusy_itip._core.engine.offers import offer
from freebusy_itip._core.engine.post import ask_owner, drop_decision, tell_owner
from freebusy_itip._core.engine.speakers import add_copied, add_guests
from freebusy_itip._core.engine.turn import Turn
from freebusy_itip._core.engine.wall_times import place
from freebusy_itip._core.model.booking import Booking
from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.model.inputs import HandOver, OwnerCancels, OwnerMoves, TakeBack
from freebusy_itip._core.model.questions import MakeOffer, Reason
from freebusy_itip._core.model.reading import Doubt, Intent, Reading
from freebusy_itip._core.model.spans import Span
from freebusy_itip._core.model.thread import Occasion, Search
from freebusy_itip._core.writing.notes import News


def on_hand_over(turn: Turn, hand_over: HandOver) -> None:
    thread, reading = turn.thread, hand_over.reading
    was_active = thread.introduced and not thread.paused
    turn.thread = replace(thread, introduced=True, paused=False, subject=thread.subject or hand_over.subject)
    newcomers = _bring_in(turn, hand_over)
    if not turn.thread.guests:
        tell_owner(turn, News.NO_GUEST)
        return
    turn.record("The owner brought the assistant in.")
    if _is_unclear_wish(turn, reading):
        ask_owner(turn, Reason.UNCLEAR_WISH, MakeOffer())
    elif agreed := _agreed_time(turn, reading):
        take_for_owner(turn, agreed)
    elif note_wishes(turn, reading) and (turn.booking or not turn.thread.open_request):
        look_for_times(turn)
    elif turn.booking and not turn.thread.open_request:
        bookings.change_details(turn, turn.booking)
    elif turn.thread.open_request or not was_active or newcomers or _asks_for_more(turn, reading):
        _answer_open_request(turn)


def on_take_back(turn: Turn, _: TakeBack) -> None:
    release_holds(turn)
    drop_decision(turn)
    turn.thread = replace(turn.thread, paused=True, search=None, expected=None)
    turn.record("The owner took the thread back; released the holds.")


def on_move(turn: Turn, order: OwnerMoves) -> None:
    booking = _booking_to("move", turn)
    if booking.is_series or not booking.span:
        raise BadInput("This is a series, which only its organizer can move. Ask them to send an update.")
    turn.thread = replace(turn.thread, paused=False)
    if order.start is None:
        look_for_times(turn)
        return
    span = Span.of(order.start, booking.span.length)
    if span == booking.span:
        raise BadInput(f"The meeting is already at {turn.when(span)}. Give another time.")
    if not is_free(turn, span):
        raise BadInput(
            f"{turn.when(span)} is past or not free, so nothing was moved. Give another time, or none."
        )
    bookings.take(turn, span, owners_idea=True)


def on_cancel(turn: Turn, _: OwnerCancels) -> None:
    bookings.cancel(turn, _booking_to("cancel", turn), "You asked for it.")


def note_wishes(turn: Turn, reading: Reading) -> bool:
    """True if they change which times will do."""
    before = turn.thread.wishes
    wishes = replace(before, place=reading.place or before.place, title=reading.title or before.title)
    untimed = wishes
    if reading.minutes and timedelta(minutes=reading.minutes) != turn.length:
        wishes = replace(wishes, minutes=reading.minutes)
        turn.thread = replace(turn.thread, length=timedelta(minutes=reading.minutes))
    if spans := tuple(place(reading.times, _zone_of(turn, reading), turn.length)):
        wishes = replace(wishes, spans=spans, days=())
    elif reading.days:
        wishes = replace(wishes, spans=(), days=reading.days)
    not_days = tuple(
        day for day in dict.fromkeys(wishes.not_days + reading.not_days) if day not in reading.days
    )
    wishes = replace(wishes, not_days=not_days, day_parts=reading.day_parts or wishes.day_parts)
    turn.thread = replace(turn.thread, wishes=wishes)
    return wishes != untimed


def look_for_times(turn: Turn) -> None:
    """A fresh search, on the owner's word."""
    occasion = Occasion.OWNER_MOVES if turn.booking else Occasion.FIRST
    turn.thread = replace(
        turn.thread, introduced=True, open_request=None, search=Search(may_move=bool(turn.booking))
    )
    offer(turn, occasion)


def take_for_owner(turn: Turn, span: Span) -> None:
    if span == turn.booked:
        return
    if is_free(turn, span):
        turn.thread = replace(turn.thread, they_invite=False)
        bookings.take(turn, span, owners_idea=True)
    else:
        ask_owner(turn, Reason.OWNERS_TIME_TAKEN, MakeOffer(), when=span)


def _bring_in(turn: Turn, hand_over: HandOver) -> bool:
    """True if there are new guests. Once a time is booked, the owner's reply to all invites nobody new."""
    known = len(turn.thread.guests)
    copied = {person.address for person in turn.thread.copied}
    if not turn.booking:
        add_guests(
            turn,
            [person for person in hand_over.guests if person.address not in copied],
            hand_over.references,
        )
    for newcomer in turn.thread.guests[known:] if hand_over.references and not hand_over.request else ():
        turn.set_guest(replace(newcomer, language=hand_over.reading.language or newcomer.language))
    add_copied(turn, hand_over.copied)
    for guest in turn.thread.guests if hand_over.references else ():
        turn.set_guest(replace(guest, route=replace(guest.route, references=hand_over.references)))
    if (request := hand_over.request) and (sender := turn.thread.guest_for(request.origin.who.address)):
        guests.remember(turn, sender, request)
        if request.reading.intent in guests.WANTS_A_TIME:
            turn.thread = replace(turn.thread, open_request=request)
    return len(turn.thread.guests) > known


def _is_unclear_wish(turn: Turn, reading: Reading) -> bool:
    if reading.intent is Intent.UNCLEAR:
        return reading.doubt is not Doubt.NOTHING_KNOWN
    wishes = (reading.times, reading.days, reading.day_parts, reading.minutes, reading.place, reading.title)
    about_the_booking = bool(turn.booking) and reading.intent is Intent.ABOUT_BOOKING and not any(wishes)
    return about_the_booking or bool(reading.zone_candidates and reading.times)


def _agreed_time(turn: Turn, reading: Reading) -> Span | None:
    if len(reading.times) != 1 or reading.times[0].end or not reading.agreed:
        return None
    note_wishes(turn, replace(reading, times=(), days=()))
    return next(iter(place(reading.times, _zone_of(turn, reading), turn.length)), None)


def _asks_for_more(turn: Turn, reading: Reading) -> bool:
    """A reply to all keeps the assistant on Cc, and must not set off a second offer."""
    return reading.intent is Intent.TAKE and not turn.thread.holds


def _answer_open_request(turn: Turn) -> None:
    if request := turn.thread.open_request:
        drop_decision(turn)
        turn.thread = replace(turn.thread, open_request=None, search=Search(may_move=bool(turn.booking)))
        turn.then(request)
    else:
        look_for_times(turn)


def _booking_to(verb: str, turn: Turn) -> Booking:
    if not turn.booking:
        raise BadInput(
            f"Thread {turn.thread.id} has no coming meeting to {verb}. `freebusy bookings` lists them."
        )
    return turn.booking


def _zone_of(turn: Turn, reading: Reading) -> ZoneInfo:
    return ZoneInfo(reading.zone) if reading.zone else turn.rules.zone
