"""Which zones a city, region or country is in, and when two zones are the same clock."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from freebusy_itip._core.reading.words.lexicon import data_file

_COMPARED_ON = tuple(timedelta(days) for days in range(0, 61, 6))


def zones_of(name: str) -> tuple[str, ...]:
    """The zones of the places with this folded name, the most populous first."""
    return tuple(_table().get(name, "").split())


def same_clock(one: str, other: str, now: datetime) -> bool:
    """Whether the zones agree for the next two months."""
    if one == other:
        return True
    zones = ZoneInfo(one), ZoneInfo(other)
    return all(len({(now + later).astimezone(z).utcoffset() for z in zones}) == 1 for later in _COMPARED_ON)


def shared(zones: Iterable[str], others: tuple[str, ...], now: datetime) -> tuple[str, ...]:
    return tuple(zone for zone in zones if any(same_clock(zone, other, now) for other in others))


@cache
def _table() -> dict[str, str]:
    rows = (line.split("\t") for line in data_file("places.tsv").splitlines() if not line.startswith("#"))
    return {name: zones for zones, *names in rows for name in names}
