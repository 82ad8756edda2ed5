"""The owner's calendars in memory. It passes the same contract tests as the CalDAV adapter on Radicale."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from zoneinfo import ZoneInfo

import icalendar

from freebusy_itip._adapters.calendars.port import Conflict, StoredEvent, WriteRefused
from freebusy_itip._core.availability.chances import Known, KnownBusy
from freebusy_itip._core.availability.events import BusyRules, Events
from freebusy_itip._core.model.booking import Elsewhere
from freebusy_itip._core.model.errors import BadInput, TryLater
from freebusy_itip._core.model.spans import Span, intersect, merge
from freebusy_itip._core.model.travel import Appointment, TravelRules

WRITE = "Work"


@dataclass
class _Item:
    stored: StoredEvent
    times: Events
    shown: list[icalendar.Event] | None = None


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise TryLater(f'The calendar "{name}" cannot be read: {error}.') from None


class FakeCalendars:
    """`put`, `events` and `delete(calendar_name, uid)` are the owner's calendar app; they always work."""

    def __init__(self, zone: ZoneInfo, owner_addresses: Collection[str]) -> None:
        self.down = False
        self.refuses_writes = False
        self.requests = 0
        self.places_read = False
        self.colleagues: dict[str, list[Span]] = {}
        self._rules = BusyRules(zone, owner_addresses)
        self._calendars: dict[str, dict[str, _Item]] = {WRITE: {}, "Personal": {}}
        self._etags = count(1)

    def make_calendar(self, name: str) -> None:
        self._calendars[name] = {}

    def put(self, calendar_name: str, uid: str, ical: str) -> None:
        stored = StoredEvent(uid, f'"{next(self._etags)}"', ical)
        self._calendars[calendar_name][uid] = _Item(stored, Events(ical, self._rules))

    def events(self, calendar_name: str) -> list[icalendar.Event]:
        shown = []
        for item in self._calendars[calendar_name].values():
            item.shown = item.shown or icalendar.Calendar.from_ical(item.stored.ical).events
            shown += [event.copy(recursive=True) for event in item.shown]
        return shown

    def busy(self, span: Span, without: Collection[str] = (), also_in: Collection[str] = ()) -> list[Span]:
        self._request()
        dropping = {name.casefold() for name in (WRITE, *also_in)}
        busy = []
        for name, items in self._calendars.items():
            with _reading(name):
                for item in items.values():
                    busy += item.times.busy(span, without if name.casefold() in dropping else ())
        return merge(busy)

    def busy_of(self, addresses: Collection[str], span: Span, now: datetime) -> dict[str, KnownBusy]:
        return {
            address: Known(tuple(intersect(self.colleagues[address], [span])), span)
            if address in self.colleagues
            else None
            for address in addresses
        }

    def appointments(
        self, span: Span, without: Collection[str] = (), travel: TravelRules | None = None
    ) -> list[Appointment]:
        self._request()
        self.places_read |= travel is not None
        found = []
        for name, items in self._calendars.items():
            with _reading(name):
                for item in items.values():
                    events = Events(item.stored.ical, self._rules, travel) if travel else item.times
                    found += events.appointments(name, span, without)
        return sorted(found, key=lambda appointment: appointment.span)

    def read(self, uid: str) -> StoredEvent | None:
        return self.poll([uid])[uid]

    def poll(self, uids: Collection[str]) -> Mapping[str, StoredEvent | None]:
        if uids:
            self._request()
        items = self._calendars[WRITE]
        return {uid: items[uid].stored if uid in items else None for uid in uids}

    def marked(self) -> list[str]:
        self._request()
        texts = (item.stored.ical for item in self._calendars[WRITE].values())
        return [text for text in texts if "\nX-FREEBUSY-THREAD" in text]

    def locate(self, uid: str) -> Elsewhere | None:
        self._request()
        for name, items in self._calendars.items():
            if uid in items:
                return Elsewhere(name, items[uid].times.span_of(uid))
        return None

    def create(self, uid: str, ical: str) -> None:
        self._write_request()
        if uid in self._calendars[WRITE]:
            raise Conflict
        self.put(WRITE, uid, ical)

    def replace(self, event: StoredEvent, ical: str) -> None:
        self._write_request()
        item = self._calendars[WRITE].get(event.href)
        if item is None or item.stored.etag != event.etag:
            raise Conflict
        self.put(WRITE, event.href, ical)

    def delete(self, event: StoredEvent | str, uid: str = "") -> None:
        """`delete(event)` is the assistant's call, and `delete(calendar_name, uid)` the owner's."""
        if isinstance(event, str):
            del self._calendars[event][uid]
            return
        self._write_request()
        item = self._calendars[WRITE].get(event.href)
        if item and item.stored.etag != event.etag:
            raise Conflict
        self._calendars[WRITE].pop(event.href, None)

    def close(self) -> None:
        """There is nothing to release."""

    def _request(self) -> None:
        self.requests += 1
        if self.down:
            raise TryLater("The calendar server cannot be reached. Check that it is running.")

    def _write_request(self) -> None:
        self._request()
        if self.refuses_writes:
            raise WriteRefused(f'The calendar "{WRITE}" is read-only. Give this login the right to write.')
