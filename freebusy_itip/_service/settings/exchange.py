"""Handing hours to another system, and taking its hours in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from icalendar import Calendar, Component

from freebusy_itip._core.availability.absences import GROUP, STAMP, noted_holidays, texts_of, uid_of
from freebusy_itip._core.availability.ical_zones import CalendarZones
from freebusy_itip._core.availability.vavailability import zoned_lines
from freebusy_itip._core.availability.windows import calendar_of
from freebusy_itip._core.itip.vtimezones import foreign_vtimezone, iana_vtimezone
from freebusy_itip._core.model.errors import BadInput, BadSettings
from freebusy_itip._core.model.rules import Group
from freebusy_itip._service.settings import forms
from freebusy_itip._service.settings.editing import replace_file
from freebusy_itip._service.settings.imported import Imported, imported_path, load_imported, read_hours
from freebusy_itip._service.settings.loading import Settings

_HOLIDAY_YEARS, _ZONE_YEARS = 3, 10


@dataclass(frozen=True, slots=True)
class Taken:
    new: int
    known: int  # components that were in the hours already


def export_hours(groups: Iterable[Group], now: datetime) -> Calendar:
    """Each component once, with its zones, and with the holidays of this year and the next two."""
    parts: dict[bytes, Component] = {}
    holidays: dict[str, Component] = {}
    for group in groups:
        calendar = Calendar.from_ical(group.hours.encode())
        parts |= {part.to_ical(): part for part in calendar.subcomponents}
        if absences := noted_holidays(calendar):
            for holiday in absences.holiday_components(range(now.year, now.year + _HOLIDAY_YEARS)):
                holidays.setdefault(holiday.uid, holiday).add(GROUP, group.name)
    hours = [*(part for part in parts.values() if part.name == "VAVAILABILITY"), *holidays.values()]
    zones = CalendarZones(calendar_of(parts.values()))
    names = sorted({str(line.params["TZID"]) for part in hours for line in zoned_lines(part)})
    return calendar_of([*(_definition(name, zones, now.year) for name in names), *hours])


def import_hours(settings: Settings, file: Path, group: str | None, now: datetime) -> Taken:
    """A component replaces an earlier import with its UID. One that we have as it stands is passed over."""
    calendar = read_hours(file)
    offered = calendar.walk("VAVAILABILITY")
    if not offered:
        raise BadInput(f"{file} has no VAVAILABILITY. To count its events as busy, add it to calendar.feeds.")
    kept = load_imported(settings.path)
    present = export_hours(settings.rules.groups.values(), now).walk("VAVAILABILITY")
    known = {part.to_ical() for part in present}
    ours = {str(part["UID"]) for part in present if "UID" in part} - set(_by_uid(kept.hours))
    for part in offered:
        _assign(part, group, list(settings.rules.groups))
    new = [part for part in offered if part.to_ical() not in known]
    theirs = CalendarZones(calendar)
    zones = [zone for part in new for zone in _settle_zones(part, theirs)]
    new = [_completed(part, ours) for part in new]
    if len(_by_uid(new)) < len(new):
        raise BadInput(f"{file} has two VAVAILABILITY components with one UID. Give each its own.")
    if new:
        hours = (_by_uid(kept.hours) | _by_uid(new)).values()
        save_imported(settings.path, Imported((*kept.zones, *zones), tuple(hours)))
    return Taken(len(new), len(offered) - len(new))


def save_imported(settings: Path, imported: Imported) -> None:
    path = imported_path(settings)
    if imported.hours:
        zones = {str(zone["TZID"]): zone for zone in imported.zones}
        replace_file(path, calendar_of([*zones.values(), *imported.hours]).to_ical())
        return
    try:
        path.unlink()
    except OSError as error:
        raise BadSettings(f"{path} cannot be deleted ({error.strerror}). Delete it yourself.") from None


def _definition(name: str, zones: CalendarZones, year: int) -> Component:
    definition = zones.definition(name)
    if definition is not None:
        return definition
    named = zones.zone(name)
    assert isinstance(named, ZoneInfo), "hours are checked as they are loaded"
    definition = iana_vtimezone(named.key, year, year + _ZONE_YEARS)
    definition["TZID"] = name
    return definition


def _settle_zones(part: Component, zones: CalendarZones) -> Iterator[Component]:
    """Name each zone so that no other file can mean another by it. Yields those that are not IANA's."""
    for line in zoned_lines(part):
        tzid = line.params["TZID"]
        zone, definition = zones.zone(tzid), zones.definition(tzid)
        if isinstance(zone, ZoneInfo):
            line.params["TZID"] = zone.key
        elif definition is not None:
            renamed = Component.from_ical(foreign_vtimezone(definition).encode())
            line.params["TZID"] = str(renamed["TZID"])
            yield renamed


def _assign(part: Component, group: str | None, names: list[str]) -> None:
    if group:
        part.pop(GROUP, None)
        part.add(GROUP, group)
    for name in texts_of(part, GROUP):
        if not forms.nearest(name, names, cutoff=1.0):
            raise BadInput(
                f"Some of these hours are for the group {name!r}, which you do not have. "
                "Make it with `freebusy group NAME --new`, or name one of yours with --group."
            )


def _completed(part: Component, ours: set[str]) -> Component:
    for piece in part.walk():
        if "DTSTAMP" not in piece:
            piece.add("DTSTAMP", STAMP)
        if "UID" not in piece:
            piece.add("UID", uid_of(piece.to_ical().decode()))
    if str(part["UID"]) in ours:
        part.add("UID", f"{part.pop('UID')}-imported")
    return part


def _by_uid(parts: Iterable[Component]) -> dict[str, Component]:
    return {str(part.get("UID", index)): part for index, part in enumerate(parts)}
