"""The loop: input, decide, gate, commit, perform. A thread that fails holds up no other."""

import logging
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

from freebusy_itip._core.engine.post import MOST_RATIONED
from freebusy_itip._core.model.errors import BadInput, BadSettings, FreebusyError, TryLater
from freebusy_itip._core.model.inputs import CalendarEdit, Input, Trouble, Woke
from freebusy_itip._service.adoption import ADOPTION, Adoption, is_owed
from freebusy_itip._service.alerts import Alerts
from freebusy_itip._service.backoff import Backoff
from freebusy_itip._service.calendar_writer import CalendarWriter
from freebusy_itip._service.courier import Courier, MailWaits
from freebusy_itip._service.intake import Batch, Intake
from freebusy_itip._service.mailbox import Collector
from freebusy_itip._service.reminders import Reminders
from freebusy_itip._service.steps import Steps
from freebusy_itip._service.watch import Watch
from freebusy_itip._service.workplace import Workplace

log = logging.getLogger(__name__)

MAILBOX, WATCH, REMINDERS = "the mailbox", "the calendar", "reminders"
_MOST_DECISIONS_IN_A_ROW = 5


@dataclass(slots=True)
class Pass:
    """One time round the loop, and what failed in it, by thread."""

    settle: timedelta = timedelta()
    backoff: Backoff = field(default_factory=Backoff)
    failures: dict[str, FreebusyError] = field(default_factory=dict)
    thread_of_mail: dict[str, str] = field(default_factory=dict)
    skipped: bool = False


