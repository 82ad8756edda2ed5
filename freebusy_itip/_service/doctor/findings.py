"""What a check found."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from freebusy_itip._core.model.errors import FreebusyError


class Check(StrEnum):
    SETTINGS = "settings"
    SECRETS = "secrets"
    CALENDAR = "calendar"
    BUSY_TIME = "busy time"
    FREE_BUSY = "free-busy"
    PEERS = "peers"
    TIMES = "next times"
    HOLD = "test hold"
    SMTP = "SMTP"
    IMAP = "IMAP"
    TEXTS = "texts"
    MAIL = "test mail"
    PROOF = "proof"


class Status(StrEnum):
    OK = "ok"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Finding:
    check: Check
    status: Status
    detail: str  # of a failure: the cause, then the cure

    @property
    def failed(self) -> bool:
        return self.status is Status.FAILED

    def __str__(self) -> str:
        label = f"{'FAILED' if self.failed else self.status:8}{self.check:12}"
        return label + self.detail.replace("\n", "\n" + " " * len(label))


class Failed(FreebusyError):
    """Every server answered, but not as it should."""


class Skipped(Exception):
    """The check does not apply. The message says why."""


def attempt(check: Check, run: Callable[[], str]) -> Finding:
    try:
        return Finding(check, Status.OK, run())
    except Skipped as reason:
        return Finding(check, Status.SKIPPED, str(reason))
    except FreebusyError as error:
        return Finding(check, Status.FAILED, str(error))
