"""The commands that act, and their exit statuses."""

from datetime import timedelta
from importlib.metadata import version

import pytest
from freezegun import freeze_time

from server_fixtures.ports import free_port
from tests.support.office import INTRODUCTION
from tests.support.people import AGENT, DANA, LUKAS, SAM, jan

pytestmark = pytest.mark.slow


def introduction(office):
    return office.mail(DANA, [LUKAS], INTRODUCTION, cc=[AGENT]).as_bytes()


def test_a_mail_delivered_by_pipe_and_again_by_file_is_answered_once(office, freebusy, tmp_path):
    file = tmp_path / "cc.eml"
    file.write_bytes(introduction(office))
    outcomes = [freebusy("deliver", stdin=file.read_bytes()), freebusy("deliver", file)]
    assert [(one.status, one.out, one.err) for one in outcomes] == [(0, "", "")] * 2
    (offer,) = office.sent
    assert len(offer.rows) == len(office.held()) == 3


def test_without_now_the_commands_go_by_the_machines_clock(office, command, config):
    office.introduce()
    with freeze_time(office.now + timedelta(hours=47), real_asyncio=True, tick=True) as clock:
        assert (command("--config", config, "tick").status, len(office.held())) == (0, 3)
        clock.move_to(office.now + timedelta(hours=49))
        assert (command("--config", config, "tick").status, office.held()) == (0, [])


def test_a_server_that_is_down_gives_75_and_the_next_tick_makes_up_for_it(office, freebusy):
    office.post.stop()
    refused = freebusy("deliver", stdin=introduction(office))
    assert (refused.status, "SMTP" in refused.err) == (75, True)
    office.post.start()
    assert freebusy("tick").status == 0
    assert len(office.sent_to(LUKAS)) == 1


def test_a_calendar_that_is_down_gives_75_and_no_offer(office, freebusy):
    office.configure({"calendar": {"url": f"http://127.0.0.1:{free_port()}/"}})
    assert (freebusy("deliver", stdin=introduction(office)).status, office.sent) == (75, [])


def test_a_missing_password_gives_78_and_names_its_variable(office, freebusy, monkeypatch):
    monkeypatch.delenv("CALDAV_PASSWORD")
    refused = freebusy("deliver", stdin=introduction(office))
    assert (refused.status, "CALDAV_PASSWORD" in refused.err) == (78, True)


def test_bad_settings_give_78_and_the_nearest_key(office, freebusy, config, command, tmp_path):
    config.write_text(config.read_text() + "bufer = 5\n")
    refused = freebusy("tick")
    assert (refused.status, 'Did you mean "buffer"?' in refused.err) == (78, True)
    assert command("--config", tmp_path / "absent.toml", "tick").status == 78


def test_the_environment_can_name_the_settings(command, config, monkeypatch):
    monkeypatch.setenv("FREEBUSY_CONFIG", str(config))
    assert command("waiting").out == "Nothing waits for you.\n"


def test_what_is_no_mail_or_no_thread_gives_65(freebusy, tmp_path):
    refusals = [
        freebusy("deliver", stdin=b""),
        freebusy("deliver", stdin=bytes(range(256))),
        freebusy("deliver", tmp_path / "absent.eml"),
        *(freebusy(name, "nothing") for name in ("approve", "decline", "show", "move", "cancel")),
    ]
    assert {(one.status, one.out, one.err[:10]) for one in refusals} == {(65, "", "freebusy: ")}


@pytest.mark.parametrize(
    "words",
    ["", "book", "approve", "read", "tick -x", "--now 2027-01-11T09:00 tick", "--now 9999-12-31T23:00Z tick"],
)
def test_a_command_line_that_makes_no_sense_gives_64(command, words):
    assert command(*words.split()).status == 64


def test_the_version_needs_no_settings(command):
    assert command("--version").out == f"freebusy {version('freebusy-itip')}\n"


@pytest.mark.parametrize(("answer", "offers"), [("approve", 1), ("decline", 0)])
def test_a_stranger_waits_until_the_owner_answers(office, freebusy, answer, offers):
    office.writes(SAM, [AGENT], "Could we meet next week?")
    (question,) = freebusy("waiting", "--json").json
    assert set(question) == {"thread", "question", "reason", "replies", "due"}
    assert SAM in question["reason"]
    assert question["thread"] in freebusy("waiting").out
    answered = freebusy(answer, question["thread"].upper())
    assert (answered.status, bool(answered.out), len(office.sent_to(SAM))) == (0, True, offers)
    assert freebusy("waiting", "--json").json == []
    assert freebusy(answer, question["thread"]).status == 65


def test_a_meeting_is_moved_to_a_typed_time_and_then_cancelled(office, freebusy):
    office.book()
    for typed, start in [("fri 2pm", jan(15, "14:00")), ("2027-01-21T10:00", jan(21, "10:00"))]:
        assert freebusy("move", office.thread, *typed.split()).status == 0
        assert office.booked() == [start] == [office.sent_to(LUKAS, "REQUEST")[-1].event.start]
    assert freebusy("cancel", office.thread).status == 0
    assert (office.booked(), len(office.sent_to(LUKAS, "CANCEL"))) == ([], 1)


def test_a_move_without_one_clear_time_changes_nothing(office, freebusy):
    office.book()
    before = office.booked(), office.sent
    for typed in ["soon", "2027-01-21", "2027-11-07T01:30", "2027-03-14T02:30", "9999-12-31T23:59"]:
        assert freebusy("move", office.thread, typed).status == 65, typed
    assert (office.booked(), office.sent) == before


def test_a_move_with_no_time_offers_some_and_keeps_the_meeting(office, freebusy):
    office.book()
    booked = office.booked()
    assert freebusy("move", office.thread).status == 0
    assert (office.booked(), len(office.sent_to(LUKAS)[-1].rows)) == (booked, 3)