class Loop:
    """Every method expects the owner's lock to be held."""

    def __init__(self, workplace: Workplace) -> None:
        self._place, self._store = workplace, workplace.store
        self._steps, self._watch = Steps(workplace), Watch(workplace)
        self._alerts = Alerts(workplace, self._steps)
        self._courier = Courier(workplace, self._steps, CalendarWriter(workplace, self._watch), self._alerts)
        self.adopt = Adoption(workplace, self._steps, self._alerts).run
        self.new_thread, self.consider = self._steps.new_thread, self._steps.consider
        self.mint = self._steps.mint
        self.threads_with_writes = self._courier.threads_with_writes
        self.hand_over_reminders = self._courier.hand_over_reminders
        self.reminders = Reminders(workplace, self._steps)
        self.intake = Intake(workplace, self._steps, self._alerts)

    def collect(self, this: Pass, collector: Collector) -> None:
        if self._attempt(this, MAILBOX, collector.collect):
            self._alerts.outage_over(Trouble.MAILBOX_DOWN)
        elif error := this.failures.get(MAILBOX):
            self._alerts.outage(Trouble.MAILBOX_DOWN, error)

    def watch(self, this: Pass, *, elsewhere_too: bool = True) -> None:
        if self._has_adopted(this):
            self._attempt(this, WATCH, partial(self._notice_edits, elsewhere_too))

    def work(self, this: Pass) -> None:
        """Unfinished work first; then the clock, which may free held time; then mail."""
        if not self._has_adopted(this):
            return
        self._finish_all(this)
        self._wake(this, but_for=self.intake.threads_with_mail())
        while batch := self.intake.next_batch(this.settle, skip=this.thread_of_mail):
            this.thread_of_mail |= dict.fromkeys(batch.keys, batch.thread)
            self._attempt(this, batch.thread, partial(self._decide_mail, batch))
        self._wake(this, but_for=self.intake.threads_with_mail())
        self._put_queued_questions(this)
        self._finish_all(this)

    def remind(self, this: Pass) -> None:
        if self._has_adopted(this):
            self._attempt(this, REMINDERS, self.reminders.queue_due)
            self._finish_all(this)

    def report_calendar(self, this: Pass) -> None:
        errors = (e for work, e in this.failures.items() if work != MAILBOX and not isinstance(e, MailWaits))
        if error := next(errors, None):
            self._alerts.outage(Trouble.CALENDAR_DOWN, error)
            self._finish_all(this)
        elif not this.skipped:
            self._alerts.outage_over(Trouble.CALENDAR_DOWN)

    def step(self, thread_id: str, inputs: Sequence[Input]) -> None:
        self.adopt()
        self._catch_up(thread_id)
        self._steps.take(self._store.journal.thread(thread_id), inputs)
        self._finish(thread_id)

    def hear_out(self, thread_id: str) -> None:
        """Before an input that does not wait: the thread's mail came first, whether or not it has settled."""
        self.adopt()
        self._catch_up(thread_id)
        seen: set[str] = set()
        while batch := self.intake.next_batch(timedelta(), skip=seen):
            seen.update(batch.keys)
            if batch.thread == thread_id:
                self._decide_mail(batch)

    def _has_adopted(self, this: Pass) -> bool:
        """Until a new or restored state has been compared with the calendar, no work is safe."""
        return not is_owed(self._store) or self._attempt(this, ADOPTION, self.adopt)

    def _decide_mail(self, batch: Batch) -> None:
        self._catch_up(batch.thread)
        try:
            self.intake.decide(batch)
        except (TryLater, BadSettings, sqlite3.Error):
            raise
        except Exception:
            log.exception("%s: a mail could not be handled", batch.thread)
            self.intake.give_up(batch)
        self._finish(batch.thread)

    def _notice_edits(self, elsewhere_too: bool) -> None:
        # Our pending writes would look like the owner's edits, and so would iTIP that a server has applied.
        unsettled = self._courier.threads_with_writes() | self.intake.threads_with_invitations()
        threads = [t for t in self._store.journal.with_events(self._place.now()) if t.id not in unsettled]
        for thread_id, edits in self._watch.edits(threads, elsewhere_too=elsewhere_too).items():
            with self._store.database.transaction():
                self._store.inbox.add_inputs(thread_id, edits)
                self._watch.settled(edits)

    def _wake(self, this: Pass, but_for: set[str]) -> None:
        for thread_id in self._store.journal.due(self._place.now()):
            if thread_id not in but_for:
                self._attempt(this, thread_id, partial(self.step, thread_id, [Woke()]))

    def _put_queued_questions(self, this: Pass) -> None:
        journal = self._store.journal
        for thread_id in journal.queued()[: max(0, MOST_RATIONED - journal.rationed_open())]:
            self._attempt(this, thread_id, partial(self.step, thread_id, [Woke()]))

    def _finish_all(self, this: Pass) -> None:
        # Inputs first: a deletion among them may put a waiting reminder out of date.
        unfinished = [*self._store.inbox.threads_with_inputs(), *self._store.outbox.threads()]
        for thread_id in dict.fromkeys(unfinished):
            if thread_id not in this.failures:
                self._attempt(this, thread_id, partial(self._finish, thread_id))

    def _finish(self, thread_id: str) -> None:
        for _ in range(_MOST_DECISIONS_IN_A_ROW):
            self._catch_up(thread_id)
            self._courier.send_mail(thread_id)
            if thread_id not in self._store.inbox.threads_with_inputs():
                break
        self._steps.forget(thread_id)

    def _catch_up(self, thread_id: str) -> None:
        """Bring the calendar into line with the thread, deciding again whatever the calendar overtook."""
        for _ in range(_MOST_DECISIONS_IN_A_ROW):
            self._courier.write_calendar(thread_id)
            if thread_id not in self._store.inbox.threads_with_inputs():
                return
            with self._store.database.transaction():
                self._decide_again(thread_id, self._store.inbox.pop_inputs(thread_id))
        raise TryLater(
            "The calendar keeps contradicting what it says is there. If this lasts, check its server."
        )

    def _decide_again(self, thread_id: str, inputs: Sequence[Input]) -> None:
        thread = self._store.journal.thread(thread_id)
        try:
            self._steps.take(thread, inputs)
        except BadInput as error:  # an order from the command line that no longer makes sense
            self._steps.ask_instead(
                thread, [given for given in inputs if not isinstance(given, CalendarEdit)], str(error)
            )

    def _attempt(self, this: Pass, work: str, act: Callable[[], None]) -> bool:
        if work in this.failures and not isinstance(this.failures[work], MailWaits):
            return False
        if work not in this.failures and this.backoff.is_paused(work, self._place.now()):
            this.skipped = True
            return False
        try:
            act()
        except sqlite3.Error:
            raise
        except Exception as error:
            known = isinstance(error, FreebusyError)
            log.log(logging.WARNING if known else logging.ERROR, "%s: %s", work, error, exc_info=not known)
            this.failures[work] = (
                error if isinstance(error, FreebusyError) else TryLater(f"Unexpected: {error!r}.")
            )
            this.backoff.failed(work, self._place.now())
            return False
        this.failures.pop(work, None)
        this.backoff.succeeded(work)
        return True
