"""Getting to meetings."""

from dataclasses import dataclass
from datetime import timedelta

from freebusy_itip._core.model.spans import Span


@dataclass(frozen=True, slots=True)
class TravelRules:
    base: str = ""  # where the owner works; a meeting there needs no travel
    places: tuple[tuple[str, timedelta], ...] = ()  # words found in a location, and the time to get there
    otherwise: timedelta = timedelta(minutes=30)


@dataclass(frozen=True, slots=True)
class Appointment:
    """One occurrence of one of the owner's events. It has nowhere to keep a title or a place."""

    span: Span
    calendar: str
    all_day: bool = False
    travel: timedelta = timedelta()  # each way; none for a virtual meeting
