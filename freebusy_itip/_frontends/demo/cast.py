"""Who is in the demo, and what Dana does every week."""

from dataclasses import dataclass
from datetime import time
from zoneinfo import ZoneInfo

from freebusy_itip._core.model.people import Person

ZONE = ZoneInfo("America/Los_Angeles")
MON, TUE, WED, THU, FRI = range(5)

DANA = Person("dana@whitfield.example", "Dana Whitfield")
ASSISTANT = Person("dana+agent@whitfield.example")
LUKAS = Person("lukas@alpen.example", "Lukas Brunner")
ROSA = Person("rosa@alpen.example", "Rosa Keller")
PRIYA = Person("priya@monsoon.example", "Priya Nair")
OMAR = Person("omar@harbour.example", "Omar Haddad")
JUNE = Person("june@family.example", "June Whitfield")
STRANGER = Person("max@growth.example", "Max Sellers")


@dataclass(frozen=True, slots=True)
class OwnEvent:
    """One of Dana's own, in the week of the demo."""

    weekday: int
    start: time
    minutes: int
    calendar: str
    title: str
    place: str = "Office"


EVERY_WEEK = (
    OwnEvent(MON, time(13), 120, "Work", "Planning"),
    OwnEvent(TUE, time(9), 150, "Work", "Client workshop"),
    OwnEvent(TUE, time(15), 60, "Personal", "Dentist", "12 Elm Street"),
    OwnEvent(WED, time(11), 360, "Work", "Board meeting"),
    OwnEvent(THU, time(12), 60, "Personal", "Lunch with Sam"),
    OwnEvent(THU, time(14), 120, "Work", "Interviews"),
    OwnEvent(FRI, time(9), 120, "Personal", "School play", "Lincoln School"),
)
