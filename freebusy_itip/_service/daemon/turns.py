"""Whose pass runs when. Each has a thread of its own, and one that hangs gives up its place."""

import threading
import time
from collections.abc import Callable, Collection, Iterable

from freebusy_itip._service.daemon.owner import Owner

AT_ONCE = 8  # more would only share the interpreter, and use memory
STALL = 0.5  # seconds in which no pass began or ended, after which all in hand are taken to hang
LONG = 10  # seconds, after which a pass is taken to hang even while others come and go


class Turns:
    """For one thread, which calls `start_due` whenever `bell` rings, and once in every `STALL`."""

    def __init__(self, most: int, bell: Callable[[], None], done: Callable[[bool, float], None]) -> None:
        self.stay_open: Collection[Owner] = ()
        self.waiting = 0  # owners who are due, and have no place yet
        self._most, self._bell, self._done = most, bell, done
        self._lock = threading.Lock()
        self._threads: dict[Owner, threading.Thread] = {}  # in a pass, listening to IMAP, or closing
        self._began: dict[Owner, float] = {}  # the passes in hand
        self._placed: set[Owner] = set()  # those of them that count toward AT_ONCE
        self._hung: set[Owner] = set()  # whose last pass lost its place, and failed
        self._leaving: set[Owner] = set()
        self._last_move = self._last_progress = time.monotonic()

    def start_due(self, owners: Iterable[Owner]) -> None:
        now = time.monotonic()
        with self._lock:
            self._take_back_places(now)
            for owner in self._leaving - self._threads.keys():
                if self._start(owner, self._close):
                    self._leaving.remove(owner)
            free = (owner for owner in owners if owner not in self._threads)
            due = [owner for owner in free if owner.woken.is_set() or owner.due <= now]
            # Mail comes before routine, but not for ever.
            due.sort(key=lambda owner: min(owner.due, now - LONG) if owner.woken.is_set() else owner.due)
            self.waiting = sum(not self._begin(owner, now) for owner in due)

    def dismiss(self, owners: Iterable[Owner]) -> None:
        with self._lock:
            for owner in owners:
                self._leaving.add(owner)
                owner.woken.set()  # ends an IDLE

    def finish(self, seconds: float) -> list[Owner]:
        """Waits for the dismissed owners' passes and closes their desks. Returns those who took too long."""
        deadline = time.monotonic() + seconds
        while (self._leaving or self._threads) and time.monotonic() < deadline:
            self.start_due(())
            time.sleep(0.02)
        with self._lock:
            return list(self._threads)

    def ages(self) -> list[float]:
        """Of the passes in hand, in seconds."""
        with self._lock:
            return [time.monotonic() - began for began in self._began.values()]

    def seconds_without_progress(self) -> float:
        """For how long there has been work, and no pass has ended."""
        with self._lock:
            return time.monotonic() - self._last_progress if self._began or self.waiting else 0

    def _take_back_places(self, now: float) -> None:
        stalled = now - self._last_move >= STALL
        self._placed = {owner for owner in self._placed if not stalled and now - self._began[owner] < LONG}
        if not self._began and not self.waiting:
            self._last_progress = now

    def _begin(self, owner: Owner, now: float) -> bool:
        if not self._has_room_for(owner) or not self._start(owner, self._take_turn):
            return False
        self._began[owner] = now
        if owner not in self._hung:
            self._placed.add(owner)
            self._last_move = now
        return True

    def _has_room_for(self, owner: Owner) -> bool:
        """Those who hung last time take no place from the others, and leave them half the room."""
        if owner in self._hung:
            return len(self._began) < max(1, self._most // 2)
        return len(self._placed) < AT_ONCE and len(self._began) < self._most

    def _start(self, owner: Owner, job: Callable[[Owner], None]) -> bool:
        thread = threading.Thread(target=self._run, args=(job, owner), name=owner.name, daemon=True)
        try:
            thread.start()
        except RuntimeError:  # the system allows no more threads, so this waits for one to end
            return False
        self._threads[owner] = thread
        return True

    def _run(self, job: Callable[[Owner], None], owner: Owner) -> None:
        try:
            job(owner)
        finally:
            with self._lock:
                del self._threads[owner]
            self._bell()

    def _take_turn(self, owner: Owner) -> None:
        try:
            owner.work(stay_open=owner in self.stay_open)
        finally:
            self._end_pass(owner)
        if owner not in self._leaving:
            owner.await_mail()

    def _end_pass(self, owner: Owner) -> None:
        with self._lock:
            self._last_progress = now = time.monotonic()
            seconds = now - self._began.pop(owner)
            if owner in self._placed:
                self._last_move = now
            elif owner.is_troubled:
                self._hung.add(owner)
            if not owner.is_troubled:
                self._hung.discard(owner)
            self._placed.discard(owner)
        self._done(owner.is_troubled, seconds)
        self._bell()

    def _close(self, owner: Owner) -> None:
        owner.close()
        with self._lock:
            self._hung.discard(owner)
