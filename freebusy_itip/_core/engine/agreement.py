"""A guest has named a time: book it, ask the owner, or offer others."""

from collections.abc import Sequence
from dataclasses import replace

from freebusy_itip._core.engine import authority, bookings
from freebusy_itip._core.engine.free_time import Obstacle, obstacle_to, taken_time
from freebusy_itip._core.engine.holds import hold_only
from freebusy_itip._core.engine.offers import count_failed_round, offer_if_allowed, offer_slots
from freebusy_itip._core.engine.post import QUESTION_LASTS, ask_owner
from freebusy_itip._core.engine.turn import Turn
from freebusy_itip._core.model.questions import Book, Dismiss, Reason
from freebusy_itip._core.model.rules import Tier
from freebusy_itip._core.model.spans import Span, hull
from freebusy_itip._core.model.thread import Guest, Occasion
from freebusy_itip._core.writing.notes import NO_PROOF

REASONS = {Obstacle.OUTSIDE_HOURS: Reason.OUTSIDE_HOURS, Obstacle.SHORT_NOTICE: Reason.SHORT_NOTICE}


def on_times(turn: Turn, guest: Guest, spans: Sequence[Span], *, picked: bool, said: str = "") -> None:
    """`spans` are in the guest's order of preference. The first that fits is taken."""
    if turn.booked in spans:
        _on_booked_time(turn, guest, said)
        return
    if picked and len(turn.thread.attending) > 1 and turn.thread.search:
        spans = _agreed_by_all(turn, guest, spans)
    if not spans:
        return
    obstacles = _obstacles(turn, spans)
    if fitting := next((span for span in obstacles if obstacles[span] is None), None):
        _on_fit(turn, guest, fitting, picked, said)
    elif free := next(((span, REASONS[why]) for span, why in obstacles.items() if why in REASONS), None):
        ask_owner(turn, free[1], Book(free[0]), said, who=guest.person, when=free[0])
    else:
        if not picked:
            count_failed_round(turn)
        offer_if_allowed(turn, Occasion.SLOT_GONE if picked else Occasion.CANNOT_DO, said)


def _on_booked_time(turn: Turn, guest: Guest, said: str) -> None:
    turn.record(f"{guest.address} confirmed the booked time.")
    if turn.search.may_move or turn.thread.expected:  # the owner expects a move, and must hear of this
        ask_owner(turn, Reason.NOT_SCHEDULING, Dismiss(), said, who=guest.person)
    elif turn.thread.search:
        bookings.close(turn)


def _obstacles(turn: Turn, spans: Sequence[Span]) -> dict[Span, Obstacle | None]:
    ahead = [span for span in spans if span.start > turn.now]
    if ahead:
        taken_time(turn, hull(ahead))  # one request for all of them
    return {span: obstacle_to(turn, span) for span in ahead}


def _on_fit(turn: Turn, guest: Guest, span: Span, picked: bool, said: str) -> None:
    several = len(turn.thread.attending) > 1
    if several and not picked and not turn.booking:
        guest = turn.set_guest(replace(guest, accepted=(span,)))
        offer_slots(turn, [span], Occasion.AGAIN, [g for g in turn.thread.attending if g != guest])
    elif reason := _why_wait(turn, span):
        if turn.thread.search:
            hold_only(turn, [span], until=min(turn.now + QUESTION_LASTS, span.end))
        caveat = NO_PROOF if turn.booking and not turn.proven else ""
        ask_owner(
            turn,
            reason,
            Book(span),
            said,
            caveat,
            who=None if several and not turn.booking else guest.person,
            when=span,
        )
    else:
        bookings.take(turn, span)


def _why_wait(turn: Turn, span: Span) -> Reason | None:
    if not authority.may_last(turn, span.length):
        return Reason.LONG_MEETING
    if turn.booking:
        return None if authority.may_move(turn) else Reason.MOVE
    return None if authority.may(turn, Tier.BOOK) else Reason.BOOKING


def _agreed_by_all(turn: Turn, guest: Guest, spans: Sequence[Span]) -> list[Span]:
    others = [row.span for row in turn.thread.offers[-1].rows if row.span not in spans]
    refused = tuple(span for span in dict.fromkeys([*guest.refused, *others]) if span not in spans)
    turn.set_guest(replace(guest, accepted=tuple(spans), refused=refused))
    required = [one for one in turn.thread.attending if one.required]
    possible = [span for span in spans if not any(span in one.refused for one in required)]
    agreed = [span for span in possible if all(span in one.accepted for one in required)]
    if not possible:
        count_failed_round(turn)
        offer_if_allowed(turn, Occasion.AGAIN)
    elif not agreed:
        turn.record(f"Noted the times that suit {guest.address}; waiting for the others.")
    return agreed
