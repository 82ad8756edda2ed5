"""A time that the owner types as an argument."""

from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

from freebusy_itip._core.engine.wall_times import instant
from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.model.reading import Intent
from freebusy_itip._core.reading.words import Context, read_words
from freebusy_itip._frontends.years import YEARS


def typed_start(text: str, zone: ZoneInfo, now: datetime) -> datetime:
    wall = None
    if ":" in text:  # a bare date would be read as its midnight
        with suppress(ValueError):
            wall = datetime.fromisoformat(text.strip().upper())
    if wall is None:
        reading = read_words(text, Context(False, now, zone.key, known_zone=zone.key))
        if reading.intent is Intent.UNCLEAR or len(reading.times) != 1 or reading.zone_candidates:
            raise BadInput(f'{text!r} is not one clear time. Write it like "thu 2pm" or 2027-01-21T14:00.')
        wall, zone = reading.times[0].start, ZoneInfo(reading.zone) if reading.zone else zone
    if wall.year not in YEARS:
        raise BadInput(f"{text!r} is centuries away. Check the year.")
    if start := wall if wall.tzinfo else instant(wall, zone):
        return start
    raise BadInput(f"The clocks change at {text!r}. Add the offset from UTC, as in 2027-11-07T01:30-08:00.")
