"""Leaving work that failed alone for a while, so that the daemon does not hammer a server that is down."""

from datetime import datetime, timedelta

FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=5), timedelta(minutes=15)


class Backoff:
    def __init__(self) -> None:
        self._paused: dict[str, tuple[timedelta, datetime]] = {}

    def is_paused(self, work: str, now: datetime) -> bool:
        pause, until = self._paused.get(work, (timedelta(), now))
        return until - pause <= now < until  # a clock may be set back

    def failed(self, work: str, now: datetime) -> None:
        pause = min(self._paused[work][0] * 2, LONGEST_PAUSE) if work in self._paused else FIRST_PAUSE
        self._paused[work] = pause, now + pause

    def succeeded(self, work: str) -> None:
        self._paused.pop(work, None)

    def next_try(self, now: datetime) -> datetime | None:
        return min((until for _, until in self._paused.values() if until > now), default=None)
