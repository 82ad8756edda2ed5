"""An offer on Radicale with 100 events a calendar, warm and cold, against its bare requests."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.bare_requests import BareRequests
from benchmarks.events import events
from benchmarks.figure import Figure
from benchmarks.timing import medians, seconds
from server_fixtures.ports import wait_for_port
from server_fixtures.quirky_proxy import Proxy, Request
from server_fixtures.radicale import PASSWORD, Radicale
from server_fixtures.smtp import SmtpServer
from tests.support.office import INTRODUCTION, Office
from tests.support.people import AGENT, DANA, vcalendar

EVENTS, WARM_ROUNDS, COLD_ROUNDS = 100, 21, 9


def figures() -> Iterator[Figure]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        radicale, smtp = _radicale(stack, folder), _smtp_sink(stack)
        recording = _recorded_offer(folder, radicale, smtp)
        rounds = Rounds(stack.enter_context(closing(Office(folder, radicale, smtp))), recording)
        yield _figure("a warm offer", 1.5, *medians(WARM_ROUNDS, rounds.warm, rounds.warm_and_bare))
        yield _figure("a cold deliver", 2, *medians(COLD_ROUNDS, rounds.cold, rounds.cold_and_bare))


class Rounds:
    """Each method times one offer to a new guest, and leaves the calendar as it found it."""

    def __init__(self, office: Office, recording: dict) -> None:
        self._office, self._recording, self._bare = office, recording, BareRequests(recording)
        self._guests = (f"guest-{number}@alpen.example" for number in count())
        calendar = {"url": office.app.url, "username": office.app.username}
        office.configure(
            {"calendar": calendar, "mail": {"smtp": f"smtp://127.0.0.1:{recording['smtp_port']}"}}
        )
        # Both sides run from bytecode, as installed programs do.
        self._environment = os.environ | {
            "CALDAV_PASSWORD": PASSWORD,
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(office.folder / "bytecode"),
        }

    def warm(self) -> float:
        mail = self._introduction()
        return self._then_release(seconds(lambda: self._office.desk.deliver(mail)))

    def warm_and_bare(self) -> float:
        return self._then_delete(seconds(self._bare.replay))

    def cold(self) -> float:
        mail, office = self._introduction(), self._office
        options = [f"--config={office.folder / 'freebusy.toml'}", f"--now={office.now.isoformat()}"]
        return self._then_release(self._process(["freebusy_itip", *options, "deliver"], mail))

    def cold_and_bare(self) -> float:
        return self._then_delete(
            self._process([BareRequests.__module__], json.dumps(self._recording).encode())
        )

    def _introduction(self) -> bytes:
        self._guest = next(self._guests)
        self._mail = self._office.mail(DANA, [self._guest], INTRODUCTION, cc=[AGENT])
        return self._mail.as_bytes()

    def _process(self, words: list[str], given: bytes) -> float:
        command = [sys.executable, "-m", *words]
        return seconds(lambda: subprocess.run(command, input=given, env=self._environment, check=True))

    def _then_release(self, taken: float) -> float:
        """The guest does not want to meet after all."""
        office = self._office
        if len(office.held()) != 3 or office.desk.workplace.store.outbox.threads():
            sys.exit("The offer was not finished.")
        office.writes(self._guest, [AGENT], "I am not interested in meeting.", after=self._mail)
        if office.held():
            sys.exit("The offer's holds were not released.")
        return taken

    def _then_delete(self, taken: float) -> float:
        self._office.app.delete_all("Work", but_for=_is_the_owners)
        return taken


def _figure(what: str, goal: float, ours: float, bare: float) -> Figure:
    detail = f"{ours * 1000:.0f} ms against {bare * 1000:.0f} ms"
    return Figure(what, ours / bare, "times its bare requests", at_most=goal, detail=detail)


def _is_the_owners(uid: str) -> bool:
    return uid.startswith("private-")


def _radicale(stack: ExitStack, folder: Path) -> Radicale:
    radicale = Radicale(folder / "radicale", "dana", PASSWORD)
    radicale.start()
    stack.callback(radicale.stop)
    radicale.furnished()
    for name in ("Work", "Personal"):
        made_up = events(EVENTS, f"private-{name}")
        radicale.fill(name, ((uid, vcalendar(lines)) for uid, lines in made_up.items()))
    return radicale


def _smtp_sink(stack: ExitStack) -> SmtpServer:
    """In a process of its own, so that it takes no turns with the side that is timed."""
    smtp = SmtpServer()
    options = ["--nosetuid", "--class=aiosmtpd.handlers.Sink", f"--listen=127.0.0.1:{smtp.server.port}"]
    process = stack.enter_context(subprocess.Popen([sys.executable, "-m", "aiosmtpd", *options]))
    stack.callback(process.kill)
    wait_for_port(smtp.server.port)
    return smtp


def _recorded_offer(folder: Path, radicale: Radicale, smtp: SmtpServer) -> dict:
    """What one real offer sends, less finding the calendars."""
    (folder / "recording").mkdir()
    proxy = Proxy(radicale)
    with closing(Office(folder / "recording", proxy)) as office:
        office.desk.tick()  # a first start has more to do
        proxy.requests.clear()
        office.introduce()
    proxy.stop()
    radicale.delete_all("Work", but_for=_is_the_owners)
    reports, writes, (mail,) = proxy.asked("REPORT /"), proxy.asked("PUT /"), office.post.received
    if (len(reports), len(writes)) != (2, 3):
        sys.exit(f"An offer takes {len(reports)} reports and {len(writes)} writes, not 2 and 3.")
    return {
        "url": radicale.url,
        "reports": [_replayable(radicale, request) for request in reports],
        "writes": [_replayable(radicale, request) for request in writes],
        "smtp_port": smtp.server.port,
        "mail": [mail.sender, mail.recipients, mail.raw.decode()],
    }


def _replayable(radicale: Radicale, request: Request) -> dict:
    headers = {name: value for name, value in request.headers.items() if name != "Host"}
    url = radicale.url + request.path.lstrip("/")
    return {"url": url, "method": request.method, "body": request.body, "headers": headers}
