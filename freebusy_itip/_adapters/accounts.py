"""Where the owner's servers are, and how to log in to them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from freebusy_itip._core.availability.events import AllDay as AllDay

# Fetched for each login and never kept, since a command may print a token that expires.
Secret = Callable[[], str]


class Security(StrEnum):
    TLS = "tls"
    STARTTLS = "starttls"
    NONE = "none"  # loopback only


@dataclass(frozen=True, slots=True)
class Login:
    username: str
    secret: Secret
    is_token: bool = False  # XOAUTH2 for mail, Bearer for CalDAV


@dataclass(frozen=True, slots=True)
class MailServer:
    host: str
    port: int
    security: Security
    login: Login | None = None
    ca_file: Path | None = None  # for a private certificate authority


class BusyMode(StrEnum):
    AUTO = "auto"  # free-busy-query, or events where the server has no such report
    EVENTS = "events"


@dataclass(frozen=True, slots=True)
class CalendarAccount:
    url: str  # or a bare domain or mail address, to be found by RFC 6764
    login: Login | None
    write: str  # a display name or a URL
    read: tuple[str, ...] | None = None  # names or URLs besides `write`; None is all of them
    feeds: tuple[str, ...] = ()  # .ics addresses, or absolute paths of files
    mode: BusyMode = BusyMode.AUTO
    all_day: AllDay = AllDay.UNLESS_FREE
    ca_file: Path | None = None
    # By address, each like one of `read` or of `feeds`
    colleagues_calendars: Mapping[str, str] = field(default_factory=dict)
    colleagues_feeds: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class AppriseAccount:
    """Telegram, SMS and the rest. The address holds a token, so all of it is a secret."""

    url: Secret


@dataclass(frozen=True, slots=True)
class BlueBubblesAccount:
    """iMessage, through a BlueBubbles server on the owner's Mac."""

    url: str
    password: Secret
    to: str  # the owner's own number or Apple ID


@dataclass(frozen=True, slots=True)
class HermesAccount:
    """Hermes comes for the texts, so there is no address and no token."""


TextAccount = AppriseAccount | BlueBubblesAccount | HermesAccount
