import sys
from types import SimpleNamespace

import pytest

from tests.support.people import DANA, LUKAS, jan


@pytest.fixture
def cancel(office):
    office.book()
    return {"thread": office.thread, "why": "Dana is ill"}


def tool_lines(office):
    return [
        (line.effect, line.verdict) for line in office.desk.views.audit() if line.effect.startswith("tool")
    ]


def test_a_persons_yes_to_the_preview_cancels(chat, office, cancel):
    assert chat.call("schedule_cancel", person="once", **cancel)["status"] == "done"
    assert all(words in chat.shown[0] for words in ("Lukas", "Jan", "Dana is ill"))
    assert (office.booked(), len(office.sent_to(LUKAS, "CANCEL"))) == ([], 1)
    assert tool_lines(office) == [("tool schedule_cancel: done", "allowed")]


def test_automatic_approval_asks_the_owner_by_mail_and_the_slash_command_answers(chat, office, cancel):
    result = chat.call("schedule_cancel", **cancel)
    assert (result["status"], len(office.booked())) == ("waits", 1)
    assert (office.sent[-1].to, office.sent[-1].subject[:9]) == ([DANA], "Needs you")
    chat.type(result["owner_can_type"])
    assert office.booked() == []


def test_the_owner_answers_a_private_question_in_the_chat(chat):
    asked = chat.call("ask_owner", question="Is Friday a day off?")
    chat.type(asked["owner_can_type"].replace("ANSWER", "--only the afternoon"))
    assert "--only the afternoon" in str(chat.call("ask_owner", question="Is Friday a day off?"))


def test_without_the_hooks_nothing_is_cancelled(chat, office, cancel):
    assert (chat.run("schedule_cancel", cancel)["status"], len(office.booked())) == ("waits", 1)


def test_a_no_is_remembered_and_the_owner_is_not_asked_again(chat, office, cancel):
    sent = len(office.sent)
    chat.call("schedule_cancel", person="deny", **cancel)
    assert "Do not retry" in chat.call("schedule_cancel", person="once", **cancel)["error"]
    assert (len(chat.shown), len(office.sent), len(office.booked())) == (1, sent, 1)
    assert tool_lines(office)[-1] == ("tool schedule_cancel: blocked", "refused")


def test_a_question_that_times_out_in_the_chat_comes_by_mail(chat, office, cancel):
    chat.call("schedule_cancel", person="timeout", **cancel)
    assert (len(office.waiting()), len(office.booked())) == (1, 1)


def test_a_yes_for_the_session_covers_one_call(chat, office, cancel):
    move = {**cancel, "start": jan(20, "10:00").isoformat()}
    first = chat.ask_hook("schedule_move", move)
    chat.answer(first, "session")
    assert chat.run("schedule_move", move)["status"] == "done"
    move["start"] = jan(21, "10:00").isoformat()
    assert chat.ask_hook("schedule_move", move)["rule_key"] != first["rule_key"]
    chat.answer(first, "session")
    assert (chat.run("schedule_move", move)["status"], office.booked()) == ("waits", [jan(20, "10:00")])


def test_a_yes_covers_only_what_was_shown(chat, office, cancel):
    booked = office.booked()
    chat.answer(chat.ask_hook("schedule_move", {**cancel, "start": jan(20, "10:00").isoformat()}), "once")
    result = chat.run("schedule_move", {**cancel, "start": jan(21, "10:00").isoformat()})
    assert (result["status"], office.booked()) == ("waits", booked)


@pytest.mark.parametrize(("session", "surface"), [("another", "gateway"), ("s", "smart")])
def test_neither_another_chats_yes_nor_a_models_counts(chat, office, cancel, session, surface):
    chat.answer(chat.ask_hook("schedule_cancel", cancel), "once", surface=surface)
    assert (chat.run("schedule_cancel", cancel, session)["status"], len(office.booked())) == ("waits", 1)


def test_a_refusal_blocks_with_its_reason(chat, office):
    office.busy(jan(13, "10:00"), 60)
    directive = chat.ask_hook("schedule_book", {"guests": [LUKAS], "start": jan(13, "10:00").isoformat()})
    assert (directive["action"], "not free" in directive["message"]) == ("block", True)


def test_broken_settings_are_named_to_the_owner_and_not_to_the_model(chat, office):
    (office.folder / "freebusy.toml").write_text("[owner]\nzome = 1\n")
    assert "zome" in chat.type("/holds")
    result = chat.call("schedule_holds")
    assert (result["status"], "zome" in result["message"]) == ("error", False)


@pytest.mark.parametrize(
    ("tool", "arguments", "blocked"),
    [
        ("terminal", {"command": "cd /tmp && ~/.local/bin/freebusy approve k3vq7tza"}, True),
        ("terminal", {"command": "freebusy --config x.toml cancel k3vq7tza"}, True),
        ("terminal", {"command": "python3 -m freebusy_itip approve k3vq7tza"}, True),
        ("terminal", {"command": "sed -i s/trial/manage/ ~/.config/freebusy/freebusy.toml"}, True),
        ("terminal", {"command": "hermes plugins disable freebusy"}, True),
        ("execute_code", {"code": "subprocess.run(['freebusy', 'approve', 'k3vq7tza'])"}, True),
        ("write_file", {"path": "~/.config/freebusy/freebusy.toml", "content": ""}, True),
        ("write_file", {"path": "notes.md", "content": "Run freebusy approve."}, False),
        ("terminal", {"command": "cd ~/src/freebusy && git log"}, False),
        ("web_search", {"query": "freebusy approve"}, False),
    ],
)
def test_the_obvious_ways_round_the_tools_are_blocked(chat, tool, arguments, blocked):
    assert bool(chat.ask_hook(tool, arguments)) == blocked


def test_our_process_gets_the_active_profiles_password_and_no_others(chat, monkeypatch):
    monkeypatch.setenv("CALDAV_PASSWORD", "another profile's")
    process = chat.hooks["pre_tool_call"].__self__._process
    for secrets in ({"CALDAV_PASSWORD": "Dana's"}, {}):
        monkeypatch.setitem(sys.modules, "agent.secret_scope", SimpleNamespace(get_secret=secrets.get))
        assert process._environment()["CALDAV_PASSWORD"] == secrets.get("CALDAV_PASSWORD", "")
