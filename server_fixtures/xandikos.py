"""Xandikos on loopback, with the calendars "Work" and "Personal". It is GPL, so it is never imported."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

from freebusy_itip._adapters.accounts import CalendarAccount
from server_fixtures.calendar_app import CalendarApp
from server_fixtures.ports import free_port, wait_for_port


class Xandikos(CalendarApp):
    """It has no logins of its own, and leaves those to a web server in front of it."""

    def __init__(self, folder: Path) -> None:
        self.port = free_port()
        super().__init__(f"http://127.0.0.1:{self.port}", "/user/calendars/")
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def account(self) -> CalendarAccount:
        return CalendarAccount(f"{self.url}/", None, write="Work")

    def start(self) -> None:
        folders = [f"--directory={self._folder / 'data'}", f"--state-dir={self._folder / 'state'}"]
        address = ["--no-detect-systemd", "--listen-address=127.0.0.1", f"--port={self.port}"]
        with (self._folder / "xandikos.log").open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "xandikos", "serve", "--autocreate", *folders, *address],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        wait_for_port(self.port)
        for name in ("Work", "Personal"):
            self.make_calendar(name)

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            self._process = None


@pytest.fixture(scope="session")
def shared_xandikos(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Xandikos]:
    server = Xandikos(tmp_path_factory.mktemp("xandikos"))
    try:
        server.start()
        yield server
    finally:
        server.stop()
