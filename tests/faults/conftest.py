import signal
import subprocess
import sys

import pytest

from tests.support.office import Office
from tests.system.conftest import Daemon


@pytest.fixture
def served(tmp_path, radicale, smtp_server, monkeypatch):
    """An office on real servers, which its settings file names, so that other processes can work for it."""
    monkeypatch.setenv("CALDAV_PASSWORD", radicale.password)
    office = Office(tmp_path, radicale, smtp_server)
    office.configure(
        {
            "calendar": {"url": radicale.url, "username": radicale.username},
            "mail": {"smtp": f"smtp://127.0.0.1:{smtp_server.server.port}", "settle": 0, "poll": "1s"},
        }
    )
    yield office
    office.close()


@pytest.fixture
def daemon(served):
    daemon = Daemon(served)
    yield daemon
    daemon.stop(signal.SIGKILL)


@pytest.fixture
def process(served):
    """Runs `freebusy` to its end, in a process of its own."""

    def run(*words, stdin=b""):
        options = ["--config", served.folder / "freebusy.toml", "--now", served.now.isoformat()]
        command = [sys.executable, "-m", "freebusy_itip", *options, *words]
        return subprocess.run(command, input=stdin, capture_output=True, check=False, timeout=120)

    return run
