"""An agent asks the other side before it moves an agreed time."""

from contextlib import closing

import pytest

from freebusy_itip._core.model.errors import WrongTool
from freebusy_itip._core.model.orders import MoveMeeting
from freebusy_itip._core.model.peers import Task, TaskState
from freebusy_itip._service.agent import Agent, PersonsAnswer, Request
from tests.a2a.partners import Partners
from tests.support.people import DANA, LUKAS, jan

LATER = jan(20, "11:00")


@pytest.fixture
def pair(tmp_path):
    with closing(Partners(tmp_path)) as partners:
        partners.introduce()
        yield partners


def check_in(office, **more):
    (answer,) = Agent(office.desk).check_in(office.thread, LATER, "A flight moved.", **more)
    return answer.state, answer.by


def move(office):
    agent, request = Agent(office.desk), Request(office.thread, MoveMeeting(LATER))
    return agent.request(request, PersonsAnswer(agent.preview(request), yes=True))


def cannot_move(office):
    with pytest.raises(WrongTool) as refusal:
        move(office)
    return refusal.value.instead == "check_in"


def manages(pair):
    pair.lukas.configure({"allowlist": {DANA: 3}})


def test_a_rules_go_lets_the_meeting_move(pair):
    manages(pair)
    assert cannot_move(pair.dana)
    assert check_in(pair.dana) == ("go", "rule")
    move(pair.dana)
    pair.relay()
    assert pair.agreed() == LATER


@pytest.mark.parametrize("asker", ["dana", "lukas"])
def test_below_manage_the_person_says_go_and_is_not_asked_again(pair, asker):
    asks, answers = pair.offices if asker == "dana" else reversed(pair.offices)
    assert check_in(asks) == ("waiting", None)
    assert cannot_move(asks)
    assert "A flight moved." in answers.waiting()[0].reason
    answers.approve()
    assert check_in(asks) == ("go", "person")
    move(asks)
    pair.relay()
    assert (pair.agreed(), answers.waiting(), asks.waiting()) == (LATER, [], [])


def test_silence_expires_and_a_late_yes_is_void(pair):
    check_in(pair.dana)
    (question,) = pair.lukas.waiting()
    pair.wait(minutes=61)
    assert (cannot_move(pair.dana), pair.lukas.waiting()) == (True, [])
    pair.lukas.replies(LUKAS, pair.lukas.sent[-1], "approve")
    assert cannot_move(pair.dana)
    assert check_in(pair.dana) == ("waiting", None)
    assert pair.lukas.waiting()[0].question != question.question


def test_needs_human_excludes_the_rule_and_cannot_be_dropped_later(pair):
    manages(pair)
    assert check_in(pair.dana, needs_human=True) == ("waiting", None)
    assert check_in(pair.dana) == ("waiting", None)
    pair.lukas.decline()
    assert check_in(pair.dana) == check_in(pair.dana, needs_human=True) == ("hold", "person")
    assert (cannot_move(pair.dana), pair.lukas.waiting()) == (True, [])


def test_a_peer_that_answers_for_its_human_is_not_believed(pair):
    pair.dana.line.call = lambda call: Task("t", TaskState.GO)
    assert check_in(pair.dana, needs_human=True) == ("waiting", None)


def test_the_named_person_overrules_their_agents_go(pair):
    manages(pair)
    assert check_in(pair.dana, person=LUKAS) == ("go", "rule")
    agent, request = Agent(pair.dana.desk), Request(pair.dana.thread, MoveMeeting(LATER))
    yes = PersonsAnswer(agent.preview(request), yes=True)
    pair.lukas.decline()
    with pytest.raises(WrongTool, match="hold"):
        agent.request(request, yes)


def test_an_agents_hold_never_becomes_go(pair):
    manages(pair)
    clash = pair.lukas.busy(LATER, 30)
    assert check_in(pair.dana, person=LUKAS) == ("hold", "rule")
    pair.lukas.app.delete("Personal", clash)
    pair.wait(minutes=61)
    assert (check_in(pair.dana), cannot_move(pair.dana)) == (("hold", "rule"), True)


def test_a_dead_peer_gives_no_go_but_the_owner_can_still_move(pair):
    pair.dana.line.down = True
    assert (check_in(pair.dana), cannot_move(pair.dana)) == (("waiting", None), True)
    pair.dana.desk.move(pair.dana.thread, LATER)
    assert pair.dana.booked() == [LATER]


def test_a_guest_with_no_assistant_takes_no_part(office):
    office.book()
    with pytest.raises(WrongTool) as refusal:
        check_in(office)
    assert (refusal.value.instead, move(office).status) == ("move", "done")
