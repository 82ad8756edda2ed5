"""A newcomer at a real terminal, from no settings to a first held offer."""

import json
import os
import pty
import select
import signal
import subprocess
import sys
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest

from freebusy_itip._adapters.accounts import Login, Security
from tests.setup.conftest import DANA, NOW
from tests.support.mail import Seen, written

AGENT, LUKAS = "dana+agent@whitfield.example", "lukas@example.org"


class Terminal:
    def __init__(self, command):
        self._master, slave = pty.openpty()
        self.process = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=Path(__file__).parents[2],
            # A test run in the background ignores Ctrl-C, and would pass that on.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(slave)
        self.screen, self._read_to = "", 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        print(self.screen)

    def shows(self, text):
        while (found := self.screen.find(text, self._read_to)) < 0:
            more = b""
            with suppress(OSError):  # how Linux says that the program has ended
                more = os.read(self._master, 4096) if select.select([self._master], [], [], 60)[0] else b""
            assert more, f"{text!r} never came"
            self.screen += more.decode().replace("\r", "")
        self._read_to = found + len(text)

    def interrupt(self):
        """Python misses a Ctrl-C that comes between its prompt and its read, so press it again."""
        for _ in range(3):
            self.process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(5)

    def answers(self, **answers):
        for key, text in answers.items():
            self.shows(f"\n{key}")
            self.shows(": ")
            os.write(self._master, f"{text}\n".encode())


@pytest.mark.system
def test_from_no_settings_to_a_first_held_offer(
    path, radicale, dovecot, smtp_server, localhost_certificates, monkeypatch
):
    dovecot.certificates = localhost_certificates
    dovecot.restart()
    smtp_server.require(Security.STARTTLS, localhost_certificates, Login("dana", lambda: dovecot.password))
    records = {
        "_imaps._tcp.whitfield.example SRV": [f"0 1 {dovecot.imaps_port} localhost."],
        "_submission._tcp.whitfield.example SRV": [f"0 1 {smtp_server.server.port} localhost."],
    }
    monkeypatch.setenv("FAKE_DNS", json.dumps(records))
    monkeypatch.setenv("SSL_CERT_FILE", str(localhost_certificates.ca_file))
    monkeypatch.setenv("CALDAV_PASSWORD", radicale.password)
    monkeypatch.setenv("MAIL_PASSWORD", dovecot.password)

    def freebusy(command, minutes=0):
        now = (NOW + timedelta(minutes=minutes)).isoformat()
        return [sys.executable, "-m", "tests.setup.fake_dns", "--config", path, "--now", now, command]

    def dana_sends(*arguments, **more):
        raw = written(DANA, *arguments, sent=NOW, dmarc=None, **more).as_bytes()
        dovecot.deliver(raw, DANA, AGENT)
        dovecot.save_to_sent(raw)

    with Terminal(freebusy("setup")) as terminal:
        terminal.answers(address=DANA)
        terminal.shows("localhost, outside whitfield.example")
        terminal.answers(servers="yes", calendar=f"radicale {radicale.url}", calendar_user=radicale.username)
        terminal.answers(calendar_secret="CALDAV_PASSWORD", mail_user="dana", mail_secret="MAIL_PASSWORD")
        terminal.answers(aliases="", name="Dana Whitfield", zone="PST")
        terminal.shows("\nzone")
        terminal.interrupt()
        terminal.shows("Your answers are kept")
        assert terminal.process.wait() == 130
    assert not path.exists()

    with Terminal(freebusy("setup")) as terminal:
        terminal.answers(zone="Los Angeles", sends="", write="Work", busy="", work_hours="Mon-Fri 9am-5pm")
        terminal.answers(family_hours="skip", length="", auto_book="yes", texts="", travel="", checks="")
        terminal.shows("Reply to it")
        dana_sends([AGENT], "Here I am.", after=smtp_server.received[0].message)
        terminal.answers(proof="yes")
        terminal.shows("is proven to be yours")
        terminal.shows("three held times")
        assert terminal.process.wait() == 0
    assert radicale.events("Work") == []
    assert not {radicale.password, dovecot.password} & set(path.read_text().split('"'))

    dana_sends([LUKAS], "My assistant will find us a time next week.", cc=[AGENT])
    for minutes in (1, 5):  # one pass fetches the mail, and one finds that it has settled
        with Terminal(freebusy("tick", minutes)) as terminal:
            assert terminal.process.wait() == 0
    _, offer = map(Seen, smtp_server.received)
    assert LUKAS in offer.to
    assert len(offer.rows) == 3
    assert [event["STATUS"] for event in radicale.events("Work")] == ["TENTATIVE"] * 3
