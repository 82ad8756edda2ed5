import smtplib
import socket
import stat
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from freebusy_itip._adapters.mail.lmtp import LmtpListener
from freebusy_itip._core.model.errors import BadInput, BadSettings, TryLater
from server_fixtures.ports import free_port
from tests.mail_transport.samples import incoming

OURS = ["agent@whitfield.example", "dana+agent@whitfield.example"]
MAIL = incoming("Hello")


@pytest.fixture
def port():
    return "127.0.0.1", free_port()


@pytest.fixture
def path():
    with tempfile.TemporaryDirectory() as folder:  # tmp_path can be too long for a socket's name
        yield Path(folder) / "lmtp"


@pytest.fixture
def listen():
    def start(address, receive, accepts=OURS.__contains__):
        listener = LmtpListener(address, lambda recipient: receive if accepts(recipient) else None)
        listener.start()
        listeners.callback(listener.stop)
        return listener

    with ExitStack() as listeners:
        yield start


def connect(address):
    host, port = (str(address), 0) if isinstance(address, Path) else address
    client = smtplib.LMTP(host, port, "localhost", timeout=30)
    client.ehlo()
    return closing(client)


def hand_over(client, raw=MAIL, recipients=OURS, sender="lukas@alpen.example"):
    """The answer to DATA for each accepted recipient."""
    client.mail(sender)
    accepted = [address for address in recipients if client.rcpt(address)[0] == 250]
    return [client.data(raw), *(client.getreply() for _ in accepted[1:])]


def codes(replies):
    return [code for code, _ in replies]


def failing_with(error):
    def fail(_):
        raise error

    return fail


@pytest.mark.parametrize("kind", ["port", "path"])
def test_a_mail_is_received_once_with_its_envelope_and_answered_for_each_recipient(listen, request, kind):
    address, received = request.getfixturevalue(kind), []
    listen(address, received.append)
    with connect(address) as client:
        assert codes(hand_over(client)) == [250, 250]
        assert client.quit()[0] == 221  # no answer is left over
    envelope = "Return-Path: <lukas@alpen.example>\r\n" + "".join(f"Delivered-To: {a}\r\n" for a in OURS)
    assert received == [envelope.encode() + MAIL]


def test_an_unknown_recipient_is_refused_and_capitals_do_not_matter(listen, port):
    received = []
    listen(port, received.append)
    with connect(port) as client:
        refused = client.sendmail("lukas@alpen.example", ["who@whitfield.example", OURS[0].upper()], MAIL)
    assert {address: code for address, (code, _) in refused.items()} == {"who@whitfield.example": 550}
    assert b"who@" not in received[0]


def test_a_bounce_keeps_its_empty_sender(listen, port):
    received = []
    listen(port, received.append)
    with connect(port) as client:
        hand_over(client, sender="")
    assert received[0].startswith(b"Return-Path: <>\r\n")


def test_bad_input_is_refused_for_good_with_its_reason_on_one_line(listen, port):
    listen(port, failing_with(BadInput("Too many parts in “Grüße”.\r\n250 Send fewer.")))
    with connect(port) as client:
        assert hand_over(client) == [(554, b"5.6.0 Too many parts in ?Gr??e?. 250 Send fewer.")] * 2


@pytest.mark.parametrize("error", [TryLater("private"), BadSettings("private"), KeyError("private")])
def test_any_other_failure_leaves_the_mail_with_the_mail_server(listen, port, error):
    listen(port, failing_with(error))
    with connect(port) as client:
        replies = hand_over(client) + hand_over(client)
    assert codes(replies) == [451] * 4
    assert "private" not in str(replies)


def test_a_failure_while_checking_a_recipient_bounces_nothing(listen, port):
    listen(port, print, accepts=failing_with(KeyError()))
    with connect(port) as client:
        client.mail("lukas@alpen.example")
        assert client.rcpt(OURS[0])[0] == 451


def test_long_lines_dots_and_eight_bit_text_arrive_intact(listen, port):
    raw, received = incoming("Grüße", "x" * 200_000 + "\r\n.\r\n..end"), []
    listen(port, received.append)
    with connect(port) as client:
        assert codes(hand_over(client, raw)) == [250, 250]
    assert received[0].endswith(raw)


def test_mail_over_50_mb_is_refused_for_each_recipient(listen, port):
    received = []
    listen(port, received.append)
    with connect(port) as client:
        assert codes(hand_over(client, incoming("Big", ("x" * 2**20 + "\r\n") * 50))) == [552, 552]
        assert codes(hand_over(client)) == [250, 250]
    assert len(received) == 1


def test_slow_work_blocks_no_other_connection_and_is_answered_before_a_stop(listen, port):
    began, may_finish = threading.Event(), threading.Event()
    listener = listen(port, lambda raw: (began.set(), may_finish.wait(30)))
    with ThreadPoolExecutor() as pool, connect(port) as client:
        replies = pool.submit(hand_over, client)
        began.wait(30)
        with connect(port) as other:
            assert other.noop()[0] == 250
        stopped = pool.submit(listener.stop)
        assert not replies.done()
        may_finish.set()
        assert codes(replies.result()) == [250, 250]
        stopped.result()


@pytest.mark.parametrize("kind", ["port", "path"])
def test_an_address_is_in_use_until_its_listener_stops(listen, request, kind):
    address = request.getfixturevalue(kind)
    first = listen(address, print)
    with pytest.raises(BadSettings, match=r"is in use.*choose another address"):
        listen(address, print)
    with connect(address):
        first.stop()
    first.start()
    with connect(address) as client:
        assert client.noop()[0] == 250


def test_a_socket_left_by_a_crash_is_replaced_by_one_closed_to_other_users(listen, path):
    with socket.socket(socket.AF_UNIX) as crashed:
        crashed.bind(str(path))
    listen(path, print)
    assert stat.S_IMODE(path.stat().st_mode) == 0o660


def test_a_file_at_the_sockets_path_is_left_alone(listen, path):
    path.write_text("notes")
    with pytest.raises(BadSettings, match="is in use"):
        listen(path, print)
    assert path.read_text() == "notes"


def test_a_missing_folder_is_named(listen, path):
    with pytest.raises(BadSettings, match="No such file or directory"):
        listen(path / "below", print)
