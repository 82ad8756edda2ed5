import socket
from datetime import datetime

import dns.resolver
import pytest

from freebusy_itip._service.settings.editing import edit_settings
from server_fixtures.certificates import Certificates
from tests.commands.conftest import command
from tests.setup.fake_dns import FakeDns

__all__ = ["command"]

DANA = "dana@whitfield.example"
NOW = datetime.fromisoformat("2027-01-11T09:00:00-08:00")


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch, tmp_path):
    """No real DNS, no other host, and no state outside the test's folder."""
    look_up = socket.getaddrinfo

    def loopback_only(host, *more, **options):
        assert host in ("127.0.0.1", "localhost"), f"a test reached for {host}"
        return look_up(host, *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setattr(dns.resolver, "default_resolver", FakeDns())
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "freebusy.toml"


@pytest.fixture
def connected(path, radicale, smtp_server, monkeypatch):
    """Settings that work, as their owner typed them."""
    monkeypatch.setenv("CALDAV_PASSWORD", radicale.password)
    path.write_text(f"""\
state_dir = "state"

[owner]  # that is me
name = "Dana Whitfield"
email = "{DANA}"
zone = "America/Los_Angeles"

[calendar]
url = "{radicale.url}"
username = "{radicale.username}"
password_env = "CALDAV_PASSWORD"
write = "Work"

[mail]
smtp = "smtp://127.0.0.1:{smtp_server.server.port}"
trust_authserv = "mx.whitfield.example"

[groups.work]
# school run on Fridays
windows = "Mon-Thu 9am-5pm"
""")
    return path


@pytest.fixture
def configure(connected):
    """As in configure({"calendar.write": "Personal"})."""
    return lambda changes: edit_settings(
        connected, {tuple(key.split(".")): value for key, value in changes.items()}, check=False
    )


@pytest.fixture
def report_misses_time(radicale):
    """Radicale takes a time with no zone as UTC, so its report has this event eight hours early."""
    radicale.put(
        "Personal",
        "floating",
        "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//test//EN\r\nBEGIN:VEVENT\r\nUID:floating\r\n"
        "DTSTAMP:20270101T000000Z\r\nDTSTART:20270112T100000\r\nDTEND:20270112T110000\r\n"
        "SUMMARY:Oncologist\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n",
    )


@pytest.fixture
def localhost_certificates(tmp_path):
    return Certificates.issue(tmp_path, "localhost")
