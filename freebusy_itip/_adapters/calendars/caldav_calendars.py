"""The owner's calendars on a CalDAV server, and their .ics feeds."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from typing import TypeVar
from zoneinfo import ZoneInfo

from freebusy_itip._adapters.accounts import CalendarAccount
from freebusy_itip._adapters.calendars import discovery
from freebusy_itip._adapters.calendars.busy_time import BusyReader
from freebusy_itip._adapters.calendars.colleagues import Colleagues
from freebusy_itip._adapters.calendars.connection import Connection
from freebusy_itip._adapters.calendars.dav import Forbidden, RemoteCalendar, Vanished
from freebusy_itip._adapters.calendars.discovery import Catalogue
from freebusy_itip._adapters.calendars.feeds import Feed
from freebusy_itip._adapters.calendars.port import StoredEvent
from freebusy_itip._adapters.calendars.write_calendar import WriteCalendar, find
from freebusy_itip._core.availability.chances import KnownBusy
from freebusy_itip._core.availability.events import BusyRules, Events
from freebusy_itip._core.model.booking import Elsewhere
from freebusy_itip._core.model.errors import BadInput, BadSettings, TryLater
from freebusy_itip._core.model.spans import Span, intersect
from freebusy_itip._core.model.travel import Appointment, TravelRules

REFRESH_SECONDS = 180  # how long a new calendar can go unnoticed
_MOST_AT_ONCE = 6

T = TypeVar("T")


class CalDavCalendars:
    """Implements `Calendars`, for one caller at a time. It connects when it is first used."""

    def __init__(self, account: CalendarAccount, zone: ZoneInfo, owner_addresses: Collection[str]) -> None:
        self._account = account
        self._rules = BusyRules(zone, tuple(owner_addresses), account.all_day)
        self._reader = BusyReader(account.mode, self._rules)
        self._feeds = [
            Feed(source, number, self._rules, account.ca_file)
            for number, source in enumerate(account.feeds, 1)
        ]
        self._connection: Connection | None = None
        self._catalogue: Catalogue | None = None
        self._listed_at = 0.0
        self._write: WriteCalendar | None = None

    def busy(self, span: Span, without: Collection[str] = (), also_in: Collection[str] = ()) -> list[Span]:
        with self._calendars() as calendars:
            jobs = [partial(feed.busy, span, without) for feed in self._feeds]
            for calendar in calendars.read:
                has_ours = calendar == calendars.write or any(map(calendar.is_called, also_in))
                jobs.append(partial(self._reader.busy, calendar, span, without, has_ours and bool(without)))
            return intersect((busy for found in _together(jobs) for busy in found), [span])

    def appointments(
        self, span: Span, without: Collection[str] = (), travel: TravelRules | None = None
    ) -> list[Appointment]:
        with self._calendars() as calendars:
            jobs = [partial(feed.appointments, span, without, travel) for feed in self._feeds]
            jobs += [partial(self._reader.appointments, one, span, without, travel) for one in calendars.read]
            return sorted((one for found in _together(jobs) for one in found), key=lambda one: one.span)

    def busy_of(self, addresses: Collection[str], span: Span, now: datetime) -> dict[str, KnownBusy]:
        if any(address in self._account.colleagues_calendars for address in addresses):
            with suppress(TryLater, BadSettings), self._calendars():
                pass  # listed once, before the threads ask
        colleagues = Colleagues(self._account, self._rules, self._colleagues_calendars)
        found = _together([partial(colleagues.busy, address, span, now) for address in addresses])
        return dict(zip(addresses, found, strict=True))

    def read(self, uid: str) -> StoredEvent | None:
        with self._write_calendar() as calendar:
            return calendar.read(uid)

    def poll(self, uids: Collection[str]) -> Mapping[str, StoredEvent | None]:
        if not uids:
            return {}
        # A new calendar does not matter here, and listing would be most of an idle owner's requests.
        with self._write_calendar(may_be_old=True) as calendar:
            return calendar.poll(uids)

    def marked(self) -> list[str]:
        with self._calendars() as calendars:
            return [event.ical for event in calendars.write.events_having("X-FREEBUSY-THREAD")]

    def locate(self, uid: str) -> Elsewhere | None:
        # Listed afresh: "nowhere" cancels a meeting, and the owner may just have made a calendar for it.
        self._catalogue = None
        with self._write_calendar() as write, self._calendars() as calendars:
            if event := write.read(uid):
                return self._elsewhere(write.remote, uid, event.ical)
            found = _together([partial(self._locate_in, calendar, uid) for calendar in calendars.every[1:]])
            return next(filter(None, found), None)

    def create(self, uid: str, ical: str) -> None:
        with self._write_calendar() as calendar:
            calendar.create(uid, ical)

    def replace(self, event: StoredEvent, ical: str) -> None:
        with self._write_calendar() as calendar:
            calendar.replace(event, ical)

    def delete(self, event: StoredEvent) -> None:
        with self._write_calendar() as calendar:
            calendar.delete(event)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()

    def _colleagues_calendars(self, name: str) -> list[RemoteCalendar]:
        if self._connection is None or self._catalogue is None:
            raise TryLater("The calendars could not be listed.")
        return discovery.Finder(self._connection).named(name, list(self._catalogue.every), "colleagues")

    def _locate_in(self, calendar: RemoteCalendar, uid: str) -> Elsewhere | None:
        with suppress(Forbidden):  # the owner cannot have moved an event to where they see only free/busy
            if found := find(calendar, uid):
                return self._elsewhere(calendar, uid, found.ical)
        return None

    def _elsewhere(self, calendar: RemoteCalendar, uid: str, ical: str) -> Elsewhere:
        with suppress(BadInput):
            return Elsewhere(calendar.name, Events(ical, self._rules).span_of(uid))
        return Elsewhere(calendar.name, None)

    @contextmanager
    def _calendars(self, *, may_be_old: bool = False) -> Iterator[Catalogue]:
        is_old = time.monotonic() - self._listed_at > REFRESH_SECONDS
        if self._catalogue is None or (is_old and not may_be_old):
            self._catalogue = self._list()
            self._listed_at = time.monotonic()
        try:
            yield self._catalogue
        except Vanished:
            self._catalogue = None
            raise

    @contextmanager
    def _write_calendar(self, *, may_be_old: bool = False) -> Iterator[WriteCalendar]:
        with self._calendars(may_be_old=may_be_old) as calendars:
            if self._write is None or self._write.remote != calendars.write:
                self._write = WriteCalendar(calendars.write)
            yield self._write

    def _list(self) -> Catalogue:
        if self._connection is None:
            url = discovery.service_url(self._account)
            self._connection = Connection(url, self._account.login, self._account.ca_file)
        self._connection.forget_secret()
        self._reader.forget()
        return discovery.catalogue(self._connection, self._account)


def _together(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Every job's result, or the first failure."""
    with ThreadPoolExecutor(_MOST_AT_ONCE) as pool:
        return list(pool.map(lambda job: job(), jobs))
