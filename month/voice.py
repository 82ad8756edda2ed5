"""Turning what someone means into words, from a set in wording/."""

import tomllib
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from random import Random
from string import Formatter
from zoneinfo import ZoneInfo

from month.cast import HOME, NEW_YORK, ZURICH, Person
from month.days import day_of

Wording = dict[str, dict[str, list[str]]]

FOLDER = Path(__file__).parent / "wording"
FIRST = "first"
_FIXED_LISTS = {"weekdays": 7, "months": 12, "ordinals": 3}


class BadWording(Exception):
    pass


def load_wording(name: str) -> Wording:
    """Checked against the first set, so that a slip shows now and not half way through the month."""
    known = sorted(path.stem for path in FOLDER.glob("*.toml"))
    if name not in known:
        raise BadWording(f"There is no wording {name}. Choose from: {', '.join(known)}.")
    try:
        wording, first = (tomllib.loads((FOLDER / f"{one}.toml").read_text("utf-8")) for one in (name, FIRST))
    except tomllib.TOMLDecodeError as error:
        raise BadWording(f"{name}.toml cannot be read: {error}") from error
    for table, acts in first.items():
        for act in acts:
            lines = wording.get(table, {}).get(act)
            if not lines or len(lines) != _FIXED_LISTS.get(act, len(lines)):
                raise BadWording(
                    f"{name}.toml lacks {table}.{act}, or part of it. See the top of {FIRST}.toml."
                )
            if unknown := _slots(lines) - _slots_of(act, table, first):
                raise BadWording(f"{name}.toml: {table}.{act} has no slot {{{min(unknown)}}}.")
    return wording


def _slots(lines: Sequence[str]) -> set[str]:
    return {slot for line in lines for _, slot, _, _ in Formatter().parse(line) if slot is not None}


def _slots_of(act: str, table: str, first: Wording) -> set[str]:
    if act.startswith(("day_", "clock")):
        return set(
            _day_slots(date.min, first["en"])
            if act.startswith("day_")
            else _clock_slots(datetime.now(HOME.zone))
        )
    if table == "helper":
        return _slots(first[table][act]) | {"boss"}
    return _slots(first["owner" if table == "owner" else "en"][act])


def _day_slots(day: date, words: dict[str, list[str]]) -> dict[str, object]:
    weekday, month = words["weekdays"][day.weekday()], words["months"][day.month - 1]
    ending = "th" if 10 < day.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    short = weekday[: 3 if weekday.endswith("day") else 2]
    return {
        "weekday": weekday, "wd": short, "d": day.day, "dth": f"{day.day}{ending}",
        "month": month, "mon": month[:3], "m": day.month,
    }  # fmt: skip


def _clock_slots(local: datetime) -> dict[str, object]:
    half = "am" if local.hour < 12 else "pm"
    return {
        "h": local.hour % 12 or 12,
        "H": local.hour,
        "mm": f"{local:%M}",
        "ampm": half,
        "AMPM": half.upper(),
    }


class Voice:
    def __init__(self, wording: Wording, person: Person, chance: Random) -> None:
        self.person, self._wording, self._chance = person, wording, chance
        self._words = wording[person.language]
        self.city = "Zürich" if (person.place, person.language) == (ZURICH, "de") else person.place.city
        self._signature = self.say(
            "signature", name=person.name, company=person.company, city=self.city, phone=person.place.phone
        )

    def say(self, act: str, **slots: object) -> str:
        """`act` is a guest's, or names its table, as `owner.intro` does."""
        table, _, name = act.rpartition(".")
        return self._chance.choice((self._wording[table] if table else self._words)[name]).format(**slots)

    def letter(self, *sentences: str) -> str:
        body = self._chance.choice((" ", "\n\n")).join(filter(None, sentences))
        parts = [self.say("greeting"), body, self.say("closing", first=self.person.first), self._signature]
        return "\n\n".join(filter(None, parts))

    def joined(self, items: Sequence[str], by: str) -> str:
        return f" {self._words[by][0]} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))

    def ordinal(self, index: int) -> str:
        return self._words["ordinals"][index]

    def zone(self) -> str:
        return self.say(f"zone_{self.person.place.key}")

    def date(self, day: date, pattern: str) -> str:
        return pattern.format(**_day_slots(day, self._words))

    def day(self, day: date, *, is_plain: bool) -> str:
        """`is_plain` if the weekday alone can mean no other day."""
        dated = "day_american" if self.person.place in {HOME, NEW_YORK} else "day_dated"
        act = "day_near" if is_plain and self._chance.random() < 0.6 else dated
        return self.say(act, **_day_slots(day, self._words))

    def when(self, moment: datetime, zone: ZoneInfo, label: str, *, is_plain: bool = False) -> str:
        local = moment.astimezone(zone)
        clock = self.say("clock" if local.minute else "clock_sharp", **_clock_slots(local))
        day = self.day(day_of(moment, zone), is_plain=is_plain)
        return self.say("when", day=day, clock=f"{clock} {label}".strip())
