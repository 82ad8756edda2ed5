"""Addresses that lead nowhere, and tokens that die."""

import smtplib

import pytest

from freebusy_itip._core.model.errors import TryLater
from server_fixtures.ports import free_port
from server_fixtures.quirky_proxy import TakesTokens
from tests.support.office import INTRODUCTION
from tests.support.people import AGENT, DANA, LUKAS
from tests.system.conftest import Daemon


@pytest.fixture
def token(tmp_path):
    """The file that the owner's command prints."""
    (tmp_path / "token").write_text("first\n")
    return tmp_path / "token"


@pytest.fixture
def office(office_on, through, token):
    mail = {"lmtp": f"127.0.0.1:{free_port()}", "settle": "1s", "poll": "1h"}
    return office_on(through(TakesTokens), {"mail": mail}, password_env=None, token_command="cat token")


def test_a_host_that_serves_no_calendars_gets_an_error_that_says_what_to_change(office_on, serve, radicale):
    webmail = serve(behind=radicale)
    webmail.answer("", 200, "<html>Webmail</html>")
    with pytest.raises(TryLater, match=r"not CalDAV.*Check calendar\.url"):
        office_on(webmail).introduce()


def test_a_token_that_dies_is_reported_once_and_the_work_goes_on_with_the_next(office, token):
    offer = office.introduce()
    office.app.token = "second"
    with pytest.raises(TryLater, match="refuses the login"):
        office.replies(LUKAS, offer, "B")
    for _ in range(3):
        with pytest.raises(TryLater):
            office.wait(hours=1)
    (note,) = office.sent_to(DANA)
    assert "token" in note.text
    token.write_text("second\n")
    office.wait(minutes=10)
    assert (len(office.booked()), len(office.sent_to(LUKAS, "REQUEST"))) == (1, 1)


@pytest.mark.slow
def test_the_daemon_runs_the_command_again_when_its_token_expires(office, token):
    def arrives(mail, sender):
        with smtplib.LMTP(*office.settings["mail"]["lmtp"].split(":"), "localhost") as lmtp:
            lmtp.send_message(mail, sender, [AGENT])

    daemon = Daemon(office)
    try:
        daemon.start("by LMTP")
        arrives(office.mail(DANA, [LUKAS], INTRODUCTION, cc=[AGENT]), DANA)
        (offer,) = daemon.until(lambda: office.sent)
        office.app.token = "second"
        token.write_text("second\n")
        arrives(office.reply(LUKAS, offer, "B"), LUKAS)
        daemon.until(lambda: office.sent_to(DANA))
    finally:
        daemon.stop()
    assert (len(office.booked()), len(office.sent_to(LUKAS, "REQUEST"))) == (1, 1)
    assert "WARNING" not in daemon.log
