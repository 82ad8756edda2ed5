"""Checks that only read the calendars. They see times, and never a title."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta

from freebusy_itip._adapters.accounts import BusyMode
from freebusy_itip._adapters.calendars import discovery
from freebusy_itip._adapters.calendars.caldav_calendars import CalDavCalendars
from freebusy_itip._adapters.calendars.connection import Connection
from freebusy_itip._adapters.calendars.dav import Forbidden, RemoteCalendar
from freebusy_itip._adapters.calendars.feeds import Feed
from freebusy_itip._core.availability.events import BusyRules
from freebusy_itip._core.model.errors import FreebusyError
from freebusy_itip._core.model.spans import Span, subtract
from freebusy_itip._core.writing.times import moment_text
from freebusy_itip._service.doctor.findings import Failed, Skipped
from freebusy_itip._service.settings import Settings

_MOST_SHOWN = 3


class CalendarChecks:
    """Each check uses what the one before it found."""

    def __init__(self, settings: Settings, now: datetime) -> None:
        rules = settings.rules
        self._account, self._zone = settings.calendar, rules.zone
        self._addresses = (rules.owner.address, *rules.owner_aliases)
        self._days = max(group.horizon for group in rules.groups.values())
        self._horizon = Span.of(now, timedelta(days=self._days + 1))
        self._calendars: tuple[RemoteCalendar, ...] = ()
        self._busy: dict[RemoteCalendar, list[Span]] = {}
        self.report_misses_time = False

    def log_in(self) -> str:
        account = self._account
        with closing(
            Connection(discovery.service_url(account), account.login, account.ca_file)
        ) as connection:
            found = discovery.catalogue(connection, account)
        self._calendars = found.read
        return f'It has {_names(found.every)}. Holds and bookings go on "{found.write.name}".'

    def read_all(self) -> str:
        account, problems = self._account, []
        for calendar in self._calendars:
            try:
                self._busy[calendar] = self._busy_on(calendar, account.mode)
            except FreebusyError as error:
                problems.append(str(error))
        rules = BusyRules(self._zone, self._addresses, account.all_day)
        for number, source in enumerate(account.feeds, 1):
            try:
                Feed(source, number, rules, account.ca_file).busy(self._horizon, ())
            except FreebusyError as error:
                problems.append(str(error))
        if problems:
            raise Failed("\n".join(problems))
        feeds = "".join(f", feed {number}" for number in range(1, len(account.feeds) + 1))
        return f"Read from {_names(self._calendars)}{feeds}."

    def compare_modes(self) -> str:
        if self._account.mode is BusyMode.EVENTS:
            raise Skipped("Events are read, so the server's report is not used.")
        missed, remarks = [], []
        for calendar, reported in self._busy.items():
            try:
                events = self._busy_on(calendar, BusyMode.EVENTS)
            except Forbidden:
                remarks.append(f"{calendar} shows only its free-busy, so there is nothing to compare.")
                continue
            if gaps := subtract(events, reported):
                missed.append(f"{calendar} is busy, but reported as free: {self._times(gaps)}.")
            if extra := subtract(reported, events):
                remarks.append(f"{calendar} is free, but reported as busy: {self._times(extra)}.")
        self.report_misses_time = bool(missed)
        if missed:
            raise Failed(
                "\n".join([*missed, 'That time could be offered. Set mode = "events" under [calendar].'])
            )
        return "\n".join([f"The server's report misses nothing in the next {self._days} days.", *remarks])

    def _busy_on(self, calendar: RemoteCalendar, mode: BusyMode) -> list[Span]:
        alone = replace(self._account, write=calendar.url, read=(), feeds=(), mode=mode)
        with closing(CalDavCalendars(alone, self._zone, self._addresses)) as calendars:
            return calendars.busy(self._horizon)

    def _times(self, spans: list[Span]) -> str:
        shown = [
            f"{moment_text(span.start, self._zone)} to {moment_text(span.end, self._zone)}"
            for span in spans[:_MOST_SHOWN]
        ]
        more = [f"and {len(spans) - _MOST_SHOWN} more"] if len(spans) > _MOST_SHOWN else []
        return "; ".join(shown + more)


def _names(calendars: Iterable[RemoteCalendar]) -> str:
    return ", ".join(f'"{calendar.name}"' for calendar in calendars)
