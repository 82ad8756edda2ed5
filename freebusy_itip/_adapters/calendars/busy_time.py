"""One CalDAV calendar's busy time: from its free-busy report where that can be trusted, else its events."""

from collections.abc import Collection
from contextlib import suppress
from datetime import UTC

from freebusy_itip._adapters.accounts import BusyMode
from freebusy_itip._adapters.calendars.dav import Forbidden, RemoteCalendar
from freebusy_itip._adapters.calendars.free_busy import busy_periods, suspect_days, whole_days_around
from freebusy_itip._core.availability.events import AllDay, BusyRules, Events
from freebusy_itip._core.model.errors import BadInput, TryLater
from freebusy_itip._core.model.spans import Span

_NO_SUCH_REPORT = (400, 403, 405, 415, 422, 501)


class BusyReader:
    def __init__(self, mode: BusyMode, rules: BusyRules) -> None:
        self._mode = mode
        self._rules = rules
        self._lacking_report: set[str] = set()

    def busy(self, calendar: RemoteCalendar, span: Span, without: Collection[str], exact: bool) -> list[Span]:
        """`without` is dropped whenever events are read, and `exact` asks that they are."""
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
        days = suspect_days(periods, asked)
        if days:
            with suppress(Forbidden):
                return self._from_events(calendar, span, without)
        return periods + [Span.day(day, zone) for day in days for zone in (UTC, self._rules.zone)]

    def forget(self) -> None:
        """Gives every calendar's report another chance."""
        self._lacking_report.clear()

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
        # The server may place all-day events and floating times in another zone than the owner's.
        found = calendar.events_during(whole_days_around(span))
        try:
            return [busy for event in found for busy in Events(event.ical, self._rules).busy(span, without)]
        except BadInput as error:
            raise TryLater(f"{calendar} cannot be read: {error}. Correct or delete that event.") from None
