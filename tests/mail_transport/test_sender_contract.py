"""What holds for the real sender and for the fake alike."""

from types import SimpleNamespace

import pytest

from freebusy_itip._adapters.mail.compose import compose
from freebusy_itip._adapters.mail.smtp import Sent, SmtpSender
from freebusy_itip._core.model.errors import TryLater
from freebusy_itip._core.model.people import Person
from server_fixtures.smtp import FakeSender
from tests.mail_transport.samples import ASSISTANT, INVITATION, LUKAS, NOW, PRIYA, outgoing


@pytest.fixture(params=["aiosmtpd", "fake"])
def post(request):
    if request.param == "fake":
        sender = far_end = FakeSender()
        stop, start = (lambda: setattr(sender, "down", True)), (lambda: setattr(sender, "down", False))
    else:
        far_end = request.getfixturevalue("smtp_server")
        sender, stop, start = SmtpSender(far_end.server), far_end.stop, far_end.start
    return SimpleNamespace(
        send=sender.send, received=far_end.received, refuse=far_end.refuse, stop=stop, start=start
    )


def test_a_mail_reaches_to_and_cc_once_each_and_unchanged(post):
    mail = outgoing(cc=(PRIYA, LUKAS), text="One\n.\n..\nTwo\n", calendar=INVITATION)
    assert post.send(mail, NOW) == Sent()
    (received,) = post.received
    assert (received.sender, received.recipients) == (ASSISTANT.address, [LUKAS.address, PRIYA.address])
    assert received.raw == compose(mail, NOW).as_bytes()
    assert received.message["Subject"] == "Catching up"


def test_one_refused_recipient_does_not_stop_the_others(post):
    post.refuse.add(LUKAS.address)
    sent = post.send(outgoing(cc=(PRIYA,)), NOW)
    assert sent == Sent((LUKAS.address,), reason="550 5.1.1 No such user")
    assert [mail.recipients for mail in post.received] == [[PRIYA.address]]


def test_everyone_refused_is_a_result_and_not_an_error(post):
    post.refuse.update({LUKAS.address, PRIYA.address})
    assert post.send(outgoing(cc=(PRIYA,)), NOW).refused == (LUKAS.address, PRIYA.address)
    assert post.received == []


@pytest.mark.parametrize("address", ["jürg@alpen.example", "a@b>\r\nRCPT TO:<eve@evil.example", "nobody"])
def test_an_address_that_cannot_be_written_is_refused(post, address):
    sent = post.send(outgoing(to=(Person(address), Person("lukas@zürich.example"))), NOW)
    assert sent.refused == (address,)
    assert [mail.recipients for mail in post.received] == [["lukas@xn--zrich-kva.example"]]


def test_an_assistant_at_an_international_domain_learns_the_id_that_replies_will_name(post):
    sent = post.send(outgoing(sender=Person("agent@zürich.example"), message_id="<1@zürich.example>"), NOW)
    assert sent.message_id == post.received[0].message["Message-ID"] == "<1@xn--zrich-kva.example>"


def test_a_server_that_is_down_only_delays_the_mail(post):
    post.stop()
    with pytest.raises(TryLater, match="refused the connection"):
        post.send(outgoing(), NOW)
    post.start()
    post.send(outgoing(), NOW)
    assert len(post.received) == 1
