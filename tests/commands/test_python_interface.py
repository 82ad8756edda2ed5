from datetime import datetime

import pytest

import freebusy_itip
from freebusy_itip import Assistant, BadInput, BadSettings, FreebusyError, TryLater, Waiting
from tests.support.people import AGENT, SAM


def public(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def error_of(call, *arguments, **more):
    with pytest.raises(FreebusyError) as caught:
        call(*arguments, **more)
    return caught.type


@pytest.fixture
def assistant(office, config):
    with Assistant.open(str(config), clock=lambda: office.now) as assistant:
        yield assistant


def test_the_public_names_are_these_and_no_others():
    names = {"Assistant", "Waiting", "FreebusyError", "BadInput", "BadSettings", "TryLater"}
    assert set(freebusy_itip.__all__) == public(freebusy_itip) == names
    assert public(Assistant) == {"open", "deliver", "tick", "waiting", "approve", "decline", "export"}
    assert public(Waiting) == {"thread", "reason", "replies", "due", "question"}


def test_a_program_takes_a_stranger_from_the_first_mail_to_the_booking(office, assistant):
    assistant.deliver(office.mail(SAM, [AGENT], "Could we meet next week?").as_bytes())
    (question,) = assistant.waiting()
    assert isinstance(question, Waiting)
    assistant.approve(question.thread)
    assistant.deliver(office.reply(SAM, office.sent_to(SAM)[0], "A, please.").as_bytes())
    assistant.tick()
    (request,) = office.sent_to(SAM, "REQUEST")
    assert request.event.uid in assistant.export().replace("\r\n ", "")
    assert (len(office.booked()), assistant.waiting()) == (1, [])


def test_wrong_arguments_raise_public_errors(assistant, config, tmp_path):
    assert error_of(Assistant.open, tmp_path / "absent.toml") is BadSettings
    assert error_of(Assistant.open, None) is BadInput
    assert error_of(Assistant.open, config, clock="noon") is BadInput
    assert {error_of(assistant.deliver, mail) for mail in ("text", b"")} == {BadInput}
    assert {error_of(assistant.decline, thread) for thread in ("nothing", 7)} == {BadInput}
    with Assistant.open(config, clock=datetime.now) as without_a_zone:
        assert error_of(without_a_zone.tick) is BadInput


def test_failing_servers_raise_public_errors(office, assistant):
    office.writes(SAM, [AGENT], "Could we meet next week?")
    office.post.stop()
    assert error_of(assistant.approve, assistant.waiting()[0].thread) is TryLater
    assert error_of(assistant.tick) is TryLater
    office.post.start()
    assistant.tick()
    assert len(office.sent_to(SAM)) == 1


def test_a_closed_assistant_says_so(config):
    with Assistant.open(config) as assistant:
        assert assistant.waiting() == []
    for call in (assistant.tick, assistant.waiting, assistant.export, assistant.__enter__, Assistant().tick):
        with pytest.raises(BadInput, match="is closed"):
            call()
