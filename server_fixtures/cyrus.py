"""A real Cyrus on loopback: one user's calendars, which take invitations by LMTP and answer them by SMTP."""

import imaplib
import os
import re
import shutil
import signal
import smtplib
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import icalendar
import pytest
from aiosmtpd.smtp import SMTP, Envelope, Session

from freebusy_itip._adapters.accounts import CalendarAccount, Login
from server_fixtures.calendar_app import CalendarApp
from server_fixtures.ports import free_port, wait_for_port
from server_fixtures.smtp import SmtpServer

HOST, PASSWORD = "127.0.0.1", "sesame"
DEFAULT = "Default"  # the calendar on which Cyrus files invitations
PROGRAMS = Path("/usr/lib/cyrus/bin")
IMAPD = Path("/opt/freebusy-test/cyrus-imapd/usr/lib/cyrus/bin/imapd")  # from install_cyrus.sh
SASLPASSWD = Path("/usr/sbin/saslpasswd2")

# Without caldav_historical_age, Cyrus mails nothing once the real clock has passed the stories' dates.
SETTINGS = """\
configdirectory: {folder}/conf
partition-default: {folder}/spool
sievedir: {folder}/sieve
servername: {domain}
defaultdomain: {domain}
virtdomains: userid
allowplaintext: yes
sasl_pwcheck_method: auxprop
sasl_sasldb_path: {folder}/sasldb2
sasl_mech_list: PLAIN LOGIN
autocreate_quota: 0
httpmodules: caldav
caldav_allowscheduling: on
caldav_historical_age: -1
calendar_user_address_set: {domain}
smtp_backend: host
smtp_host: {host}:{smtp_port}
"""
SERVICES = """\
START {{
  recover cmd="{programs}/ctl_cyrusdb -C {folder}/imapd.conf -r"
}}
SERVICES {{
  imap cmd="{imapd} -C {folder}/imapd.conf" listen="{host}:{imap_port}" proto="tcp4"
  http cmd="{programs}/httpd -C {folder}/imapd.conf" listen="{host}:{http_port}" proto="tcp4"
  lmtp cmd="{programs}/lmtpd -a -C {folder}/imapd.conf" listen="{host}:{lmtp_port}" proto="tcp4"
}}
"""
SIEVE = """\
require ["vnd.cyrus.imip", "variables", "editheader"];
processimip :outcome "outcome" :errstr "reason";
addheader "X-Imip-Outcome" "${outcome} ${reason}";
"""


class Outbox(SmtpServer):
    """Offered AUTH, Cyrus adds an AUTH parameter to MAIL FROM, which aiosmtpd refuses."""

    async def handle_EHLO(  # noqa: N802
        self, smtp: SMTP, session: Session, envelope: Envelope, hostname: str, lines: list[str]
    ) -> list[str]:
        session.host_name = hostname
        return [line for line in lines if not line.startswith("250-AUTH")]


