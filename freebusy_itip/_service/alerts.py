"""Telling the owner of trouble that belongs to no meeting, and not more often than is useful."""

from datetime import timedelta

from freebusy_itip._core.model.inputs import Alert, Trouble
from freebusy_itip._service.steps import Steps
from freebusy_itip._service.workplace import Workplace

OUTAGE_WORTH_TELLING = timedelta(hours=1)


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

    def outage_over(self, trouble: Trouble) -> None:
        self._notebook.forget(f"since {trouble}")
        self._notebook.forget(f"told {trouble}")
