"""The zones that a guest can choose from."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo


@dataclass(frozen=True, slots=True)
class ZoneChoice:
    key: str
    city: str
    offset: str


@cache
def known_zones() -> frozenset[str]:
    """One for each region that keeps its own time, without the old names and the bare offsets."""
    lines = files("tzdata.zoneinfo").joinpath("zone.tab").read_text(encoding="utf-8").splitlines()
    return frozenset({"UTC", *(line.split("\t")[2] for line in lines if not line.startswith("#"))})


def zone_choices(now: datetime, present: ZoneInfo) -> list[ZoneChoice]:
    """By city, so that typing its first letters finds it."""
    choices = (ZoneChoice(key, city_of(key), _offset(key, now)) for key in known_zones() | {present.key})
    return sorted(choices, key=lambda choice: choice.city)


def city_of(key: str) -> str:
    return key.rpartition("/")[2].replace("_", " ")


def _offset(key: str, now: datetime) -> str:
    offset = f"{now.astimezone(_zone(key)):%z}"
    return f"UTC{offset[0]}{int(offset[1:3])}:{offset[3:5]}".removesuffix(":00")


_zone = cache(ZoneInfo)  # its own cache keeps only eight that nobody holds
