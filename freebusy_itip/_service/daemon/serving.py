"""The daemon's main thread. It keeps time and reads settings, and waits for no owner's server or lock."""

import logging
import time
from contextlib import ExitStack

from freebusy_itip._adapters.mail.lmtp import Address
from freebusy_itip._core.model.errors import BadSettings
from freebusy_itip._service.daemon.door import Door
from freebusy_itip._service.daemon.logs import working_for
from freebusy_itip._service.daemon.monitor import Metrics, Monitor
from freebusy_itip._service.daemon.porch import Porch
from freebusy_itip._service.daemon.room import Room
from freebusy_itip._service.daemon.roster import Roster
from freebusy_itip._service.daemon.turns import STALL, Turns
from freebusy_itip._service.settings import Settings

log = logging.getLogger(__name__)

# All in seconds.
READ_SETTINGS_EVERY = 2.0
LONGEST_SILENCE = 120.0  # of the main thread, which may have a thousand changed files to read
LONGEST_STANDSTILL = 900.0  # far longer than any wait for a server or a lock
GRACE = 60.0


class Daemon:
    def __init__(
        self,
        roster: Roster,
        lmtp: Address | None = None,
        metrics: tuple[str, int] | None = None,
        *,
        needs_metrics: bool = False,
        porch: Porch | None = None,
    ) -> None:
        self.roster, self._lmtp, self._porch = roster, lmtp, porch
        self._metrics_at, self._needs_metrics = metrics, needs_metrics
        self._room, self._metrics = Room.claim(), Metrics()
        self._turns = Turns(self._room.passes, roster.bell.set, self._metrics.count_pass)
        self._door = Door(roster, self._metrics)
        self._stopping, self._last_beat, self._next_reading = False, time.monotonic(), 0.0
        self._add_gauges()

    def run(self) -> None:
        with ExitStack() as stack:
            self.roster.refresh()
            self._turns.stay_open = self._room.who_stays_open(self.roster.owners.values())
            self._last_beat = time.monotonic()
            if monitor := self._monitor():
                stack.callback(monitor.stop)
            stack.callback(self._finish)
            self._door.move_to(self._lmtp_address())
            stack.callback(self._door.move_to, None)
            if self._porch:
                self._porch.follow_settings()
                stack.callback(self._porch.close)
            self._announce()
            while not self._stopping:
                self._beat()
        log.info("Stopped.")

    def stop(self) -> None:
        """From any thread. The passes in hand are finished first."""
        self._stopping = True
        self.roster.bell.set()

    def ailment(self) -> str | None:
        """One owner's trouble is none, since a restart would not cure it and would disturb the rest."""
        if time.monotonic() - self._last_beat > LONGEST_SILENCE:
            return "The main loop is stuck."
        if self._turns.seconds_without_progress() > LONGEST_STANDSTILL:
            return "There is work to do, and no pass ends."
        return None

    def _beat(self) -> None:
        self.roster.bell.clear()
        self._last_beat = time.monotonic()
        if self._last_beat >= self._next_reading:
            self._read_settings()
            self._next_reading = time.monotonic() + READ_SETTINGS_EVERY
        self._turns.start_due(self.roster.owners.values())
        self.roster.bell.wait(STALL / 2)

    def _read_settings(self) -> None:
        before = self._settings_in_use()
        self._turns.dismiss(self.roster.refresh())
        if list(map(id, before)) == list(map(id, self._settings_in_use())):
            return
        self._turns.stay_open = self._room.who_stays_open(self.roster.owners.values())
        try:
            self._door.move_to(self._lmtp_address())
        except BadSettings as error:
            log.error("LMTP stays as it was: %s", error)
        try:
            if self._porch:
                self._porch.follow_settings()
        except BadSettings as error:
            log.error("The guest page stays as it was: %s", error)

    def _settings_in_use(self) -> list[Settings]:
        return [owner.settings for owner in self.roster.owners.values()]

    def _lmtp_address(self) -> Address | None:
        if self._lmtp or self.roster.is_folder:
            return self._lmtp
        return next((settings.lmtp for settings in self._settings_in_use()), None)

    def _monitor(self) -> Monitor | None:
        try:
            return Monitor(self._metrics_at, self._metrics, self.ailment) if self._metrics_at else None
        except BadSettings as error:
            if self._needs_metrics:
                raise
            log.warning("%s I go on without them.", error)
            return None

    def _finish(self) -> None:
        self._turns.dismiss(self.roster.owners.values())
        for owner in self._turns.finish(GRACE):
            with working_for(owner.name):
                log.warning("The pass in hand does not end. The next start takes it up.")

    def _announce(self) -> None:
        served = self._settings_in_use()
        who = f"{len(served)} owner{'' if len(served) == 1 else 's'}"
        if served and not self.roster.is_folder:
            who = served[0].rules.owner.address
        ways = {"IMAP": any(settings.imap for settings in served), "LMTP": self._door.address}
        used = " and ".join(way for way, is_set in ways.items() if is_set)
        log.info(
            "Running for %s; mail comes %s.", who, f"by {used}" if used else "only through `freebusy deliver`"
        )

    def _add_gauges(self) -> None:
        gauge, roster, turns = self._metrics.gauge, self.roster, self._turns
        gauge("healthy", "1 while /health says ok.", lambda: self.ailment() is None)
        gauge("owners", "Owners who are served.", lambda: len(roster.owners))
        gauge("settings_refused", "Settings files that cannot be used.", lambda: len(roster.refused))
        gauge(
            "owners_troubled",
            "Owners with work that failed, and waits for another try.",
            lambda: sum(owner.is_troubled for owner in roster.owners.values()),
        )
        gauge("owners_waiting", "Owners whose pass is due and has not begun.", lambda: turns.waiting)
        gauge("passes_running", "Passes in hand.", lambda: len(turns.ages()))
        gauge("oldest_pass_seconds", "The age of the oldest.", lambda: max(turns.ages(), default=0))
