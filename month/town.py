"""What the people share: the clock, what each will do next, and the post."""

import heapq
import math
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random
from zoneinfo import ZoneInfo

from freebusy_itip._core.model.spans import Span
from month.days import at, day_of
from month.mail import Draft, Mail
from month.record import Case, Logged
from month.voice import Wording

Deed = Callable[[], None]


class Town:
    def __init__(self, now: datetime, seed: int, wording: Wording, post: Callable[[Mail], None]) -> None:
        self.now, self.wording = now.astimezone(UTC), wording
        self.cases: list[Case] = []
        self.engagements: dict[str, list[Span]] = {}  # the owner's own events, by UID
        self._seed, self._post = seed, post
        self._agenda: list[tuple[datetime, int, Deed]] = []
        self._order = count()

    def chance_for(self, who: str) -> Random:
        """Each has their own, so that a change to one conversation leaves the others' words alone."""
        return Random(f"{self._seed} {who}")

    def plan(self, moment: datetime, deed: Deed) -> None:
        due = max(moment.astimezone(UTC).replace(microsecond=0), self.now)
        heapq.heappush(self._agenda, (due, next(self._order), deed))

    def next_deed_at(self) -> datetime | None:
        return self._agenda[0][0] if self._agenda else None

    def do_what_is_due(self) -> None:
        while self._agenda and self._agenda[0][0] <= self.now:
            heapq.heappop(self._agenda)[2]()

    def send(self, case: Case, draft: Draft, meant: str) -> Mail:
        mail = draft.sent(self.now)
        case.mails.append(Logged(self.now, mail, meant))
        self._post(mail)
        return mail

    def owner_busy(self, but_for: Case | None = None) -> tuple[Span, ...]:
        """Her own events, and the meetings that guests have on their calendars. Holds do not count."""
        settled = (case for case in self.cases if case is not but_for and case.landings)
        meetings = {span for case in settled for one in case.calendars.values() for span in one.values()}
        return (*(span for spans in self.engagements.values() for span in spans), *meetings)


def after_a_while(now: datetime, hours: float, zone: ZoneInfo, chance: Random) -> datetime:
    """When someone gets round to it: `hours` is the median, and nights and most weekends come on top."""
    moment = now + timedelta(hours=min(chance.lognormvariate(math.log(hours), 1.0), hours * 15))
    is_keen = chance.random() < 0.15  # on the phone, in the evening or at the weekend
    day = day_of(moment, zone)
    while (day.weekday() > 4 and not is_keen) or moment > at(day, 22 if is_keen else 19, zone):
        day += timedelta(days=1)
    return moment if moment >= at(day, 8, zone) else at(day, 8 + chance.random() * 2, zone)
