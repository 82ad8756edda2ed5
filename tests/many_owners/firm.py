"""A firm with many owners, on real servers, and the `freebusy run` processes that serve them."""

import os
import resource
import signal
import smtplib
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from email.policy import SMTP
from http.client import HTTPConnection

from freebusy_itip._frontends.demo.radicale_server import RadicaleServer
from server_fixtures.ports import free_port
from tests.support.mail import AUTHSERV, Seen, written
from tests.support.office import INTRODUCTION, toml
from tests.support.people import PACIFIC, jan

DOMAIN, PASSWORD, NOW = "firm.example", "firm-password", jan(11, "9:00")
BOOKED_ONCE = (["offer", "REQUEST"], 1, ["CONFIRMED"])


def until(look, seconds=90, explain=lambda: ""):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.05)
    return found


@dataclass
class Member:
    name: str
    app: RadicaleServer | None = None

    def __post_init__(self):
        self.email, self.agent = f"{self.name}@{DOMAIN}", f"{self.name}+agent@{DOMAIN}"
        self.guest = f"guest-of-{self.name}@alpen.example"

    def introduction(self, **more):
        mail = written(self.email, [self.guest], INTRODUCTION, cc=[self.agent], sent=NOW, **more)
        return mail.as_bytes(policy=SMTP)

    def pick(self, offer):
        return written(self.guest, [self.agent], "B suits me.", after=offer, sent=NOW).as_bytes(policy=SMTP)


def write_settings(folder, member, calendar_port=1, smtp_port=1, **tables):
    settings = {
        "owner": {"name": member.name.title(), "email": member.email, "zone": PACIFIC.key, "auto_book": True},
        "calendar": {
            "url": f"http://127.0.0.1:{calendar_port}/",
            "username": member.name,
            "password_env": "FIRM_PASSWORD",
            "write": "Work",
        },
        "mail": {"smtp": f"smtp://127.0.0.1:{smtp_port}", "trust_authserv": AUTHSERV, "settle": 0},
        "groups.Work": {"tier": 2},
    }
    state_dir = tables.pop("state_dir", f"state/{member.name}")
    for table, keys in tables.items():
        settings.setdefault(table, {}).update(keys)
    text = toml(settings).partition("\n")[2]
    folder.mkdir(exist_ok=True)
    draft = folder / f"{member.name}.draft"
    draft.write_text(f'state_dir = "{state_dir}"\n{text}' if state_dir else text, encoding="utf-8")
    return draft.replace(folder / f"{member.name}.toml")


class Firm:
    def __init__(self, radicale, smtp_server):
        self._radicale, self._post = radicale, smtp_server

    def hire(self, folder, name, **changes):
        member = Member(name, self._radicale.add_user(name, PASSWORD))
        member.app.make_calendar("Work")
        member.app.make_calendar("Personal")
        ports = {"calendar_port": self._radicale.port, "smtp_port": self._post.server.port}
        write_settings(folder, member, **ports | changes)
        return member

    def sent_to(self, address):
        return [Seen(mail) for mail in list(self._post.received) if address in mail.recipients]

    def outcome(self, member):
        """What the guest got, how many notes the owner got, and what is on the calendar.

        A mail counts once for its Message-ID, since a crash just after SMTP's DATA repeats it.
        """
        guests, owners = (
            {mail["Message-ID"]: mail for mail in self.sent_to(address)}.values()
            for address in (member.guest, member.email)
        )
        kinds = [mail.method or ("offer" if mail.rows else mail.subject) for mail in guests]
        return kinds, len(owners), [event["STATUS"] for event in member.app.events("Work")]


class Worker:
    """A real `freebusy run --owners`, which may open no more than 1,024 files."""

    def __init__(self, folder):
        self.folder, self.lmtp, self.metrics = folder, free_port(), free_port()
        self.process, self._log = None, folder.with_suffix(".log")
        self.options = []

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def start(self, *program, patience=90):
        """`program` replaces `-m freebusy_itip`."""
        options = ["--owners", self.folder, "--lmtp", str(self.lmtp), "--metrics", str(self.metrics)]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [
                    sys.executable,
                    *(program or ["-m", "freebusy_itip"]),
                    "--now",
                    NOW.isoformat(),
                    "run",
                    *options,
                    *self.options,
                ],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | {"FIRM_PASSWORD": PASSWORD, "PYTHONIOENCODING": "utf-8"},
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024)),
            )
        self.until(lambda: "Running for" in self.log, patience)

    def until(self, look, seconds=90):
        def alive_and_found():
            assert self.process.poll() is None, self.log
            return look()

        return until(alive_and_found, seconds, lambda: self.log[-5000:])

    def stop(self, how=signal.SIGTERM):
        if self.process:
            self.process.send_signal(how)
            return self.process.wait(90)
        return None


def hand_over(port, raw, *recipients):
    """The LMTP status for each recipient."""
    with closing(smtplib.LMTP("127.0.0.1", port, "localhost", timeout=30)) as client:
        client.ehlo()
        client.mail("sender@alpen.example")
        codes = [client.rcpt(address)[0] for address in recipients]
        taken = [number for number, code in enumerate(codes) if code == 250]
        for number in taken:
            codes[number] = (client.data(raw) if number == taken[0] else client.getreply())[0]
        assert client.noop()[0] == 250  # no answer is left over
        return codes


def get(port, path):
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET", path)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


def measured(port):
    lines = (line.rpartition(" ") for line in get(port, "/metrics")[1].splitlines() if line[0] != "#")
    return {name.removeprefix("freebusy_"): float(value) for name, _, value in lines}
