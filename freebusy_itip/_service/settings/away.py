"""Listing, adding and removing leave, trips and imported hours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any, Literal
from zoneinfo import ZoneInfo

from icalendar import Component

from freebusy_itip._core.availability.absences import GROUP, Days, Trip, texts_of
from freebusy_itip._core.availability.vavailability import covered_by
from freebusy_itip._core.availability.windows import calendar_of
from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._service.settings import dates
from freebusy_itip._service.settings.changes import as_typed, change
from freebusy_itip._service.settings.exchange import save_imported
from freebusy_itip._service.settings.imported import Imported, load_imported
from freebusy_itip._service.settings.loading import Settings
from freebusy_itip._service.settings.source import Source, read_file


@dataclass(frozen=True, slots=True)
class Entry:
    kind: Literal["leave", "trip", "imported"]
    first: date | None  # imported hours may have no bounds
    last: date | None
    zone: str | None = None
    summary: str = ""
    groups: tuple[str, ...] = ()  # none: all of them


def entry_of(absence: Days | Trip) -> Entry:
    if isinstance(absence, Trip):
        return Entry("trip", absence.days.first, absence.days.last, absence.zone.key)
    return Entry("leave", absence.first, absence.last)


def list_away(settings: Settings) -> list[Entry]:
    """In the order by which `remove_away` counts, from 1."""
    imported = load_imported(settings.path)
    return [
        *map(entry_of, _by_date(settings)),
        *(_imported_entry(part, imported, settings.rules.zone) for part in imported.hours),
    ]


def add_away(settings: Settings, key: Literal["leave", "trips"], typed: str, today: date) -> Days | Trip:
    with as_typed():
        absence = dates.trip(typed, today) if key == "trips" else dates.days(typed, today)
    if _days_of(absence).last < today:
        raise BadInput(f"{dates.written(absence)} is in the past. Check the year.")
    if absence not in _by_date(settings):
        change(settings.path, {("away", key): [*_typed_entries(settings, key), dates.written(absence)]})
    return absence


def remove_away(settings: Settings, number: int) -> Entry:
    entries, own = list_away(settings), _by_date(settings)
    if not 1 <= number <= len(entries):
        raise BadInput(f"There is no number {number}. `freebusy away` shows the numbers.")
    if number > len(own):
        imported, index = load_imported(settings.path), number - len(own) - 1
        rest = imported.hours[:index] + imported.hours[index + 1 :]
        save_imported(settings.path, replace(imported, hours=rest))
    else:
        absence = own[number - 1]
        key, read = ("trips", dates.trip) if isinstance(absence, Trip) else ("leave", dates.days)
        kept = [typed for typed in _typed_entries(settings, key) if read(typed) != absence]
        change(settings.path, {("away", key): kept or None})
    return entries[number - 1]


def _by_date(settings: Settings) -> list[Days | Trip]:
    absences: list[Days | Trip] = [*settings.absences.leave, *settings.absences.trips]
    return sorted(dict.fromkeys(absences), key=_days_of)


def _days_of(absence: Days | Trip) -> Days:
    return absence.days if isinstance(absence, Trip) else absence


def _typed_entries(settings: Settings, key: str) -> Sequence[Any]:
    values = Source(settings.path, read_file(settings.path)).values
    return [entry for entry in dates.entries(values.get("away", {}).get(key, [])) if str(entry).strip()]


def _imported_entry(part: Component, imported: Imported, zone: ZoneInfo) -> Entry:
    start, end = covered_by(part, calendar_of(imported.zones))
    return Entry(
        "imported",
        start.astimezone(zone).date() if start else None,
        (end - timedelta(seconds=1)).astimezone(zone).date() if end else None,
        summary=" ".join(" ".join(texts_of(part, "SUMMARY")).split()),
        groups=tuple(texts_of(part, GROUP)),
    )
