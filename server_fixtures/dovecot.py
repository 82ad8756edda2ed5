"""A real Dovecot on loopback, with one mailbox that takes mail by LMTP and serves it by IMAP."""

import grp
import imaplib
import os
import pwd
import re
import shutil
import signal
import smtplib
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from freebusy_itip._adapters.accounts import Login, MailServer, Security
from server_fixtures.certificates import Certificates
from server_fixtures.ports import free_port, wait_for_port

HOST, USERNAME, PASSWORD = "127.0.0.1", "dana", "sesame"
PROGRAM = shutil.which("dovecot", path=f"{os.environ.get('PATH', '')}:/usr/sbin:/usr/local/sbin")

# With no chroot and one user for every process, it needs no root.
CONFIGURATION = """\
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
hostname = dovecot.test
protocols = imap lmtp
listen = {host}
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:{folder}/mail
mail_fsync = never
auth_failure_delay = 0
auth_mechanisms = plain xoauth2
passdb {{
  driver = passwd-file
  args = {folder}/users
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail allow_all_users=yes
}}
namespace inbox {{
  inbox = yes
  separator = /
  {sent}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {imap_port}
  }}
  inet_listener imaps {{
    port = {imaps_port}
  }}
}}
service lmtp {{
  inet_listener lmtp {{
    port = {lmtp_port}
  }}
}}
{tls}
{extra}
"""
SENT = 'mailbox "{name}" {{\n    special_use = \\Sent\n    auto = create\n  }}'


class Dovecot:
    """The attributes set here take effect at the next start."""

    def __init__(self, folder: Path) -> None:
        self.password = PASSWORD  # which XOAUTH2 takes as the token
        self.sent: str | None = "Sent"  # the folder marked as Sent
        self.certificates: Certificates | None = None
        self.extra = ""  # more lines for dovecot.conf
        self.imap_port, self.imaps_port, self.lmtp_port = _distinct_ports(3)
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def imap(self) -> MailServer:
        return MailServer(HOST, self.imap_port, Security.NONE, Login(USERNAME, lambda: self.password))

    def imap_over(self, security: Security) -> MailServer:
        port = self.imaps_port if security is Security.TLS else self.imap_port
        ca_file = self.certificates.ca_file if self.certificates else None
        return replace(self.imap, port=port, security=security, ca_file=ca_file)

    def start(self) -> None:
        command = [PROGRAM, "-F", "-c", self._configure()]
        self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
        wait_for_port(self.imap_port)
        wait_for_port(self.lmtp_port)

    def stop(self) -> None:
        """Abruptly, with the open connections: a polite stop lets them live on."""
        if self._process:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None
            _wait_until_closed(self.imap_port, self.imaps_port, self.lmtp_port)
            (self._folder / "run" / "master.pid").unlink(missing_ok=True)

    def restart(self) -> None:
        self.stop()
        self.start()

    def deliver(self, raw: bytes, sender: str = "sender@example.org", to: str = "dana@example.org") -> None:
        """Into the inbox, whoever `to` is. Dovecot writes both addresses into the headers."""
        with smtplib.LMTP(HOST, self.lmtp_port, "localhost") as client:
            client.sendmail(sender, [to], re.sub(rb"\r?\n", b"\r\n", raw))

    def save_to_sent(self, raw: bytes) -> None:
        self.save(self.sent, raw)

    def save(self, folder: str, raw: bytes, arrived: datetime | None = None) -> None:
        with self.mail_app() as app:
            app.create(f'"{folder}"')
            status, reason = app.append(f'"{folder}"', None, arrived or datetime.now(UTC), raw)
            assert status == "OK", reason

    def flags(self, folder: str = "INBOX") -> list[set[str]]:
        """Of each mail, in order. \\Recent stays until some client opens the folder for writing."""
        with self.mail_app() as app:
            _, [count] = app.select(f'"{folder}"', readonly=True)
            lines = app.fetch("1:*", "(FLAGS)")[1] if int(count) else []
            return [{flag.decode() for flag in imaplib.ParseFlags(line)} for line in lines]

    def renumber(self) -> None:
        """Gives the inbox a new UIDVALIDITY, as a restore from a backup does."""
        self.stop()
        for index in (self._folder / "mail").glob("dovecot*"):
            if not index.name.startswith("dovecot-uidvalidity"):
                index.unlink()
        self.start()

    @contextmanager
    def mail_app(self) -> Iterator[imaplib.IMAP4]:
        """The owner's own connection."""
        with imaplib.IMAP4(HOST, self.imap_port, timeout=30) as app:
            app.authenticate("PLAIN", lambda _: f"\0{USERNAME}\0{self.password}".encode())
            yield app

    def _configure(self) -> Path:
        # Dovecot refuses to keep mail as root.
        user = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
        self._folder.chmod(0o755)
        (self._folder / "mail").mkdir(exist_ok=True)
        os.chown(self._folder / "mail", user.pw_uid, user.pw_gid)
        (self._folder / "users").write_bytes(f"{USERNAME}:{{PLAIN}}{self.password}\n".encode())
        (self._folder / "users").chmod(0o644)
        pem = self.certificates and self.certificates.server_file
        text = CONFIGURATION.format(
            folder=self._folder,
            host=HOST,
            user=user.pw_name,
            group=grp.getgrgid(user.pw_gid).gr_name,
            sent=SENT.format(name=self.sent) if self.sent else "",
            imap_port=self.imap_port,
            imaps_port=self.imaps_port if pem else 0,
            lmtp_port=self.lmtp_port,
            tls=f"ssl = yes\nssl_cert = <{pem}\nssl_key = <{pem}" if pem else "ssl = no",
            extra=self.extra,
        )
        (self._folder / "dovecot.conf").write_text(text)
        return self._folder / "dovecot.conf"


def _distinct_ports(count: int) -> set[int]:
    ports: set[int] = set()
    while len(ports) < count:
        ports.add(free_port())
    return ports


def _wait_until_closed(*ports: int) -> None:
    """The killed children hold the listening sockets a moment longer than their parent."""
    for port in ports:
        for _ in range(1000):
            with socket.socket() as probe:
                if probe.connect_ex((HOST, port)):
                    break
            time.sleep(0.01)


def _is_usable() -> bool:
    version = PROGRAM and subprocess.run([PROGRAM, "--version"], capture_output=True, check=False).stdout
    return bool(version and version.startswith(b"2.3"))


@pytest.fixture
def dovecot() -> Iterator[Dovecot]:
    if not _is_usable():
        pytest.skip("needs Dovecot: version 2.3, from the packages dovecot-imapd and dovecot-lmtpd")
    # Not under tmp_path, which other users cannot enter and which is too long for a socket's name.
    with tempfile.TemporaryDirectory(prefix="dovecot-", ignore_cleanup_errors=True) as folder:
        server = Dovecot(Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.stop()
