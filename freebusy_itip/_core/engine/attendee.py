"""The other side's invitation: REQUEST, CANCEL and DECLINECOUNTER (RFC 5546 3.2.2, 3.2.5, 3.2.8)."""

from collections.abc import Sequence
from dataclasses import replace

from freebusy_itip._core.engine import authority, bookings
from freebusy_itip._core.engine.agreement import REASONS
from freebusy_itip._core.engine.free_time import Obstacle, is_free, obstacle_to, taken_time
from freebusy_itip._core.engine.invitations import send_acceptance
from freebusy_itip._core.engine.offers import MOST_FAILED_ROUNDS, still_offerable
from freebusy_itip._core.engine.post import ask_owner, tell_owner
from freebusy_itip._core.engine.slot_search import find_slots, nearest_slots
from freebusy_itip._core.engine.turn import Turn
from freebusy_itip._core.itip.apply import answered, called_off, declined_occurrences, in_force
from freebusy_itip._core.model.booking import Booking, Partstat
from freebusy_itip._core.model.ignored import Ignored
from freebusy_itip._core.model.questions import Accept, MakeOffer, Reason
from freebusy_itip._core.model.rules import Tier
from freebusy_itip._core.model.spans import Span, hull
from freebusy_itip._core.writing.notes import BLOCK_ELSEWHERE, News, clashes_in, not_mine_to_change


def agreed_part(turn: Turn, invitation: Booking) -> Booking | None:
    return turn.booking if turn.booking and turn.booking.uid == invitation.uid else None


def times_asked(turn: Turn, invitation: Booking) -> list[Span]:
    """What it asks of the owner, less the occurrences that they have already declined."""
    agreed = agreed_part(turn, invitation)
    declined = declined_occurrences(agreed) if agreed else []
    return [span for span in turn.times_of(answered(invitation, Partstat.ACCEPTED)) if span not in declined]


def consider(turn: Turn, invitation: Booking) -> Ignored | None:
    """Answer the organizer's latest word."""
    agreed, times = agreed_part(turn, invitation), times_asked(turn, invitation)
    if not times:
        return _on_nothing_left(turn, invitation, agreed)
    known = set(turn.times_of(agreed))
    new = [span for span in times if span not in known]
    if agreed and not new:
        _update(turn, invitation, agreed, gone=sorted(known - set(times)))
        return None
    turn.thread = replace(turn.thread, open_invitation=invitation.uid)
    if turn.approved:
        accept_for_owner(turn, invitation.uid)
    elif (invitation.is_series or invitation.main.recurrence_id) and (len(new) > 1 or not agreed):
        clashes = _clashes(turn, invitation, new)
        _ask(turn, Reason.SERIES, invitation, new[0], clashes_in(len(new), [turn.when(c) for c in clashes]))
    else:
        _consider_time(turn, invitation, new[0])
    return None


def accept_for_owner(turn: Turn, uid: str) -> None:
    """Even the owner's yes books nothing twice: a series is accepted without the occurrences that clash."""
    invitation = bookings.unanswered_invitation(turn)
    if not invitation or invitation.uid != uid or not (times := times_asked(turn, invitation)):
        return
    turn.thread = replace(turn.thread, introduced=True)
    known = set(turn.times_of(agreed_part(turn, invitation)))
    clashes = _clashes(turn, invitation, [span for span in times if span not in known])
    if not clashes or (invitation.is_series and len(clashes) < len(times)):
        _accept(turn, invitation, but_not=clashes)
    elif invitation.is_series:
        decline(turn, invitation)
    else:
        _counter(turn, invitation, times[0])


def decline(turn: Turn, invitation: Booking) -> None:
    """Of an accepted series, only the occurrences that have changed are declined."""
    agreed, times = agreed_part(turn, invitation), times_asked(turn, invitation)
    known = set(turn.times_of(agreed))
    if agreed and known & set(times):
        _accept(turn, invitation, but_not=[span for span in times if span not in known])
        return
    bookings.decline_invitation(turn, invitation)
    turn.record("Declined the invitation.")
    bookings.close(turn)
    if agreed:
        turn.thread = replace(turn.thread, booking=called_off(agreed))


def allow_sender(turn: Turn, uid: str, sender: str) -> None:
    if (known := turn.thread.invitation(uid)) and sender not in known.senders:
        record_invitation(turn, replace(known, senders=(*known.senders, sender)))


def record_invitation(turn: Turn, invitation: Booking) -> None:
    others = (known for known in turn.thread.invitations if known.uid != invitation.uid)
    turn.thread = replace(turn.thread, invitations=(*others, invitation))


def on_counter_declined(turn: Turn, invitation: Booking) -> Ignored | None:
    expected = turn.thread.expected
    if not expected or not expected.countered:
        return Ignored.NO_COUNTER_SENT
    holds = tuple(hold for hold in turn.thread.holds if hold.span != expected.span)
    turn.thread = replace(
        turn.thread, holds=holds, expected=None, withdrawn=(*turn.thread.withdrawn, expected.span)
    )
    turn.record(f"{invitation.organizer.address} declined {turn.when(expected.span)}; released its hold.")
    ask_owner(turn, Reason.COUNTER_DECLINED, MakeOffer(), when=expected.span)
    return None


