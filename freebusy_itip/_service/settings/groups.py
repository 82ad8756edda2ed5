"""Showing and changing the groups and the allowlist."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._service.settings import forms
from freebusy_itip._service.settings.changes import as_typed, change
from freebusy_itip._service.settings.checking import check, unknown_key
from freebusy_itip._service.settings.loading import load_settings, settings_from
from freebusy_itip._service.settings.rules import group_tables
from freebusy_itip._service.settings.schema import GroupTable
from freebusy_itip._service.settings.source import Source, read_file
from freebusy_itip._service.settings.values import check_value, spellings

_LISTS = ("members", "domains")


def describe_groups(path: Path) -> dict[str, dict[str, object]]:
    """Every key of every group, as it holds after defaults. Lengths are in minutes."""
    settings_from(_source(path))
    return {
        name: {key: None if value is None else spellings(value)[0] for key, value in table}
        for name, table in _tables(path).items()
    }


def group_named(typed: str, names: Iterable[str]) -> str:
    known = list(names)
    if name := forms.nearest(" ".join(typed.split()), known, cutoff=1.0):
        return name
    near = forms.nearest(typed, known)
    cure = f'Did you mean "{near}"?' if near else f"The groups are {', '.join(known)}."
    raise BadInput(f"There is no group {typed!r}. {cure} To make one, run `freebusy group NAME --new`.")


def set_group(path: Path, typed: str, words: Sequence[str], *, new: bool) -> tuple[str, bool]:
    """`words` are a key and its value, or none. Returns the group's name, and whether it was made."""
    tables = _tables(path)
    with as_typed():
        name = forms.nearest(" ".join(forms.name(typed).split()), tables, cutoff=1.0)
    if name and new:
        raise BadInput(f'There is a group "{name}" already. Leave out --new to change it.')
    if not name and not new and (near := forms.nearest(typed, tables, cutoff=0.7)):
        raise BadInput(f'There is no group "{typed}". Did you mean "{near}"? To make a new one, add --new.')
    heading = name or " ".join(typed.split())
    if words:
        key, value = _key(words[0]), [word for word in words[1:] if word != "="]
        listed = getattr(tables[name], key) if name and key in _LISTS else ()
        change(path, {("groups", heading, key): _value(heading, key, value, listed)})
    else:
        change(path, {("groups", heading): {}})
    return heading, name is None


def remove_group(path: Path, typed: str) -> str:
    name = group_named(typed, _tables(path))
    if name in ("Work", "Family"):
        raise BadInput(f"{name} always exists. To reset a key, run `freebusy group {name} KEY --remove`.")
    if check(_source(path)).owner.default_group.casefold() == name.casefold():
        raise BadInput(f'"{name}" is the default group. Set owner.default_group to another one first.')
    change(path, {("groups", name): None})
    return name


def reset_key(path: Path, typed: str, words: Sequence[str]) -> str:
    name, key = group_named(typed, _tables(path)), _key(words[0])
    if words[1:] and key in _LISTS:
        return set_group(path, name, [key, "remove", *words[1:]], new=False)[0]
    if words[1:]:
        raise BadInput(f"--remove takes no value. Run `freebusy group {name} {key} --remove`.")
    change(path, {("groups", name, key): None})
    return name


def allow(path: Path, typed: str, tier: str) -> None:
    with as_typed():
        address, given = forms.address(typed), forms.tier(tier)
    change(path, {("allowlist", address): given.name.lower()})


def disallow(path: Path, typed: str) -> None:
    with as_typed():
        address = forms.address(typed)
    _require_listed(address, load_settings(path).rules.allowlist, "the allowlist")
    change(path, {("allowlist", address): None})


def _source(path: Path) -> Source:
    return Source(path, read_file(path))


def _tables(path: Path) -> dict[str, GroupTable]:
    """Even of a file with a bad value, which the change may be meant to mend."""
    source = _source(path)
    return group_tables(check(source), source)


def _key(typed: str) -> str:
    key = typed.lower().replace("-", "_")
    if key not in GroupTable.model_fields:
        raise BadInput(f"{typed!r}: {unknown_key(('groups', '', key))}")
    return key


def _value(name: str, key: str, words: Sequence[str], listed: Sequence[str]) -> object:
    verb = words[0].lower() if key in _LISTS and words and words[0].lower() in ("add", "remove") else ""
    words = words[1:] if verb else words
    if not words:
        raise BadInput(f"{key} needs a value after it. `freebusy group --help` has examples.")
    if key not in _LISTS or ("<" in words[-1] and not all("@" in word for word in words)):
        words = [" ".join(words)]
    value = check_value(("groups", name, key), list(words) if key in _LISTS else words[0])
    if not isinstance(value, list):
        return value
    if verb == "remove":
        for entry in value:
            _require_listed(entry, listed, f"{name}'s {key}")
        return [entry for entry in listed if entry not in value]
    return list(dict.fromkeys([*(listed if verb else ()), *value]))


def _require_listed(entry: str, listed: Iterable[str], where: str) -> None:
    if entry not in listed:
        near = forms.nearest(entry, listed, cutoff=0.8)
        cure = f'Did you mean "{near}"?' if near else "Nothing is changed."
        raise BadInput(f'"{entry}" is not in {where}. {cure}')
