"""Real Hermes Agent, with a home of its own and nothing to reach but loopback."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from server_fixtures.hermes_peers import TOPIC, Peers, running_peers
from server_fixtures.install_hermes import VERSION, hermes_program


class Hermes:
    def __init__(self, program: Path, home: Path, peers: Peers) -> None:
        self._program, self.home, self.peers = program, home, peers
        model = {"provider": "custom", "base_url": f"{peers.url}/v1", "default": "mock", "api_key": "x"}
        files = {
            "config.yaml": {
                "model": {**model, "context_length": 256_000},
                "model_catalog": {"enabled": False},
                "security": {"tirith_enabled": False, "allow_lazy_installs": False},
                "auxiliary": {"title_generation": {"enabled": False}},
                "approvals": {"timeout": 300},
            },
            # With these, it looks for neither an update nor lists of models.
            ".update_check": {"ts": time.time(), "behind": 0, "rev": None, "ver": VERSION},
            "models_dev_cache.json": {"none": {"models": {}}},
            "cache/openrouter_model_metadata.json": {"none": {"context_length": 1}},
        }
        (home / "cache").mkdir()
        for name, content in files.items():
            (home / name).write_text(json.dumps(content))
        self._environment = {
            "PATH": os.defpath,
            "HOME": str(home),
            "HERMES_HOME": str(home),
            "http_proxy": peers.url,
            "https_proxy": peers.url,
            "no_proxy": "127.0.0.1",
            "NTFY_SERVER_URL": peers.url,
            **dict.fromkeys(["NTFY_TOPIC", "NTFY_HOME_CHANNEL", "NTFY_ALLOWED_USERS"], TOPIC),
        }

    def configure(self, **tables: object) -> None:
        """Before Hermes has rewritten the file, which is then no longer JSON."""
        file = self.home / "config.yaml"
        file.write_text(json.dumps(json.loads(file.read_text()) | tables))

    def run(self, *words: str) -> str:
        done = subprocess.run(
            [self._program, *words],
            env=self._environment,
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    @contextmanager
    def gateway(self) -> Iterator[None]:
        with (self.home / "gateway.out").open("w") as log:
            process = self._gateway = subprocess.Popen(
                [self._program, "gateway", "run"],
                env=self._environment,
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
            try:
                yield
            finally:
                process.kill()
                process.wait()

    def say(self, text: str, expecting: str = "") -> str:
        """As the owner, in the chat."""
        self._let_it_rest()
        self.peers.typed.put(text)
        return self.peers.hear(expecting)

    def _let_it_rest(self) -> None:
        """It is busy for a moment after each reply, and drops a plugin's command that comes then."""
        resting = 0
        while resting < 6:
            time.sleep(0.05)
            with suppress(OSError):  # a thread has ended
                threads = Path(f"/proc/{self._gateway.pid}/task").glob("*/stat")
                states = {thread.read_text().rpartition(") ")[2][0] for thread in threads}
                resting = 0 if states & {"R", "D"} else resting + 1


@pytest.fixture
def hermes(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Hermes]:
    try:
        program = hermes_program()
    except subprocess.CalledProcessError:
        pytest.skip(f"needs Hermes {VERSION} from the package index, and so Python 3.11 to 3.13")
    with running_peers() as peers:
        yield Hermes(program, tmp_path_factory.mktemp("hermes"), peers)
    assert peers.outside == []