def _consider_time(turn: Turn, invitation: Booking, span: Span) -> None:
    expected = turn.thread.expected
    obstacle = obstacle_to(turn, span, without=_with_copy(turn, invitation))
    if turn.booking and turn.booked != span:
        allowed = authority.may_move(turn)
    else:
        allowed = turn.booked == span or authority.may(turn, Tier.BOOK)
    if obstacle is Obstacle.TAKEN:
        may_counter = allowed if turn.booking else authority.may(turn, Tier.OFFER)
        if may_counter and not invitation.is_series and turn.search.failed_rounds < MOST_FAILED_ROUNDS:
            _counter(turn, invitation, span)
        else:
            _ask(turn, Reason.INVITATION_CLASHES, invitation, span)
    elif (expected and expected.approved and expected.span == span) or turn.booked == span:
        _accept(turn, invitation)
    elif obstacle:
        _ask(turn, REASONS[obstacle], invitation, span)
    elif (
        allowed and authority.may_last(turn, span.length) and invitation.main.attendee(invitation.our_address)
    ):
        _accept(turn, invitation)
    else:
        _ask(turn, Reason.INVITATION, invitation, span)


def _accept(turn: Turn, invitation: Booking, but_not: Sequence[Span] = ()) -> None:
    previous, agreed = turn.booking, agreed_part(turn, invitation)
    if previous and not agreed:
        bookings.withdraw(turn, previous, "superseded")
    elsewhere = agreed.elsewhere if agreed else turn.facts.busy.copy_of(invitation.uid)
    declined = [*(declined_occurrences(agreed) if agreed else []), *but_not]
    before = turn.times_of(previous)
    booking = replace(answered(invitation, Partstat.ACCEPTED, declined), elsewhere=elsewhere)
    bookings.settle(turn, booking)
    after = turn.times_of(booking)
    first = next((span for span in after if span not in before), after[0])
    turn.record(f"Accepted the invitation for {turn.when(first)}.")
    send_acceptance(turn, booking, first, but_not)
    if was := next((span for span in before if span not in after), None):
        tell_owner(turn, News.MOVED, not_mine_to_change(booking), when=first, booked=was)
    elif after != before:
        tell_owner(turn, News.ACCEPTED, BLOCK_ELSEWHERE, when=first)


def _update(turn: Turn, invitation: Booking, agreed: Booking, gone: Sequence[Span]) -> None:
    """The organizer asks for no time that the owner has not agreed to."""
    booking = answered(invitation, Partstat.ACCEPTED, declined_occurrences(agreed))
    if turn.thread.open_invitation == invitation.uid:
        bookings.close(turn)
    turn.thread = replace(turn.thread, booking=replace(booking, elsewhere=agreed.elsewhere))
    turn.record("Took the organizer's update.")
    if gone:
        tell_owner(turn, News.OCCURRENCE_CANCELLED, not_mine_to_change(agreed), booked=gone[0])
    elif booking.main.version.sequence > agreed.main.version.sequence:  # which resets every answer
        send_acceptance(turn, booking, turn.times_of(booking)[0], ())


def _on_nothing_left(turn: Turn, invitation: Booking, agreed: Booking | None) -> Ignored | None:
    if agreed:
        first = next(iter(turn.times_of(agreed)), agreed.span)
        bookings.close(turn)
        turn.thread = replace(turn.thread, booking=called_off(agreed))
        turn.record("The organizer cancelled the meeting.")
        tell_owner(
            turn, News.CANCELLED, "The organizer cancelled it.", not_mine_to_change(agreed), booked=first
        )
    elif turn.thread.open_invitation == invitation.uid:
        bookings.close(turn)
        turn.record("The organizer withdrew the invitation.")
        tell_owner(turn, News.INVITATION_WITHDRAWN)
    elif invitation.stands:
        return Ignored.ALREADY_OVER
    else:
        turn.record("Remembered a CANCEL, in case its REQUEST is still to come.")
    return None


def _counter(turn: Turn, invitation: Booking, taken: Span) -> None:
    if authority.may_last(turn, taken.length):
        turn.thread = replace(turn.thread, length=taken.length)
    turn.set_search(replace(turn.search, failed_rounds=turn.search.failed_rounds + 1))
    held = [hold.span for hold in turn.thread.holds if hold.span.length == turn.length]
    slots = (still_offerable(turn, held) if held else []) or find_slots(turn, stretches=False).slots
    if slots:
        nearest = min(slots, key=lambda slot: abs(slot.start - taken.start))
        approved = authority.may_move(turn) if turn.booking else authority.may(turn, Tier.BOOK)
        bookings.propose(turn, invitation, nearest, "countered", approved=approved)
    else:
        ask_owner(turn, Reason.NOTHING_FITS, MakeOffer(slots=tuple(nearest_slots(turn))))


def _clashes(turn: Turn, invitation: Booking, spans: Sequence[Span]) -> list[Span]:
    without = _with_copy(turn, invitation)
    if spans:
        taken_time(turn, hull(spans), without=without)  # one request for all of them
    return [span for span in spans if not is_free(turn, span, without=without)]


def _with_copy(turn: Turn, invitation: Booking) -> list[str]:
    """A copy that a server filed by itself is no clash."""
    ours = agreed_part(turn, invitation)
    return [invitation.uid] if not ours and turn.facts.busy.copy_of(invitation.uid) else []


def _ask(turn: Turn, reason: Reason, invitation: Booking, span: Span, *more: str) -> None:
    replaces = f"It would replace your meeting on {turn.when(turn.booked)}." if turn.booked else ""
    newest = max(instance.version for instance in in_force(invitation).instances)
    ask_owner(
        turn,
        reason,
        Accept(invitation.uid, newest),
        *more,
        "" if invitation.is_series else replaces,
        when=span,
    )
