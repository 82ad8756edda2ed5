"""`freebusy run`: the loop for ever, woken by mail, by what falls due, and by the polling interval."""

import logging
import threading
from contextlib import ExitStack
from datetime import datetime, timedelta

from freebusy_itip._adapters.mail.lmtp import LmtpListener
from freebusy_itip._core.model.errors import FreebusyError, TryLater
from freebusy_itip._service.backoff import Backoff
from freebusy_itip._service.desk import Desk
from freebusy_itip._service.loop import MAILBOX, Pass

log = logging.getLogger(__name__)

LOOK_ELSEWHERE_EVERY = timedelta(minutes=15)
_SHORTEST_SLEEP = 0.2  # seconds


class Daemon:
    def __init__(self, desk: Desk) -> None:
        self._stopping = False
        self._interrupt = threading.Event()
        self._sit_at(desk)

    def run(self) -> None:
        try:
            while (desk := self._serve()) is not None:
                self._desk.close()
                self._sit_at(desk)
        finally:
            self._desk.close()
        log.info("Stopped.")

    def stop(self) -> None:
        """From any thread. The pass in hand is finished first."""
        self._stopping = True
        self._interrupt.set()

    def _sit_at(self, desk: Desk) -> None:
        self._desk, self._place, self._settings = desk, desk.workplace, desk.workplace.settings
        self._backoff, self._settings_seen = Backoff(), self._settings_stamp()
        self._next_watch = self._next_look_elsewhere = self._place.now()

    def _serve(self) -> Desk | None:
        """Until it is stopped, or the settings change. Then it returns a desk with the new ones."""
        with ExitStack() as stack:
            if self._settings.lmtp:
                listener = LmtpListener(self._settings.lmtp, self._place.rules.is_ours, self._receive)
                listener.start()
                stack.callback(listener.stop)
            log.info("Running for %s; mail comes %s.", self._place.rules.owner.address, self._ways_in())
            while not self._stopping:
                if desk := self._with_new_settings():
                    return desk
                self._sleep_until(self._go_round())
        return None

    def _with_new_settings(self) -> Desk | None:
        if (stamp := self._settings_stamp()) == self._settings_seen:
            return None
        self._settings_seen = stamp
        try:
            desk = Desk.open(self._settings.path, self._place.clock)
        except FreebusyError as error:
            log.error("The settings have changed, but I keep the old ones: %s", error)
            return None
        log.info("The settings have changed.")
        return desk

    def _settings_stamp(self) -> list[int | None]:
        return [file.stat().st_mtime_ns if file.exists() else None for file in self._settings.files]

    def _receive(self, raw: bytes) -> None:
        self._desk.receive(raw)
        self._interrupt.set()

    def _go_round(self) -> datetime:
        """Returns when there is next something to do."""
        desk, now = self._desk, self._place.now()
        this = Pass(self._settings.settle, self._backoff)
        try:
            with desk.lock():
                if desk.collector:
                    desk.loop.collect(this, desk.collector)
                if now >= self._next_watch:
                    self._watch(this, now)
                else:
                    this.skipped = True
                desk.loop.work(this)
                desk.loop.remind(this)
                desk.loop.report_calendar(this)
                return self._next_due(now)
        except TryLater as error:
            log.warning("%s", error)
            return now + self._settings.poll

    def _watch(self, this: Pass, now: datetime) -> None:
        elsewhere_too = now >= self._next_look_elsewhere
        self._desk.loop.watch(this, elsewhere_too=elsewhere_too)
        self._next_watch = now + self._settings.poll
        if elsewhere_too:
            self._next_look_elsewhere = now + LOOK_ELSEWHERE_EVERY

    def _next_due(self, since: datetime) -> datetime:
        store = self._place.store
        settled = [letter.received + self._settings.settle for letter in store.inbox.letters()]
        times = [self._next_watch, store.journal.next_wake(since), self._backoff.next_try(since), *settled]
        times.append(self._desk.loop.reminders.next_due())
        return min(
            (moment for moment in times if moment and moment > since), default=since + self._settings.poll
        )

    def _sleep_until(self, moment: datetime) -> None:
        now, collector = self._place.now(), self._desk.collector
        seconds = max(min(moment - now, self._settings.poll).total_seconds(), _SHORTEST_SLEEP)
        if collector and not self._backoff.is_paused(MAILBOX, now):
            try:
                collector.wait(seconds, self._interrupt)
            except FreebusyError as error:
                log.warning("%s: %s", MAILBOX, error)
                self._backoff.failed(MAILBOX, self._place.now())
        else:
            self._interrupt.wait(seconds)
        self._interrupt.clear()

    def _ways_in(self) -> str:
        ways = [
            way for way, is_set in (("IMAP", self._settings.imap), ("LMTP", self._settings.lmtp)) if is_set
        ]
        return "by " + " and ".join(ways) if ways else "only through `freebusy deliver`"
