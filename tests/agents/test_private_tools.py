"""The tools that reach nobody but the owner."""

from datetime import timedelta

from freebusy_itip._core.model.errors import TryLater
from tests.agents.model import at, use
from tests.support.people import DANA, jan


def test_a_focus_block_is_a_pomodoro_from_now_and_can_be_moved_and_removed(office):
    block = use(office, "focus_add")["thread"]
    (event,) = office.ours()
    assert (event.start, event.end - event.start) == (office.now, timedelta(minutes=25))
    assert use(office, "focus_move", thread=block, start=at(12, "14:00"), minutes=50)["status"] == "done"
    (listed,) = use(office, "focus_list")["blocks"]
    assert (listed["thread"], listed["start"], listed["end"]) == (block, at(12, "14:00"), at(12, "14:50"))
    assert use(office, "focus_remove", thread=block)["status"] == "done"
    assert (office.ours(), office.sent) == ([], [])


def test_a_focus_block_does_not_go_over_busy_time(office):
    office.busy(jan(12, "14:30"), 25)
    refusal = use(office, "focus_add", start=at(12, "14:30"), title="Report")
    assert refusal["reason"] == {
        "untrusted": "You are busy on Tue 12 Jan, 2:30 to 2:55 pm PT, so nothing was blocked."
    }
    assert office.ours() == []


def test_a_block_that_the_calendar_refuses_is_not_called_done(fake_office):
    fake_office.app.refuses_writes = True
    assert (use(fake_office, "focus_add")["status"], fake_office.ours()) == ("waits", [])


def test_the_focus_tools_leave_a_meeting_alone_and_name_the_tool_for_it(office):
    office.book()
    booked, sent = office.booked(), office.sent
    assert use(office, "focus_remove", thread=office.thread)["use"] == "schedule_cancel"
    assert use(office, "focus_move", thread=office.thread, start=at(15, "10:00"))["use"] == "schedule_move"
    assert (office.booked(), office.sent) == (booked, sent)


def test_the_owner_is_asked_once_and_their_answer_is_words(office):
    question = "Window or aisle for Friday's flight?"
    assert [use(office, "ask_owner", question=question)["status"] for _ in range(2)] == ["waits", "waits"]
    (mail,) = office.sent
    assert (mail.to, question in mail.text) == ([DANA], True)
    office.replies(DANA, mail, "Aisle, please.")
    answer = use(office, "ask_owner", question=question)
    assert answer["status"] == "answered"
    assert "Aisle, please." in " ".join(answer["happened"]["untrusted"])
    assert "approves nothing" in answer["next"]


def test_a_focus_block_that_is_asked_for_again_after_a_failure_is_made_once(fake_office, monkeypatch):
    def fail(*_):
        raise TryLater("The server is away.")

    with monkeypatch.context() as patch:
        patch.setattr(fake_office.app, "create", fail)
        assert use(fake_office, "focus_add", start=at(12, "10:00"))["error"] == "try_later"
    use(fake_office, "focus_add", start=at(12, "10:00"))
    fake_office.wait(minutes=1)
    assert len(fake_office.ours()) == 1
