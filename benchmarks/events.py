"""Made-up calendars, the same in every run."""

from datetime import datetime, timedelta
from random import Random

from tests.support.people import PACIFIC, jan

_FIRST_DAY = jan(11) - timedelta(weeks=104)


def events(count: int, seed: str) -> dict[str, list[str]]:
    """Each event's lines, by UID. They lie in the two years before the stories' Monday and the one after it.

    One in twenty repeats weekly for ever.
    """
    random, made = Random(seed), {}
    for number in range(count):
        start = _FIRST_DAY + timedelta(days=random.randrange(3 * 364), minutes=30 * random.randrange(16, 36))
        uid, end = f"{seed}-{number}", start + timedelta(minutes=random.choice([30, 60]))
        lines = [f"UID:{uid}", "DTSTAMP:20250101T000000Z", f"SUMMARY:Meeting {number}"]
        lines += [_time("DTSTART", start), _time("DTEND", end)]
        made[uid] = lines if number % 20 else [*lines, "RRULE:FREQ=WEEKLY"]
    return made


def _time(name: str, moment: datetime) -> str:
    return f"{name};TZID={PACIFIC.key}:{moment:%Y%m%dT%H%M%S}"
