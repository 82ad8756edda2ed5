"""What other servers do, and Dovecot cannot be made to do on cue."""

import socket
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest

from freebusy_itip._adapters.accounts import Login, MailServer, Security
from freebusy_itip._adapters.mail import imap_session
from freebusy_itip._adapters.mail.imap import Folder
from freebusy_itip._core.model.errors import TryLater
from tests.mail_transport.reader import FOR_EVER


class Script(StreamRequestHandler):
    """Answers each command with the lines in `server.replies`, and then OK."""

    def handle(self):
        self.wfile.write(b"* OK ready\r\n")
        for line in self.rfile:
            if line != b"DONE\r\n":
                tag, command = line.decode().replace(" UID ", " ", 1).split()[:2]
            else:
                command = "DONE"
            self.server.commands.append(command)
            reply = self.server.replies.get(command, "")
            if command != "IDLE" and "TAG" not in reply:
                reply += "TAG OK done\n"
            self.wfile.write(reply.replace("TAG", tag).replace("\n", "\r\n").encode())


@pytest.fixture
def scripted():
    with ThreadingTCPServer(("127.0.0.1", 0), Script) as server:
        server.daemon_threads, server.commands = True, []
        server.imap = MailServer(*server.server_address, Security.NONE, Login("dana", lambda: "hunter2"))
        server.replies = {
            "CAPABILITY": "* CAPABILITY IMAP4rev1 IDLE\n",
            "EXAMINE": "* 1 EXISTS\n* OK [UIDVALIDITY 1] ok\n* OK [UIDNEXT 8] ok\n",
            "SEARCH": "* SEARCH 7\n",
            "LOGOUT": "* BYE\n",
        }
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_news_that_comes_with_the_first_line_of_idle_ends_the_wait(scripted, follow, monkeypatch):
    monkeypatch.setattr(imap_session, "_IDLE_SECONDS", 0.05)
    scripted.replies["IDLE"] = "+ idling\n* 2 EXISTS\n"
    follow(scripted.imap).mailbox.wait(FOR_EVER, threading.Event())
    assert scripted.commands[-2:] == ["IDLE", "DONE"]


@pytest.mark.parametrize(
    ("replies", "attempts"), [({"CAPABILITY": "* CAPABILITY IMAP4rev1\n"}, 0), ({"IDLE": "TAG NO busy\n"}, 1)]
)
def test_without_idle_a_wait_sleeps(scripted, follow, replies, attempts):
    scripted.replies |= replies
    reader, stop = follow(scripted.imap), threading.Event()
    threading.Timer(0.3, stop.set).start()
    reader.mailbox.wait(FOR_EVER, stop)
    assert stop.is_set()
    assert scripted.commands.count("IDLE") <= attempts


def test_the_end_is_found_without_uidnext(scripted, follow):
    scripted.replies["EXAMINE"] = "* 1 EXISTS\n* OK [UIDVALIDITY 1] ok\n"
    assert follow(scripted.imap).cursors[Folder.INBOX].last_uid == 7


def test_mail_that_the_server_withholds_is_not_skipped(scripted, follow):
    reader = follow(scripted.imap)
    scripted.replies |= {"SEARCH": "* SEARCH 8 9\n", "FETCH": "* 3 FETCH (UID 9 RFC822.SIZE 5)\n"}
    with pytest.raises(TryLater, match="lists mail 8 of 'INBOX' but does not hand it over"):
        reader.subjects()


def test_a_garbled_reply_is_a_reason_to_try_later(scripted, follow):
    scripted.replies["EXAMINE"] = "* OK [UIDVALIDITY soon] ok\n"
    with pytest.raises(TryLater, match="failed to open the folder 'INBOX'"):
        follow(scripted.imap)


@pytest.mark.parametrize(
    ("reply", "cause"), [("BAD hunter2?", "refused the login"), ("NO [UNAVAILABLE] hunter2", "just now")]
)
def test_a_password_that_the_server_repeats_is_not_passed_on(scripted, follow, reply, cause):
    scripted.replies["LOGIN"] = f"TAG {reply}\n"
    with pytest.raises(TryLater, match=cause) as raised:
        follow(scripted.imap)
    assert "hunter2" not in str(raised.value)
    assert raised.value.__cause__ is None


def test_a_silent_server_is_given_up_on(follow):
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(TryLater, match="in time"):
        follow(MailServer(*silent.getsockname(), Security.NONE), timeout=0.05)
