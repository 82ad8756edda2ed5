"""Strangers and agents cannot flood the owner: only a few of their questions are open, and the rest queue."""

from dataclasses import replace

from freebusy_itip._core.engine.post import MOST_RATIONED, put_question
from freebusy_itip._core.engine.turn import Turn


def put_queued_question(turn: Turn) -> None:
    queued = next((question for question in turn.thread.questions if question.is_queued), None)
    if queued and turn.facts.rationed_open < MOST_RATIONED:
        turn.record("The question's turn came, and it was put to the owner.")
        put_question(turn, replace(queued, due=turn.now + queued.reason.lasts))
