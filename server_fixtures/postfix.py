"""Debian's Postfix on loopback, with the files in deploy/postfix and a queue of its own."""

import os
import shutil
import smtplib
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pytest

from server_fixtures.ports import free_port, wait_for_port

SHIPPED = Path(__file__).parents[1] / "deploy" / "postfix"
UNPACKED = Path("/opt/freebusy-test/postfix")
LIBRARIES = UNPACKED / "usr/lib/postfix"
USER = "mail"  # the package is only unpacked, so there is no user called postfix
_QUEUES = ("incoming", "active", "deferred", "hold", "corrupt")
_OTHER_FOLDERS = ("bounce", "defer", "flush", "trace", "private", "public", "maildrop")


class Postfix:
    """Only places, the domain, the port and waiting times differ from what is shipped. No mail leaves."""

    def __init__(self, folder: Path) -> None:
        self.port = free_port()
        self._folder, self._config, self._queue = folder, folder / "config", folder / "queue"
        self._environment = {"LD_LIBRARY_PATH": str(LIBRARIES), "MAIL_CONFIG": str(self._config)}
        self._process: subprocess.Popen[bytes] | None = None

    def start(self, domain: str, workers: Mapping[str, int]) -> None:
        """`workers` has the LMTP port for each address."""
        self._make_folders()
        self._run("postconf", "-e", *(f"{key}={value}" for key, value in self._overrides(domain).items()))
        self._run("postconf", "-MX", "smtp/inet", "smtp/unix")
        self._run("postconf", "-Me", f"127.0.0.1:{self.port}/inet=127.0.0.1:{self.port} inet n - n - - smtpd")
        self._route(workers)
        for file in self._config.iterdir():  # Postfix waits for a file that has just changed
            os.utime(file, (file.stat().st_mtime - 10,) * 2)
        self._process = subprocess.Popen(
            [LIBRARIES / "sbin/master"], env=self._environment, stdin=subprocess.DEVNULL
        )
        wait_for_port(self.port)

    def stop(self) -> None:
        if self._process:
            self._process.terminate()  # it ends its own children
            self._process.wait(30)

    def send(self, raw: bytes, sender: str, recipients: Sequence[str]) -> None:
        with smtplib.SMTP("127.0.0.1", self.port, "client.test", timeout=60) as client:
            client.sendmail(sender, recipients, raw)

    def queued(self) -> int:
        return sum(len(files) for name in _QUEUES for _, _, files in os.walk(self._queue / name))

    @property
    def log(self) -> str:
        return (self._folder / "log").read_text(errors="replace")

    def _route(self, workers: Mapping[str, int]) -> None:
        """In the form of the shipped table's last line."""
        table = self._config / "owners"
        transport = table.read_text().split()[-1].rpartition(":")[0]
        table.write_text("".join(f"{address} {transport}:{port}\n" for address, port in workers.items()))
        self._run("postmap", f"hash:{table}")

    def _make_folders(self) -> None:
        self._folder.chmod(0o755)
        shutil.copytree(SHIPPED, self._config)
        (self._queue / "pid").mkdir(parents=True)
        for folder in (self._folder / "data", *(self._queue / name for name in _QUEUES + _OTHER_FOLDERS)):
            folder.mkdir(mode=0o700)
            shutil.chown(folder, USER)

    def _overrides(self, domain: str) -> dict[str, object]:
        return {
            "relay_domains": domain,
            "queue_directory": self._queue,
            "data_directory": self._folder / "data",
            "daemon_directory": LIBRARIES / "sbin",
            "command_directory": UNPACKED / "usr/sbin",
            "shlib_directory": LIBRARIES,
            "meta_directory": self._config,
            "maillog_file": self._folder / "log",
            "maillog_file_prefixes": self._folder,
            "import_environment": f"MAIL_CONFIG LD_LIBRARY_PATH={LIBRARIES}",
            "mail_owner": USER,
            "setgid_group": "daemon",
            "inet_interfaces": "127.0.0.1",
            "inet_protocols": "ipv4",
            "smtpd_peername_lookup": "no",
            "default_transport": "error:No mail leaves a test",
            "queue_run_delay": "1s",
            "minimal_backoff_time": "1s",
            "maximal_backoff_time": "2s",
            "in_flow_delay": "0",
        }

    def _run(self, program: str, *arguments: str) -> None:
        done = subprocess.run(
            [UNPACKED / "usr/sbin" / program, *arguments],
            env=self._environment,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stderr}")


@pytest.fixture
def postfix() -> Iterator[Postfix]:
    if not (UNPACKED / "unpacked").exists() or os.geteuid() != 0:
        pytest.skip("needs root and Postfix: run server_fixtures/install_postfix.sh")
    with tempfile.TemporaryDirectory(prefix="postfix-") as folder:  # its user cannot enter tmp_path
        server = Postfix(Path(folder))
        try:
            yield server
        finally:
            server.stop()
