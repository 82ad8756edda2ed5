"""The owner's own calendar: half full, and changing a little each day."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import count

from icalendar import Event

from freebusy_itip._core.model.spans import Span
from month.calendar_app import calendar_of, span_of
from month.cast import OWNER
from month.days import FIRST_DAY, LAST_PLANNED_DAY, PACIFIC, day_of, hours_of, is_clear, slots, weekdays
from month.record import Sighting, Written
from month.servers import Servers
from month.town import Town

_OWN = "own-"
_WEEKLY = {0: (9, 10), 2: (13, 17)}  # by weekday
# With the weekly ones, each day has four of its eight hours taken.
_DAYS: dict[int, Sequence[Sequence[tuple[float, float]]]] = {
    0: ([(14, 17)], [(10, 13)], [(12, 15)], [(12, 13), (15, 17)]),
    2: ([],),
}
_OTHER_DAYS = (
    [(9, 13)],
    [(13, 17)],
    [(11, 15)],
    [(9, 11), (15, 17)],
    [(12, 13), (14, 17)],
    [(9, 12), (16, 17)],
    [(10.5, 12.5), (15, 17)],
    [(11.5, 13.5), (13.5, 15.5)],
)


class Engagements:
    def __init__(self, town: Town, servers: Servers) -> None:
        self._town, self._servers = town, servers
        self._chance, self._numbers = town.chance_for("engagements"), count(1)
        days = weekdays(FIRST_DAY, LAST_PLANNED_DAY)
        for weekday, hours in _WEEKLY.items():
            self._add("Work", [hours_of(day, hours, PACIFIC) for day in days if day.weekday() == weekday])
        for day in days:
            for hours in self._chance.choice(_DAYS.get(day.weekday(), _OTHER_DAYS)):
                self._add("Personal", [hours_of(day, hours, PACIFIC)])

    def look(self) -> Sighting:
        theirs = (event for event in self._servers.app.events("Work") if not event.uid.startswith(_OWN))
        return Sighting(self._town.now, tuple(map(_written, theirs)))

    def change(self, seen: Sighting) -> None:
        """She adds where she sees room, now and then on top of a hold, and something else falls through."""
        chance, today = self._town.chance_for(f"changes {seen.at}"), day_of(seen.at)
        days = weekdays(today + timedelta(1), min(today + timedelta(10), LAST_PLANNED_DAY))
        if days and chance.random() < 0.3:
            self._drop(chance.choice(days))
        minds_holds, minutes = chance.random() < 0.7, chance.choice((30, 60, 60))
        taken = [
            *self._town.owner_busy(),
            *(one.span for one in seen.events if minds_holds or not one.is_hold),
        ]
        room = [span for span in slots(days, minutes, step=30) if is_clear(span, taken)]
        if room and chance.random() < 0.8:
            self._add("Personal", [chance.choice(room)])

    def _drop(self, day: date) -> None:
        single = {uid: spans[0] for uid, spans in self._town.engagements.items() if len(spans) == 1}
        if uid := next((uid for uid, span in single.items() if day_of(span.start) == day), None):
            del self._town.engagements[uid]
            self._servers.app.delete("Personal", uid)

    def _add(self, calendar: str, weekly: list[Span]) -> None:
        event, uid = Event(SUMMARY="Client work"), f"{_OWN}{next(self._numbers)}"
        event.uid, event.DTSTAMP = uid, self._town.now
        event.start, event.end = weekly[0].start.astimezone(PACIFIC), weekly[0].end.astimezone(PACIFIC)
        if weekly[1:]:
            event.add("RRULE", {"FREQ": "WEEKLY", "COUNT": len(weekly)})
        self._town.engagements[uid] = weekly
        self._servers.add_event(calendar, uid, calendar_of(event, OWNER).to_ical().decode())


def _written(event: Event) -> Written:
    words = f"{event.get('SUMMARY', '')}\n{event.get('DESCRIPTION', '')}"
    return Written(event.uid, span_of(event), event.get("STATUS") == "TENTATIVE", words)
