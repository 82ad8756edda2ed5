"""The people, and the calendars that only they see."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import product
from random import Random
from zoneinfo import ZoneInfo

from freebusy_itip._core.model.spans import Span
from month.days import FIRST_DAY, LAST_PLANNED_DAY, PACIFIC, hours_of, is_clear, is_within, weekdays


class App(StrEnum):
    GMAIL = "Gmail"
    OUTLOOK = "Outlook"
    APPLE = "Apple Mail"
    IPHONE = "iPhone"


@dataclass(frozen=True, slots=True)
class Place:
    city: str
    zone: ZoneInfo
    phone: str
    days: tuple[tuple[float, float], ...]  # the hours in which people there will take a call with California

    @property
    def key(self) -> str:
        return self.city.lower().replace(" ", "_")


HOME = Place("San Francisco", PACIFIC, "+1 415 555 0188", ((8, 17.5), (9, 17), (9.5, 18)))
NEW_YORK = Place("New York", ZoneInfo("America/New_York"), "+1 212 555 0119", ((8, 17), (9, 18), (9, 18.5)))
ZURICH = Place("Zurich", ZoneInfo("Europe/Zurich"), "+41 44 555 01 23", ((8, 19), (8, 20), (8.5, 21)))
MUMBAI = Place("Mumbai", ZoneInfo("Asia/Kolkata"), "+91 22 5550 1234", ((9, 21), (9.5, 22.5), (10, 23.5)))
SYDNEY = Place("Sydney", ZoneInfo("Australia/Sydney"), "+61 2 5550 1234", ((7.5, 17), (8, 17.5), (9, 18)))


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    address: str
    place: Place
    app: App = App.GMAIL
    language: str = "en"
    company: str = ""

    @property
    def first(self) -> str:
        return self.name.split()[0]


OWNER = Person("Dana Whitfield", "dana@whitfield.example", HOME)
AGENT = Person("Assistant", "dana+agent@whitfield.example", HOME)


@dataclass(frozen=True, slots=True)
class Diary:
    zone: ZoneInfo
    hours: tuple[float, float]
    busy: tuple[Span, ...]

    def allows(self, span: Span) -> bool:
        return is_within(span, self.hours, self.zone) and is_clear(span, self.busy)


def diary_in(place: Place, chance: Random) -> Diary:
    """About a third of each working day is taken, and one evening in four."""
    taken = []
    for day in weekdays(FIRST_DAY, LAST_PLANNED_DAY):
        for start in chance.sample(range(18, 34), chance.randint(2, 4)):
            taken.append(hours_of(day, (start / 2, start / 2 + chance.choice((0.5, 1, 1, 1.5))), place.zone))
        if chance.random() < 0.25:
            taken.append(hours_of(day, (18, 24), place.zone))
    return Diary(place.zone, chance.choice(place.days), tuple(taken))


_AMERICAN = (
    "Alex Beth Carlos Denise Eli Fatima Greg Hannah Isaac Jen Kwame Lucy Mei Nate Olivia Paul Rachel Tom",
    "Alvarez Brooks Chen Donovan Ellis Feldman Gordon Hayes Ito Jackson Kowalski Lopez Murphy Okafor",
)
_NAMES = {
    HOME: _AMERICAN,
    NEW_YORK: _AMERICAN,
    ZURICH: ("Lukas Anna Reto Nadine Urs Corinne Jürg Sabine", "Brunner Keller Müller Frei Huber Steiner"),
    MUMBAI: ("Anil Deepa Rohan Kavita Sanjay Meera Vikram", "Nair Shah Kulkarni Mehta Iyer Desai"),
    SYDNEY: ("Bruce Chloe Lachlan Zoe Angus Tess Hamish", "Walsh Nguyen McKenzie Doyle Papas Reid"),
}
_FIRMS = (
    "Alder Basalt Cobalt Dune Ember Fjord Garnet Harbor Indigo Juniper Kestrel Lumen Maple Nimbus Onyx Pylon",
    "Labs Partners Health Logistics Capital Foods Robotics Media Energy Studio",
)


class Casting:
    """No name is used twice, so that a note which names someone is about one meeting."""

    def __init__(self, chance: Random) -> None:
        self._chance, self._used = chance, set[str]()

    def guest(self, place: Place) -> Person:
        language = "de" if place is ZURICH and self._chance.random() < 0.5 else "en"
        return self._person(place, self._fresh(_FIRMS), language)

    def helper_of(self, guest: Person) -> Person:
        while (helper := self._person(guest.place, guest.company, "en")).first == guest.first:
            pass
        return helper

    def _person(self, place: Place, company: str, language: str) -> Person:
        name = self._fresh(_NAMES[place])
        address = f"{name.replace(' ', '.')}@{company.replace(' ', '')}.example".lower().replace("ü", "ue")
        (app,) = self._chance.choices(list(App), (4, 4, 1, 2))
        return Person(name, address, place, app, language, company)

    def _fresh(self, parts: tuple[str, str]) -> str:
        names = (" ".join(pair) for pair in product(*map(str.split, parts)))
        name = self._chance.choice([name for name in names if name not in self._used])
        self._used.add(name)
        return name
