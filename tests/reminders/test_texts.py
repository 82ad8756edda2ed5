"""Texts, against a server on loopback."""

import html
import logging
import traceback

import pytest

from freebusy_itip._adapters.accounts import AppriseAccount, BlueBubblesAccount
from freebusy_itip._adapters.texts import texter_for
from freebusy_itip._core.model.errors import BadSettings, TryLater

SECRET = "zebrafinch" + "a" * 22
TELEGRAM = f"tgram://123456789:{SECRET}/4242"
TWILIO = f"twilio://AC{'b' * 32}:{SECRET}@+15005550006/+14155550123"
SUBJECT, TEXT = "Reminder: <b>Zoë</b> & *co*", "About: <a href='x'>R&D</a> _now_ \\n\nWhere: Room 2\n"


def apprise(url):
    return texter_for(AppriseAccount(lambda: url))


def bluebubbles(gateway, password=SECRET):
    return texter_for(BlueBubblesAccount(gateway.url + "/", lambda: password, "+14155550123"))


def test_telegram_shows_markup_as_the_text_that_it_is(gateway):
    apprise(TELEGRAM + "\n").send(SUBJECT, TEXT)
    (request,) = gateway.requests
    assert (request.path, request.body["chat_id"]) == (f"/bot123456789:{SECRET}/sendMessage", 4242)
    assert request.body["parse_mode"] == "HTML"
    bare = request.body["text"].replace("<b>", "", 1).replace("</b>", "", 1)  # Apprise makes the subject bold
    assert "<" not in bare
    assert html.unescape(bare).splitlines() == [SUBJECT, *TEXT.splitlines()]


def test_an_sms_is_sent_whole_and_as_written(gateway):
    apprise(TWILIO).send(SUBJECT, TEXT * 5)
    (request,) = gateway.requests
    assert request.body["To"] == "+14155550123"
    assert request.body["Body"].splitlines() == [SUBJECT, *TEXT.splitlines() * 5]


def test_bluebubbles_gets_a_message_that_needs_no_private_api(gateway):
    for _ in range(2):
        bluebubbles(gateway, "p&ss #1").send(SUBJECT, TEXT)
    first, second = gateway.requests
    assert (first.path, first.query) == ("/api/v1/message/text", {"password": "p&ss #1"})
    assert first.body.pop("tempGuid") != second.body["tempGuid"]
    assert first.body == {"chatGuid": "iMessage;-;+14155550123", "message": f"{SUBJECT}\n{TEXT.rstrip()}"}


def fails(texter, caplog, kind=TryLater):
    """Returns the error's words, having looked for the secret."""
    with caplog.at_level(logging.DEBUG), pytest.raises(kind) as failure:
        texter.send(SUBJECT, TEXT)
    assert "zebrafinch" not in caplog.text + "".join(traceback.format_exception(failure.value))
    return str(failure.value)


@pytest.mark.parametrize(("url", "service"), [(TELEGRAM, "Telegram"), (TWILIO, "Twilio")], ids=["bot", "sms"])
def test_a_service_that_refuses_is_named_and_its_token_is_not(gateway, caplog, url, service):
    gateway.status = 401
    assert fails(apprise(url), caplog).startswith(f"{service} did not take the text")


@pytest.mark.parametrize("url", [SECRET, f"nonesuch://{SECRET}", f"tgram://{SECRET}", ""])
def test_an_address_that_is_none_says_what_one_looks_like(gateway, caplog, url):
    assert "tgram://TOKEN/CHAT_ID" in fails(apprise(url), caplog, BadSettings)
    assert gateway.requests == []


def test_a_bot_with_no_chat_does_not_text_whoever_wrote_to_it(gateway, caplog):
    assert "names no chat" in fails(apprise(TELEGRAM.removesuffix("4242")), caplog, BadSettings)
    assert gateway.requests == []


@pytest.mark.parametrize(("status", "words"), [(401, "password"), (500, "HTTP 500"), (307, "HTTP 307")])
def test_a_failure_of_bluebubbles_is_explained_and_no_redirect_is_followed(gateway, caplog, status, words):
    gateway.status = status
    assert words in fails(bluebubbles(gateway), caplog)
    assert len(gateway.requests) == 1


def test_a_mac_that_is_asleep_is_explained(gateway, caplog):
    gateway.shutdown()
    gateway.server_close()
    assert "cannot be reached" in fails(bluebubbles(gateway), caplog)
