"""One CalDAV calendar's busy time: from its free-busy report where that can be trusted, else its events."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, date

from freebusy_itip._adapters.accounts import BusyMode
from freebusy_itip._adapters.calendars.dav import Forbidden, RemoteCalendar, Resource
from freebusy_itip._adapters.calendars.free_busy import (
    WIDEST_OFFSET,
    busy_periods,
    doubtful_time,
    suspect_days,
    whole_days_around,
)
from freebusy_itip._core.availability.events import AllDay, BusyRules, Events
from freebusy_itip._core.model.errors import BadInput, TryLater
from freebusy_itip._core.model.spans import Span, subtract
from freebusy_itip._core.model.travel import Appointment, TravelRules

_NO_SUCH_REPORT = (400, 403, 405, 415, 422, 501)


class BusyReader:
    def __init__(self, mode: BusyMode, rules: BusyRules) -> None:
        self._mode = mode
        self._rules = rules
        self._lacking_report: set[str] = set()

    def busy(self, calendar: RemoteCalendar, span: Span, without: Collection[str], exact: bool) -> list[Span]:
        """`without` is dropped from the events that are read, and `exact` asks that all are."""
        if self._mode is BusyMode.EVENTS or calendar.url in self._lacking_report:
            return self._from_events(calendar, span, without)
        # The report has no UIDs, and leaves out all-day events that are marked free.
        if exact or self._rules.all_day is AllDay.ALWAYS:
            with suppress(Forbidden):
                return self._from_events(calendar, span, without)
        asked = whole_days_around(span)
        periods = self._from_report(calendar, asked)
        if periods is None:
            return self._from_events(calendar, span, without)
        if doubtful := doubtful_time(periods, asked):
            with suppress(Forbidden):
                found = calendar.events_during(doubtful.padded(WIDEST_OFFSET))
                read = self._expand(calendar, found, span, without, None)
                return subtract(periods, [doubtful]) + [appointment.span for appointment in read]
        return periods + self._in_either_zone(suspect_days(periods, asked))

    def appointments(
        self, calendar: RemoteCalendar, span: Span, without: Collection[str], travel: TravelRules | None
    ) -> list[Appointment]:
        """From its events, in either mode; from the report only if the events may not be read."""
        try:
            return self._read_events(calendar, span, without, travel)
        except Forbidden:
            asked = whole_days_around(span)
            periods = self._from_report(calendar, asked)
            if periods is None:
                raise
        days = self._in_either_zone(suspect_days(periods, asked))
        found = [
            Appointment(period, calendar.name) for period in periods if period.length and period not in days
        ]
        found += [Appointment(day, calendar.name, all_day=True) for day in dict.fromkeys(days)]
        return [appointment for appointment in found if appointment.span.overlaps(span)]

    def forget(self) -> None:
        """Gives every calendar's report another chance."""
        self._lacking_report.clear()

    def _in_either_zone(self, days: list[date]) -> list[Span]:
        return [Span.day(day, zone) for day in days for zone in (UTC, self._rules.zone)]

    def _from_report(self, calendar: RemoteCalendar, asked: Span) -> list[Span] | None:
        """None for any other answer. If the fault is not the report's, reading events meets it too."""
        reply = calendar.free_busy(asked)
        if reply.status in _NO_SUCH_REPORT:
            self._lacking_report.add(calendar.url)
        if reply.status == 200:
            with suppress(BadInput):
                return busy_periods(reply.text)
        return None

    def _from_events(self, calendar: RemoteCalendar, span: Span, without: Collection[str]) -> list[Span]:
        return [appointment.span for appointment in self._read_events(calendar, span, without, None)]

    def _read_events(
        self, calendar: RemoteCalendar, span: Span, without: Collection[str], travel: TravelRules | None
    ) -> list[Appointment]:
        # The server may place all-day events and floating times in another zone than the owner's.
        found = calendar.events_during(whole_days_around(span))
        # A search by time loses series on Open-Xchange, very old ones on Radicale, and RDATE on Xandikos.
        by_url = {event.url: event for event in (*found, *calendar.series())}
        return self._expand(calendar, by_url.values(), span, without, travel)

    def _expand(
        self,
        calendar: RemoteCalendar,
        found: Iterable[Resource],
        span: Span,
        without: Collection[str],
        travel: TravelRules | None,
    ) -> list[Appointment]:
        try:
            parsed = [Events(event.ical, self._rules, travel) for event in found]
            return [one for events in parsed for one in events.appointments(calendar.name, span, without)]
        except BadInput as error:
            raise TryLater(f"{calendar} cannot be read: {error}. Correct or delete that event.") from None