class Cyrus(CalendarApp):
    """`outbox` takes the mail that it sends."""

    def __init__(self, folder: Path, address: str) -> None:
        self.address = address
        self.username, self._domain = address.split("@")
        self.outbox = Outbox()
        ports = {self.outbox.server.port}
        while len(ports) < 4:
            ports.add(free_port())
        self.imap_port, self.http_port, self.lmtp_port = ports - {self.outbox.server.port}
        home = f"/dav/calendars/user/{self.username}/"
        super().__init__(f"http://{HOST}:{self.http_port}", home, (self.username, PASSWORD))
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def account(self) -> CalendarAccount:
        return CalendarAccount(f"{self.url}/", Login(self.username, lambda: PASSWORD), write="Work")

    def start(self) -> None:
        self._configure()
        self.outbox.start()
        folder = self._folder
        command = [PROGRAMS / "master", "-C", folder / "imapd.conf", "-M", folder / "cyrus.conf"]
        self._process = subprocess.Popen(
            [*command, "-p", folder / "pid"], stdin=subprocess.DEVNULL, start_new_session=True
        )
        for port in (self.imap_port, self.http_port, self.lmtp_port):
            wait_for_port(port)
        self._mail_app().logout()  # the first login creates the user
        self._install_sieve()
        for name in ("Work", "Personal"):
            self.make_calendar(name)

    def stop(self) -> None:
        if self._process:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None
        self.outbox.stop()

    def deliver(self, raw: bytes, sender: str) -> str:
        """Returns what `processimip` made of the mail: "added", "updated", or else why not."""
        with smtplib.LMTP(HOST, self.lmtp_port, "localhost", timeout=30) as client:
            client.sendmail(sender, [self.address], re.sub(rb"\r?\n", b"\r\n", raw))
        with self._mail_app() as app:
            app.select(readonly=True)
            _, [(_, header), *_] = app.fetch("*", "(BODY[HEADER.FIELDS (X-Imip-Outcome)])")
        return header.decode().partition(":")[2].strip()

    def import_file(self, calendar_name: str, ical: str) -> None:
        """Many events in one request."""
        self._request("POST", self._path(calendar_name), ical, "text/calendar")

    def events(self, calendar_name: str = DEFAULT) -> list[icalendar.Event]:
        return super().events(calendar_name)

    def answer(self, uid: str, partstat: str) -> None:
        """Press Accept or Decline, as a calendar app does. Cyrus writes the REPLY."""
        whole = self._stored(DEFAULT)[self._hrefs(DEFAULT)[uid]]
        for event in whole.events:
            (user,) = [attendee for attendee in event.attendees if attendee.email == self.address]
            user.params["PARTSTAT"] = partstat
        self.put(DEFAULT, uid, whole.to_ical().decode())

    def _mail_app(self) -> imaplib.IMAP4:
        app = imaplib.IMAP4(HOST, self.imap_port, timeout=30)
        app.login(self.username, PASSWORD)
        return app

    def _configure(self) -> None:
        folder = self._folder
        for name in ("conf/db", "conf/socket", "spool", "sieve"):
            (folder / name).mkdir(parents=True)
        values = {
            "folder": folder,
            "host": HOST,
            "domain": self._domain,
            "programs": PROGRAMS,
            "imapd": IMAPD,
            "imap_port": self.imap_port,
            "http_port": self.http_port,
            "lmtp_port": self.lmtp_port,
            "smtp_port": self.outbox.server.port,
        }
        (folder / "imapd.conf").write_text(SETTINGS.format(**values))
        (folder / "cyrus.conf").write_text(SERVICES.format(**values))
        add_user = [SASLPASSWD, "-p", "-c", "-f", folder / "sasldb2", "-u", self._domain, self.username]
        subprocess.run(add_user, input=PASSWORD, text=True, check=True)
        _give_to_cyrus(folder)

    def _install_sieve(self) -> None:
        scripts = Path(self._run("mbpath", "-S", "-u", self.username))
        scripts.mkdir(parents=True, exist_ok=True)
        (scripts / "imip.script").write_text(SIEVE)
        _give_to_cyrus(self._folder / "sieve")
        self._run("sievec", scripts / "imip.script", scripts / "imip.bc")
        (scripts / "defaultbc").symlink_to("imip.bc")

    def _run(self, program: str, *arguments: str | Path) -> str:
        command = [PROGRAMS / program, "-C", self._folder / "imapd.conf", *arguments]
        return subprocess.check_output(command, text=True, user="cyrus", group="mail").strip()


def _give_to_cyrus(folder: Path) -> None:
    for path in (folder, *folder.rglob("*")):
        shutil.chown(path, "cyrus", "mail")


def what_is_missing() -> str | None:
    if not all(program.exists() for program in (PROGRAMS / "httpd", IMAPD, SASLPASSWD)):
        return "needs Cyrus: see server_fixtures/install_cyrus.sh"
    return "needs Cyrus: only root can start it as the user cyrus" if os.getuid() else None


@contextmanager
def running_cyrus(address: str) -> Iterator[Cyrus]:
    # Not under tmp_path, which other users cannot enter and which is too long for a socket's name.
    with tempfile.TemporaryDirectory(prefix="cyrus-", ignore_cleanup_errors=True) as folder:
        server = Cyrus(Path(folder), address)
        try:
            server.start()
            yield server
        finally:
            server.stop()


def _or_skip(address: str) -> Iterator[Cyrus]:
    if missing := what_is_missing():
        pytest.skip(missing)
    with running_cyrus(address) as server:
        yield server


@pytest.fixture
def cyrus(request: pytest.FixtureRequest) -> Iterator[Cyrus]:
    """The user is Lukas, unless an indirect parameter gives another address."""
    yield from _or_skip(getattr(request, "param", "lukas@alpen.example"))


@pytest.fixture(scope="session")
def shared_cyrus() -> Iterator[Cyrus]:
    """Dana's."""
    yield from _or_skip("dana@whitfield.example")
