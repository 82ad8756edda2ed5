"""An event's times, in the zone that it is shown in."""

from collections.abc import Iterable
from datetime import UTC, datetime

from icalendar import Component, vDDDTypes, vRecur

from freebusy_itip._core.itip.clocks import UTC_NAMES, calendar_around, is_repeated, wall_time, zone_of
from freebusy_itip._core.itip.parse import text_of
from freebusy_itip._core.itip.vtimezones import iana_vtimezone
from freebusy_itip._core.model.booking import Instance, Timing

_YEARS_OF_A_RULE = 30


class TimeWriter:
    """Remembers the zones and years that it wrote, to define those and no others."""

    def __init__(self) -> None:
        self._years: dict[str, set[int]] = {}
        self._foreign: dict[str, Component] = {}

    def add_timing(self, event: Component, timing: Timing) -> None:
        self.add_span(event, timing)
        self.add_rule(event, timing)
        self.add_starts(event, "RDATE", timing.extra_starts, timing)
        self.add_starts(event, "EXDATE", timing.skipped_starts, timing)

    def add_span(self, event: Component, timing: Timing) -> None:
        # A rule repeats in the zone of its start, so that start cannot fall back to UTC.
        event.add("DTSTART", self._value(timing.span.start, timing, keep_zone=bool(timing.rule)))
        event.add("DTEND", self._value(timing.span.end, timing))

    def add_rule(self, event: Component, timing: Timing) -> None:
        if timing.rule:
            event.add("RRULE", vRecur.from_ical(timing.rule))
            if timing.zone in self._years:
                self._years[timing.zone].add(timing.span.start.year + _YEARS_OF_A_RULE)

    def add_starts(self, event: Component, name: str, starts: Iterable[datetime], timing: Timing) -> None:
        for start in sorted(starts):
            event.add(name, self._value(start, timing))

    def add_recurrence_id(self, event: Component, instance: Instance, series: Timing | None) -> None:
        """It has the form of the series' start, whatever became of this occurrence (RFC 5545 3.8.4.4)."""
        if instance.recurrence_id:
            value = self._value(instance.recurrence_id, series or instance.timing)
            if instance.and_future:
                value.params["RANGE"] = "THISANDFUTURE"
            event.add("RECURRENCE-ID", value)

    def vtimezones(self) -> list[Component]:
        named = [iana_vtimezone(name, min(years), max(years)) for name, years in sorted(self._years.items())]
        return [*named, *self._foreign.values()]

    def _value(self, instant: datetime, timing: Timing | None, *, keep_zone: bool = False) -> vDDDTypes:
        zone = zone_of(timing) if timing else UTC
        wall = wall_time(instant, zone)
        if timing and timing.all_day:
            return vDDDTypes(wall.date())
        if not (timing and timing.zone) or timing.zone in UTC_NAMES:
            return utc_value(instant)
        if is_repeated(instant, zone) and not keep_zone:
            return utc_value(instant)
        value = vDDDTypes(wall)
        if timing.vtimezone:
            value.params["TZID"] = self._foreign_tzid(timing.vtimezone)
        else:
            value.params["TZID"] = timing.zone
            self._years.setdefault(timing.zone, set()).add(wall.year)
        return value

    def _foreign_tzid(self, vtimezone: str) -> str:
        if vtimezone not in self._foreign:
            self._foreign[vtimezone] = calendar_around(vtimezone).subcomponents[0]
        return text_of(self._foreign[vtimezone], "TZID")


def utc_value(instant: datetime) -> vDDDTypes:
    return vDDDTypes(instant.astimezone(UTC).replace(microsecond=0))
