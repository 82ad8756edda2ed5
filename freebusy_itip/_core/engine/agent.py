"""The owner's agent: what it may do alone, what it must ask for, and the owner's answers to it."""

from dataclasses import replace
from datetime import timedelta

from freebusy_itip._core.engine import orders
from freebusy_itip._core.engine.post import ask_owner, drop_questions
from freebusy_itip._core.engine.previews import may_go_alone, preview
from freebusy_itip._core.engine.turn import Turn
from freebusy_itip._core.model.errors import BadInput, DoNotRetry
from freebusy_itip._core.model.orders import AgentAsks, AgentOrders, Order, OwnerConfirms, Refused
from freebusy_itip._core.model.questions import CarryOut, Question, Reason, Tell
from freebusy_itip._core.model.thread import Thread

NO_LASTS = timedelta(days=1)


def line_to_confirm(turn: Turn, order: Order) -> str | None:
    """None if the tiers let it go alone. Raises BadInput if it cannot be done. Changes nothing."""
    if any(no.order == order and turn.now < no.at + NO_LASTS for no in turn.thread.refused_orders):
        raise DoNotRetry("The owner has said no to this. Do not try again.")
    line = preview(turn, order)
    return None if may_go_alone(turn, order) else line


def with_reason(line: str, why: str) -> str:
    return f"{line} Your agent's reason: “{why}”" if why else line


def waiting_order(thread: Thread) -> Question | None:
    return next((one for one in thread.questions if isinstance(one.action, CarryOut)), None)


def on_order(turn: Turn, given: AgentOrders) -> None:
    if (line := line_to_confirm(turn, given.order)) is None:
        turn.record("The owner's agent asked for it, within the tier.")
        orders.carry_out(turn, given.order)
        return
    _drop_lapsed(turn)
    if waiting := waiting_order(turn.thread):
        raise DoNotRetry(
            f"The owner has yet to answer question {waiting.id} on this thread. Do not ask more."
        )
    ask_owner(turn, Reason.AGENTS_ORDER, CarryOut(given.order, line), with_reason(line, given.why))


def on_confirmation(turn: Turn, answer: OwnerConfirms) -> None:
    """The first answer on any channel wins, so it closes the question that went by mail."""
    waiting = waiting_order(turn.thread)
    if waiting and (answer.yes or waiting.action == CarryOut(answer.order, answer.preview)):
        drop_questions(turn, [waiting])
    if not answer.yes:
        recent = (no for no in turn.thread.refused_orders if turn.now < no.at + NO_LASTS)
        turn.thread = replace(turn.thread, refused_orders=(*recent, Refused(answer.order, turn.now)))
        turn.record(f"The owner said no to their agent: {answer.preview}")
    elif preview(turn, answer.order) != answer.preview:
        raise BadInput("The meeting has changed since you were asked, so your yes is void.")
    else:
        turn.record(f"The owner said yes to their agent: {answer.preview}")
        orders.carry_out(turn, answer.order)


def on_question(turn: Turn, given: AgentAsks) -> None:
    _drop_lapsed(turn)
    turn.thread = replace(turn.thread, subject=given.text, owners_words=None)
    ask_owner(turn, Reason.AGENTS_QUESTION, Tell(), f"“{given.text}”")


def _drop_lapsed(turn: Turn) -> None:
    lapsed = (one for one in turn.thread.questions if not (one.is_queued or one.is_open(turn.now)))
    drop_questions(turn, [one for one in lapsed if one.reason.is_agents])
