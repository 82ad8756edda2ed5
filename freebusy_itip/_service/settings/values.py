"""One value at a time: checked as the file's would be, and given back as it is best written."""

from collections.abc import Callable
from contextlib import suppress
from datetime import time, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.model.rules import Tier
from freebusy_itip._service.settings import forms
from freebusy_itip._service.settings.checking import unknown_key, unknown_table
from freebusy_itip._service.settings.schema import TABLE_NAMES, TABLES, TRAVEL_TIME, Table
from freebusy_itip._service.settings.source import Key, dotted


def check_value(key: Key, value: object) -> object:
    """The value as TOML can hold it. Raises BadInput with the cause and the nearest valid form."""
    typed = list(value) if isinstance(value, tuple) else value
    try:
        read = _reader(key)
        return _tidy(read(typed), typed, read)
    except ValidationError as error:
        raise BadInput(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    except ValueError as error:
        raise BadInput(str(error)) from None


def _reader(key: Key) -> Callable[[object], object]:
    match key:
        case ("state_dir",):
            return forms.path
        case ("allowlist", address):
            forms.address(address)
            return forms.tier
        case ("travel", "places", words):
            forms.name(words)
            return TRAVEL_TIME
        case ("groups" | "peers", _, name) | (_, name) if key[0] in TABLES:
            return _field_reader(TABLES[key[0]], name, key)
        case (table, _, *_) if table not in TABLE_NAMES:
            raise ValueError(unknown_table(table))
    raise ValueError(f"{dotted(key)} is not a setting. Name a table and a key, like owner.zone.")


def _field_reader(table: type[Table], name: str, key: Key) -> Callable[[object], object]:
    if name not in table.model_fields:
        raise ValueError(unknown_key(key))
    return lambda value: getattr(table.model_validate({name: value}), name)


def _tidy(value: object, typed: object, read: Callable[[object], object]) -> object:
    """The plainest spelling that reads back as the same value; failing that, what was typed."""
    for spelling in spellings(value):
        with suppress(ValueError):
            if read(spelling) == value:
                return spelling
    return typed.strip() if isinstance(typed, str) else typed


def spellings(value: object) -> list[object]:
    """The ways to write it in TOML, plainest first."""
    match value:
        case None:
            return ["off"]
        case Tier():
            return [value.name.lower()]
        case StrEnum() | ZoneInfo():
            return [str(value)]
        case timedelta():
            return [value // timedelta(minutes=1), _in_words(value)]
        case time():
            return [f"{value:%H:%M}"]
        case tuple() if all(isinstance(item, str) for item in value):
            return [list(value)]
        case str() | int():
            return [value]
    return []


def _in_words(length: timedelta) -> str:
    for unit, size in (("day", timedelta(days=1)), ("hour", timedelta(hours=1))):
        if length and not length % size:
            return f"{length // size} {unit}{'s' if length > size else ''}"
    return f"{length // timedelta(minutes=1)} min"
