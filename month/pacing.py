"""The real daemon on a fast clock.

Only its sleep is replaced. Where it would wait in IMAP IDLE for mail or for its next pass, it says how long
that wait would be, and the simulation moves the clock and wakes it.
"""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from queue import Empty, SimpleQueue

from freebusy_itip._service.daemon import Daemon, Roster
from freebusy_itip._service.daemon.owner import Owner
from freebusy_itip._service.desk import Desk
from freebusy_itip._service.settings import Settings
from freebusy_itip._service.workplace import Clock
from month.servers import Servers

_LONGEST_PASS = 300  # seconds


class PacedRoster(Roster):
    def __init__(self, servers: Servers, clock: Clock) -> None:
        super().__init__(servers.settings, clock, is_folder=False)
        self.servers, self.sleeps = servers, SimpleQueue[timedelta]()

    def await_idle(self) -> timedelta:
        """Returns how long the daemon would now sleep."""
        try:
            return self.sleeps.get(timeout=_LONGEST_PASS)
        except Empty:
            raise TimeoutError(
                f"The daemon ended no pass in {_LONGEST_PASS} seconds. {self.refused}"
            ) from None

    def make_pass(self) -> timedelta:
        (owner,) = self.owners.values()
        owner.wake()
        return self.await_idle()

    def _seat(self, name: str, settings: Settings) -> Owner:
        return _PacedOwner(name, settings, self._clock, self)


class _PacedOwner(Owner):
    def __init__(self, name: str, settings: Settings, clock: Clock, roster: PacedRoster) -> None:
        super().__init__(name, settings, clock, roster.bell.set)
        self._roster = roster

    def await_mail(self) -> None:
        seconds, self.due = max(1, math.ceil(self.due - time.monotonic())), math.inf
        self._roster.sleeps.put(timedelta(seconds=seconds))

    def _open(self) -> Desk:
        return self._roster.servers.open_desk(self.settings, self.clock)


@contextmanager
def running_daemon(servers: Servers, clock: Clock) -> Iterator[PacedRoster]:
    """It has made its first pass, and so watches the mailbox."""
    roster = PacedRoster(servers, clock)
    daemon = Daemon(roster)
    thread = threading.Thread(target=daemon.run, name="daemon", daemon=True)
    thread.start()
    try:
        roster.await_idle()
        yield roster
    finally:
        daemon.stop()
        thread.join()
