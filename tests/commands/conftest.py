import io
import json
import sys
from dataclasses import dataclass

import pytest

from freebusy_itip._frontends.cli import main
from tests.support.office import Office


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def command(capsys, monkeypatch):
    """Runs `freebusy` in this process."""
    for variable in ("FREEBUSY_CONFIG", "FREEBUSY_DEBUG"):
        monkeypatch.delenv(variable, raising=False)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8"))
        outcome = Outcome(main([str(argument) for argument in arguments]), *capsys.readouterr())
        assert "Traceback" not in outcome.err
        assert "freebusy: unexpected" not in outcome.err
        return outcome

    return run


@pytest.fixture
def office(tmp_path, radicale, smtp_server, monkeypatch):
    """On real servers, which its settings file names, so that a command shares its state."""
    monkeypatch.setenv("CALDAV_PASSWORD", radicale.password)
    office = Office(tmp_path, radicale, smtp_server)
    office.configure(
        {
            "calendar": {"url": radicale.url, "username": radicale.username},
            "mail": {"smtp": f"smtp://127.0.0.1:{smtp_server.server.port}"},
        }
    )
    yield office
    office.close()


@pytest.fixture
def config(office):
    return office.folder / "freebusy.toml"


@pytest.fixture
def freebusy(command, office, config):
    """The command, with the office's settings and at its time."""
    return lambda *words, **more: command("--config", config, "--now", office.now.isoformat(), *words, **more)
