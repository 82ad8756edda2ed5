"""Before an agent moves a meeting it asks the other side's: go, hold, or expired. Only go means go."""

from dataclasses import replace

from freebusy_itip._core.engine import authority, exchanges
from freebusy_itip._core.engine.free_time import Obstacle, obstacle_to
from freebusy_itip._core.engine.post import ask_owner, drop_questions
from freebusy_itip._core.engine.turn import Turn
from freebusy_itip._core.model.errors import BadInput, WrongTool
from freebusy_itip._core.model.orders import AgentChecksIn
from freebusy_itip._core.model.peers import (
    CallFailed,
    CheckIn,
    CheckInRequest,
    Exchange,
    Peer,
    PeerCalls,
    Task,
    TaskState,
)
from freebusy_itip._core.model.people import Actor
from freebusy_itip._core.model.questions import Reason, SayGo
from freebusy_itip._core.model.rules import Tier
from freebusy_itip._core.model.spans import Span
from freebusy_itip._core.writing.notes import quoted

_NOT_FREE = "That time is not free."
_WENT_AHEAD = "It fits, so I have said go. That stands unless you decline."


def on_agents_request(turn: Turn, wish: AgentChecksIn) -> None:
    booking, booked = turn.booking, turn.booked
    if not booking or not booked or booking.is_series:
        raise BadInput(f"Thread {turn.thread.id} has no single coming meeting to check in about.")
    if not (peers := _peers_on(turn)):
        raise WrongTool("No guest of this meeting has an assistant to check in with.", "move")
    if wish.person and not (turn.thread.guest_for(wish.person) and turn.rules.peer_to_call(wish.person)):
        raise BadInput(f"{wish.person} is not a guest with an assistant. Name one who is, or nobody.")
    span = Span.of(wish.start, booked.length)
    if span == booked or span.start <= turn.now:
        raise BadInput(f"{turn.when(span)} is past, or is the meeting's time already. Give another time.")
    for peer in peers:
        person = wish.person if wish.person and turn.rules.peer_to_call(wish.person) == peer else None
        _ask(turn, peer, booked, CheckInRequest(booking.uid, span, wish.reason, wish.needs_human, person))


def require_go(turn: Turn, span: Span) -> None:
    for peer in _peers_on(turn):
        asked = _find(turn, peer.name, span, ours=True)
        task = asked.task_at(turn.now) if asked else None
        if not task or task.state is not TaskState.GO:
            how = (
                f"its answer is “{task.state if task else TaskState.WAITING}”"
                if asked
                else "it was not asked"
            )
            raise WrongTool(
                f"A move to {turn.when(span)} needs a go from {peer.name}, and {how}.", "check_in"
            )


def on_result(turn: Turn, asked: CheckIn, result: Task | CallFailed) -> None:
    known = asked.task_at(turn.now)
    if known and not known.is_open:
        return
    if isinstance(result, CallFailed):
        turn.record(f"Could not check in with {asked.exchange.peer}: {result.why.rstrip('.')}.")
    elif result.state is TaskState.GO and asked.request.needs_human and result.by is not Actor.PERSON:
        result = Task(result.id, TaskState.WAITING)
    elif result != known:
        turn.record(f"{asked.exchange.peer}'s answer to the check-in is {result.state}, by a {result.by}.")
    _keep(turn, replace(asked, exchange=exchanges.with_result(turn, asked.exchange, result)))


def on_woke(turn: Turn) -> None:
    for asked in turn.thread.check_ins:
        if exchanges.is_due(turn, asked.exchange):
            is_wanted = turn.now < asked.due and asked.booked == turn.booked
            again = exchanges.call_again(turn, asked.exchange) if is_wanted else asked.exchange
            _keep(turn, replace(asked, exchange=replace(again, call_again=None)))


