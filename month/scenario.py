"""The month's meetings: who wants what, fixed by the seed before the product sees anything."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from random import Random
from typing import TypeVar

from month.cast import HOME, MUMBAI, NEW_YORK, SYDNEY, ZURICH, Casting, Diary, Person, Place, diary_in
from month.days import FIRST_DAY, LAST_DAY, PACIFIC, at, day_of, weekdays

T = TypeVar("T")

MEETINGS = 100
USUAL_MINUTES, HORIZON = 30, 14


class Plot(StrEnum):
    """Whatever their plot, guests also propose, refuse and forget their zone as their calendars make them."""

    PLAIN = "answers plainly"
    PROPOSES = "proposes times of their own"
    RAMBLES = "rambles"
    CORRECTS = "corrects themselves"
    ASKS = "asks a side question"
    LATE = "answers only when chased"
    SILENT = "never answers"
    HELPER = "uses a human assistant"
    INVITES = "sends their own invitation"
    DECLINES = "does not want to meet"
    LONGER = "asks for 90 minutes"
    EARLY = "proposes a time before the owner's hours"
    GROUP = "a group"
    GROUP_WITH_SILENT = "a group, of whom one never answers"


class Sequel(StrEnum):
    NONE = "keeps the booking"
    COUNTERS = "sends a COUNTER"
    MOVES = "moves it in words"
    CANCELS = "cancels in words"
    DECLINES = "declines the invitation"


class Opening(StrEnum):
    INTRO = "intro"
    REPLY = "reply_cc"
    FORWARD = "forward"


_PLOTS = dict(zip(Plot, (41, 8, 6, 5, 6, 4, 4, 7, 5, 3, 2, 1, 7, 1), strict=True))
_SEQUELS = dict(zip(Sequel, (78, 6, 8, 5, 3), strict=True))
_OPENINGS = dict(zip(Opening, (55, 20, 25), strict=True))
_PLACES = {HOME: 25, NEW_YORK: 30, ZURICH: 18, MUMBAI: 10, SYDNEY: 17}
_WISHES = {
    "": 68,
    "wish_length": 10,
    "wish_hour": 4,
    "wish_next_week": 9,
    "wish_week_of": 4,
    "wish_not_on": 5,
}
_GROUPS = (
    (HOME, NEW_YORK),
    (NEW_YORK, NEW_YORK),
    (HOME, HOME, NEW_YORK),
    (NEW_YORK, ZURICH),
    (HOME, SYDNEY),
    (HOME, NEW_YORK, SYDNEY),
)


@dataclass(frozen=True, slots=True)
class Wish:
    act: str  # of the wording; empty if the owner says nothing
    minutes: int
    days: tuple[date, ...]  # on which the owner's rules and words allow the meeting, as of the cc
    day: date | None = None  # the one that her words name

    def allows(self, day: date) -> bool:
        if self.act == "wish_not_on" and self.day:
            return day.weekday() != self.day.weekday()
        return day in self.days or self.act not in {"wish_next_week", "wish_week_of"}


@dataclass(frozen=True, slots=True)
class Role:
    person: Person
    diary: Diary
    plot: Plot
    helper: Person | None = None

    @property
    def people(self) -> list[Person]:
        return [self.person, self.helper] if self.helper else [self.person]


@dataclass(frozen=True, slots=True)
class Meeting:
    number: int
    asked: datetime  # when the owner brings the assistant in
    opening: Opening
    plot: Plot
    sequel: Sequel
    wish: Wish
    roles: tuple[Role, ...]

    @property
    def is_group(self) -> bool:
        return len(self.roles) > 1

    @property
    def people(self) -> list[Person]:
        return [person for role in self.roles for person in role.people]


def month_of(seed: int) -> list[Meeting]:
    chance = Random(seed)
    casting, days = Casting(chance), weekdays(FIRST_DAY, LAST_DAY)
    times = sorted(
        at(chance.choice(days), chance.randrange(8 * 60, 19 * 60) / 60, PACIFIC) for _ in range(MEETINGS)
    )
    decks = [_dealt(shares, chance) for shares in (_PLOTS, _SEQUELS, _OPENINGS, _PLACES, _WISHES)]
    meetings = []
    for number, (asked, plot, sequel, opening, place, wish) in enumerate(zip(times, *decks, strict=True), 1):
        roles = _roles(plot, place, casting, chance)
        if len(roles) > 1 or plot in {Plot.INVITES, Plot.HELPER}:
            sequel = Sequel.NONE
        opening = Opening.INTRO if len(roles) > 1 else opening
        wished = _wish("" if plot is Plot.LONGER else wish, day_of(asked), chance)
        meetings.append(Meeting(number, asked, opening, plot, sequel, wished, roles))
    return meetings


def _dealt(shares: dict[T, int], chance: Random) -> list[T]:
    return chance.sample(list(Counter(shares).elements()), MEETINGS)


def _roles(plot: Plot, place: Place, casting: Casting, chance: Random) -> tuple[Role, ...]:
    if plot in {Plot.GROUP, Plot.GROUP_WITH_SILENT}:
        places = chance.choice(_GROUPS)
        plots = [Plot.GROUP if plot is Plot.GROUP else Plot.SILENT] + [Plot.GROUP] * (len(places) - 1)
        pairs = zip(places, plots, strict=True)
        return tuple(Role(casting.guest(where), diary_in(where, chance), part) for where, part in pairs)
    person = casting.guest(NEW_YORK if plot is Plot.EARLY else place)
    helper = casting.helper_of(person) if plot is Plot.HELPER else None
    return (Role(person, diary_in(person.place, chance), plot, helper),)


def _wish(act: str, today: date, chance: Random) -> Wish:
    days = tuple(weekdays(today + timedelta(1), today + timedelta(HORIZON)))
    if act in {"wish_next_week", "wish_week_of"}:
        monday = today + timedelta((7 if act == "wish_next_week" else 14) - today.weekday())
        return Wish(act, USUAL_MINUTES, tuple(weekdays(monday, monday + timedelta(4))), monday)
    if act == "wish_not_on":
        day = chance.choice(days)
        return Wish(act, USUAL_MINUTES, tuple(one for one in days if one.weekday() != day.weekday()), day)
    minutes = {"wish_length": chance.choice((15, 20, 45)), "wish_hour": 60}.get(act, USUAL_MINUTES)
    return Wish(act, minutes, days)
