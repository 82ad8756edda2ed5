"""The demo's world: real servers on loopback, the real service, and a clock that can be moved on."""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, make_msgid
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP, Envelope, Session
from icalendar import Event

from freebusy_itip._core.itip.components import calendar_text
from freebusy_itip._core.model.people import Person, domain_of
from freebusy_itip._frontends.demo.radicale_server import RadicaleServer, free_port
from freebusy_itip._service.desk import Desk

ZONE = ZoneInfo("America/Los_Angeles")
DANA = Person("dana@whitfield.example", "Dana Whitfield")
ASSISTANT = Person("dana+agent@whitfield.example")
_HOST, _PASSWORD_VARIABLE, _AUTHSERV = "127.0.0.1", "FREEBUSY_DEMO_PASSWORD", "mx.whitfield.example"
# Days after Monday, start, minutes, calendar, title. Each comes every week.
_DANAS_WEEK = (
    (0, time(13), 120, "Work", "Planning"),
    (1, time(9), 150, "Work", "Client workshop"),
    (1, time(15), 60, "Personal", "Dentist"),
    (2, time(11), 360, "Work", "Board meeting"),
    (3, time(12), 60, "Personal", "Lunch with Sam"),
    (3, time(14), 120, "Work", "Interviews"),
    (4, time(9), 120, "Personal", "School play"),
)


@dataclass
class Stage:
    radicale: RadicaleServer
    now: datetime
    desk: Desk = field(init=False)
    unread: list[EmailMessage] = field(default_factory=list)

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:  # noqa: N802
        self.unread.append(message_from_bytes(envelope.original_content or b"", policy=policy.default))
        return "250 OK"

    def write(
        self, sender: Person, to: Sequence[Person], subject: str, text: str, after: EmailMessage | None = None
    ) -> EmailMessage:
        """A mail as Dana's server would hand it over. The first recipient is on To, the rest on Cc."""
        self.now += timedelta(minutes=20)
        mail, domain = EmailMessage(), domain_of(sender.address)
        first, *copied = (formataddr((person.name, person.address)) for person in to)
        mail["Authentication-Results"] = f"{_AUTHSERV}; dmarc=pass header.from={domain}"
        mail["From"], mail["To"] = formataddr((sender.name, sender.address)), first
        if copied:
            mail["Cc"] = ", ".join(copied)
        mail["Subject"], mail["Date"] = subject, format_datetime(self.now)
        mail["Message-ID"] = make_msgid(domain=domain)
        if after:
            mail["In-Reply-To"] = after["Message-ID"]
        mail.set_content(text)
        return mail

    def deliver(self, mail: EmailMessage) -> list[EmailMessage]:
        """Returns the mail that it led to."""
        self.desk.deliver(mail.as_bytes())
        sent, self.unread = self.unread, []
        return sent

    def fill_calendars(self) -> None:
        for name in ("Work", "Personal"):
            self.radicale.make_calendar(name)
        for number, (days, start, minutes, calendar, title) in enumerate(_DANAS_WEEK):
            begins = datetime.combine(self.now.date() + timedelta(days), start, ZONE)
            event = Event.new(
                uid=f"dana-{number}", summary=title, start=begins, stamp=self.now.astimezone(UTC)
            )
            event.add("DURATION", timedelta(minutes=minutes))
            event.add("RRULE", {"FREQ": "WEEKLY"})
            self.radicale.put(calendar, event.uid, calendar_text([event]))


@contextmanager
def open_stage(now: datetime | None) -> Iterator[Stage]:
    """It starts on the coming Monday, so that a calendar app finds the holds close to today."""
    today = (now or datetime.now(UTC)).astimezone(ZONE).date()
    monday = datetime.combine(today + timedelta(7 - today.weekday()), time(9), ZONE)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="freebusy-demo-")))
        os.environ[_PASSWORD_VARIABLE] = secrets.token_hex(4)
        stage = Stage(RadicaleServer(folder / "radicale", "dana", os.environ[_PASSWORD_VARIABLE]), monday)
        stack.callback(stage.radicale.stop)
        stage.radicale.start()
        stage.fill_calendars()
        smtp = Controller(
            stage, hostname=_HOST, port=free_port(), server_hostname="demo.example", ready_timeout=30
        )
        smtp.start()
        stack.callback(smtp.stop)
        settings = folder / "freebusy.toml"
        settings.write_text(_settings(stage.radicale.url, smtp.port), encoding="utf-8")
        stage.desk = stack.enter_context(closing(Desk.open(settings, lambda: stage.now)))
        yield stage


def _settings(calendar_url: str, smtp_port: int) -> str:
    return f"""
        state_dir = "state"
        [owner]
        name = "{DANA.name}"
        email = "{DANA.address}"
        zone = "{ZONE.key}"
        auto_book = true
        [calendar]
        url = "{calendar_url}"
        username = "dana"
        password_env = "{_PASSWORD_VARIABLE}"
        write = "Work"
        [mail]
        smtp = "smtp://{_HOST}:{smtp_port}"
        trust_authserv = "{_AUTHSERV}"
        [groups.Work]
        tier = "manage"
        link = "https://meet.example/{{random}}"
    """
