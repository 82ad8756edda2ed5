import os
import signal
import subprocess
import sys
import time

import pytest

from tests.commands.conftest import command, config, freebusy, office

__all__ = ["command", "config", "freebusy", "office"]

PATIENCE = 60  # seconds; far longer than anything takes, and far shorter than the daemon's `poll`


class Daemon:
    """A real `freebusy run`."""

    def __init__(self, office):
        self._office, self._log, self._process = office, office.folder / "daemon.log", None

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def start(self, ready):
        options = ["--config", self._office.folder / "freebusy.toml", "--now", self._office.now.isoformat()]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "freebusy_itip", *options, "run"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            )
        self.until(lambda: ready in self.log)

    def until(self, look):
        deadline = time.monotonic() + PATIENCE
        while not (found := look()):
            assert self._process.poll() is None, self.log
            assert time.monotonic() < deadline, self.log
            time.sleep(0.05)
        return found

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        if self._process:
            self._process.send_signal(how)
            return self._process.wait(PATIENCE)
        return None


@pytest.fixture
def daemon(office):
    office.configure({"mail": {"settle": "1s", "poll": "1h"}})
    daemon = Daemon(office)
    yield daemon
    daemon.stop(signal.SIGKILL)