def on_peers_request(turn: Turn, call: PeerCalls, request: CheckInRequest) -> None:
    if not (booked := turn.booked):
        return
    turn.record(f"{call.peer}'s assistant checked in about a move to {turn.when(request.span)}.")
    earlier = _find(turn, call.peer, request.span, ours=False)
    task, waiting = earlier and earlier.task_at(turn.now), _questions_from(turn, call.peer)
    drop_questions(turn, [asked for asked in turn.thread.questions if asked.action in waiting])
    obstacle = obstacle_to(turn, request.span)
    if not (task and task.by is Actor.PERSON):  # nothing is asked twice
        task = _by_rule(turn, call.task, request, obstacle)
    _keep(turn, CheckIn(request, booked, Exchange(call.peer, turn.now, replace(task, id=call.task))))
    if task.is_open:
        remark = _WENT_AHEAD if task.provisional else _NOT_FREE if obstacle is Obstacle.TAKEN else ""
        ask_owner(turn, Reason.CHECK_IN, SayGo(call.task), remark, quoted(request.reason), when=request.span)


def on_owners_answer(turn: Turn, action: SayGo, *, go: bool) -> None:
    for asked in turn.thread.check_ins:
        task = asked.task_at(turn.now)
        if not asked.is_ours and task and task.id == action.task and task.is_open:
            task = Task(task.id, TaskState.GO if go else TaskState.HOLD, by=Actor.PERSON)
            turn.record(f"The owner's answer to the check-in is {task.state}.")
            _keep(turn, replace(asked, exchange=replace(asked.exchange, task=task)))


def _ask(turn: Turn, peer: Peer, booked: Span, request: CheckInRequest) -> None:
    """Asking again looks for the answer. Only a rule's hold can be taken further, and only to a person."""
    asked = _find(turn, peer.name, request.span, ours=True)
    task = asked.task_at(turn.now) if asked else None
    goes_further = task and task.by is not Actor.PERSON and not task.is_open and request.needs_human
    if not asked or goes_further or (task and task.state is TaskState.EXPIRED):
        turn.record(f"Checked in with {peer.name} about a move to {turn.when(request.span)}.")
        _keep(turn, CheckIn(request, booked, exchanges.call(turn, Exchange(peer.name, turn.now), request)))
    elif asked.exchange.call_again:
        _keep(turn, replace(asked, exchange=exchanges.call_again(turn, asked.exchange)))


def _by_rule(turn: Turn, task: str, request: CheckInRequest, obstacle: Obstacle | None) -> Task:
    if request.needs_human:
        return Task(task, TaskState.WAITING)
    if obstacle is Obstacle.TAKEN:
        return Task(task, TaskState.HOLD)
    if obstacle is None and authority.may(turn, Tier.MANAGE) and not turn.thread.has_several:
        return Task(task, TaskState.GO, provisional=request.person is not None)
    return Task(task, TaskState.WAITING)


def _peers_on(turn: Turn) -> list[Peer]:
    """Guests who have only mail or a link take no part, and neither do a plan's friends."""
    guests = () if turn.thread.plan else turn.thread.attending
    return list(dict.fromkeys(filter(None, (turn.rules.peer_to_call(guest.address) for guest in guests))))


def _find(turn: Turn, peer: str, span: Span, *, ours: bool) -> CheckIn | None:
    known = (one for one in turn.thread.check_ins if (one.exchange.peer, one.is_ours) == (peer, ours))
    return next((one for one in known if one.is_about(turn.booked, span, turn.now)), None)


def _questions_from(turn: Turn, peer: str) -> list[SayGo]:
    theirs = (one.exchange for one in turn.thread.check_ins if not one.is_ours)
    return [SayGo(exchange.task.id) for exchange in theirs if exchange.peer == peer and exchange.task]


def _keep(turn: Turn, check_in: CheckIn) -> None:
    """One in each direction with each peer: a later one replaces it."""
    way = (check_in.exchange.peer, check_in.is_ours)
    others = (one for one in turn.thread.check_ins if (one.exchange.peer, one.is_ours) != way)
    turn.thread = replace(turn.thread, check_ins=(*others, check_in))
