"""One owner's passes: what each does, and when the next is due."""

import logging
import sqlite3
import threading
from datetime import datetime, timedelta
from pathlib import Path

from freebusy_itip._adapters.mail.spool import Spool
from freebusy_itip._core.model.errors import BadSettings, FreebusyError, TryLater
from freebusy_itip._service.backoff import Backoff
from freebusy_itip._service.daemon.logs import log_failure
from freebusy_itip._service.desk import Desk
from freebusy_itip._service.loop import MAILBOX, Pass

log = logging.getLogger(__name__)

LOOK_ELSEWHERE_EVERY = timedelta(minutes=15)


class Rounds:
    """Remembers what must outlast a desk, which may be closed between passes."""

    def __init__(self, now: datetime) -> None:
        self._backoff = Backoff()
        self._next_watch = self._next_look_elsewhere = now
        self.is_troubled = False  # some work has failed, and waits for another try

    def go(self, desk: Desk) -> datetime:
        """With the lock held. Returns when there is next something to do."""
        now, this = desk.workplace.now(), Pass(desk.workplace.settings.settle, self._backoff)
        poll = desk.workplace.settings.poll
        self._empty_spool(desk)
        if desk.collector:
            desk.loop.collect(this, desk.collector)
        if not now < self._next_watch <= now + poll:  # it is due, or the clock was set back
            self._watch(desk, this, now)
        else:
            this.skipped = True
        desk.loop.work(this)
        desk.loop.remind(this)
        desk.loop.report_calendar(this)
        self.is_troubled = bool(this.failures or self._backoff.next_try(now))
        return self._next_due(desk, now)

    def await_mail(self, desk: Desk, seconds: float, interrupt: threading.Event) -> None:
        """By IMAP IDLE, and without the lock."""
        if desk.collector is None or self._backoff.is_paused(MAILBOX, desk.workplace.now()):
            interrupt.wait(seconds)
            return
        try:
            desk.collector.wait(seconds, interrupt)
        except FreebusyError as error:
            log.warning("%s: %s", MAILBOX, error)
            self._backoff.failed(MAILBOX, desk.workplace.now())

    def _empty_spool(self, desk: Desk) -> None:
        spool = Spool(desk.workplace.settings.state_dir)
        spool.sweep()
        for file in spool.files():
            if not self._backoff.is_paused(file.name, desk.workplace.now()):
                self._take_in(desk, file)

    def _take_in(self, desk: Desk, file: Path) -> None:
        """After a crash between the two steps, the store knows the mail when it comes again."""
        try:
            desk.receive(file.read_bytes())
            file.unlink()
        except (TryLater, BadSettings, sqlite3.Error):
            raise
        except Exception as error:  # noqa: BLE001 - it must neither be lost nor hold up the mail behind it
            log_failure(f"{file} cannot be read, and stays there", error)
            self._backoff.failed(file.name, desk.workplace.now())

    def _watch(self, desk: Desk, this: Pass, now: datetime) -> None:
        elsewhere_too = not now < self._next_look_elsewhere <= now + LOOK_ELSEWHERE_EVERY
        desk.loop.watch(this, elsewhere_too=elsewhere_too)
        self._next_watch = now + desk.workplace.settings.poll
        if elsewhere_too:
            self._next_look_elsewhere = now + LOOK_ELSEWHERE_EVERY

    def _next_due(self, desk: Desk, since: datetime) -> datetime:
        store, settings = desk.workplace.store, desk.workplace.settings
        settled = [letter.received + settings.settle for letter in store.inbox.letters()]
        times = [self._next_watch, store.journal.next_wake(since), self._backoff.next_try(since), *settled]
        times += [desk.loop.reminders.next_due(), since + settings.poll]
        return min(moment for moment in times if moment and moment > since)
