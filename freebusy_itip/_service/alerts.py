"""Telling the owner of trouble that belongs to no meeting, and not more often than is useful."""

import logging
from datetime import timedelta

from freebusy_itip._core.model.errors import BadSettings, TryLater
from freebusy_itip._core.model.inputs import Alert, Trouble
from freebusy_itip._service.steps import Steps
from freebusy_itip._service.workplace import Workplace

log = logging.getLogger(__name__)

OUTAGE_WORTH_TELLING = timedelta(hours=1)
_MAIL_DOWN = "mail_down"
_NO_MAIL = (
    "Needs you: I can't send mail",
    "For an hour no mail of mine has gone. It waits, and nothing is lost.",
)


class Alerts:
    def __init__(self, workplace: Workplace, steps: Steps) -> None:
        self._place, self._steps, self._notebook = workplace, steps, workplace.store.database

    def send(self, trouble: Trouble, detail: str = "") -> None:
        thread = self._steps.new_thread(f"alert {trouble} {self._place.now()}")
        self._steps.take(thread, [Alert(trouble, detail)])

    def send_once_a_day(self, trouble: Trouble, detail: str = "") -> None:
        now, told = self._place.now(), f"told {trouble}"
        with self._notebook.transaction():
            if self._notebook.recall(told) is None or now - self._notebook.since(told, now) >= timedelta(
                days=1
            ):
                self._notebook.forget(told)
                self._notebook.since(told, now)
                self.send(trouble, detail)

    def outage(self, trouble: Trouble, error: Exception) -> None:
        """Told once, when it has lasted."""
        now, told = self._place.now(), f"told {trouble}"
        with self._notebook.transaction():
            lasted = now - self._notebook.since(f"since {trouble}", now)
            if lasted >= OUTAGE_WORTH_TELLING and self._notebook.recall(told) is None:
                self._notebook.since(told, now)
                self.send(trouble, str(error))

    def mail_fails(self, error: Exception) -> None:
        """No mail can tell of this, so a text does, once, when it has lasted."""
        now, texter, told = self._place.now(), self._place.texter, f"told {_MAIL_DOWN}"
        lasted = now - self._notebook.since(f"since {_MAIL_DOWN}", now)
        if texter and lasted >= OUTAGE_WORTH_TELLING and self._notebook.recall(told) is None:
            subject, text = _NO_MAIL
            try:
                texter.send(subject, f"{text} {error}")
            except (TryLater, BadSettings) as failure:
                log.warning("The owner cannot be told by text either: %s", failure)
            else:
                self._notebook.since(told, now)

    def mail_works(self) -> None:
        self.outage_over(_MAIL_DOWN)

    def outage_over(self, trouble: str) -> None:
        self._notebook.forget(f"since {trouble}")
        self._notebook.forget(f"told {trouble}")
