"""The forms in which people type a value. A reader returns the value, or raises ValueError with the cure."""

import re
import shlex
import unicodedata
from base64 import b64decode
from collections.abc import Callable, Iterable
from datetime import time, timedelta
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from typing import TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from freebusy_itip._core.availability.windows import parse_windows
from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.model.rules import Tier

T = TypeVar("T")
Choice = TypeVar("Choice", bound=StrEnum)

_OFF = ("false", "no", "off", "none", "never")
_DOMAIN = r"(?:[^\W_](?:[\w-]*[^\W_])?\.)*[^\W_](?:[\w-]*[^\W_])?"
_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), timedelta(seconds=1)),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), timedelta(minutes=1)),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), timedelta(hours=1)),
    **dict.fromkeys(("d", "day", "days"), timedelta(days=1)),
    **dict.fromkeys(("w", "week", "weeks"), timedelta(weeks=1)),
}
_AMOUNT = r"(\d{1,6}(?:[.,]\d\d?)?) ?([a-z]*) ?"
# Some of these are in the IANA database, but as fixed offsets that would be an hour off all summer.
_ZONE_WORDS = {
    "America/Los_Angeles": ("pt", "pst", "pdt", "pacific"),
    "America/Denver": ("mt", "mst", "mdt", "mountain"),
    "America/Chicago": ("ct", "cst", "cdt", "central"),
    "America/New_York": ("et", "est", "edt", "eastern"),
    "Europe/London": ("gmt", "bst", "uk"),
    "Europe/Berlin": ("cest", "mez"),
    "Asia/Kolkata": ("ist", "india"),
}


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_folded = {name.casefold(): name for name in known}
    found = get_close_matches(word.casefold(), by_folded, 1, cutoff)
    return by_folded[found[0]] if found else None


def text(value: object) -> str:
    """Any text, of one line or several."""
    if not isinstance(value, str):
        raise ValueError("This takes one text. Write it in double quotes.")
    if re.search(r"[\x00-\x08\x0b-\x1f\x7f]", value):
        raise ValueError("This has a control character in it. Put text with backslashes in 'single quotes'.")
    return re.sub("[\u200b\ufeff]", "", value).strip()


def line(value: object) -> str:
    typed = re.sub("[\xa0\u202f]", " ", text(value))
    if re.search("[\n\t\x85\u2028\u2029]", typed):
        raise ValueError("This takes one line, with no tab. Put text with backslashes in 'single quotes'.")
    return typed


def name(value: object) -> str:
    if typed := line(value):
        return typed
    raise ValueError("This is empty. Fill it in, or remove the line.")


def _word(value: object) -> str:
    """For comparing with a fixed word, whether it was typed as text, a number or a boolean."""
    if not isinstance(value, str | int | float):
        raise ValueError("This takes one value, not a list, table, date or time. Write it in double quotes.")
    return " ".join(unicodedata.normalize("NFKC", text(str(value))).lower().split())


def _one_of(word: str, known: list[str]) -> ValueError:
    near = nearest(word, known)
    guess = f' Did you mean "{near}"?' if near else ""
    return ValueError(f'"{word}" is not one of {", ".join(known)}.{guess}')


def boolean(value: object) -> bool:
    word = _word(value)
    if word in ("true", "yes", "y", "on", "1"):
        return True
    if word in (*_OFF, "n", "0"):
        return False
    raise _one_of(word, ["true", "false", "yes", "no"])


def choice(kind: type[Choice]) -> Callable[[object], Choice]:
    def read(value: object) -> Choice:
        word = _word(value)
        try:
            return kind("off" if word in _OFF and "OFF" in kind.__members__ else re.sub("[ -]", "_", word))
        except ValueError:
            raise _one_of(word, [member.value for member in kind]) from None

    return read


def tier(value: object) -> Tier:
    word = _word(value)
    for member in Tier:
        if word.removeprefix("tier ") in (str(member.value), member.name.lower()):
            return member
    raise _one_of(word, [*(str(member.value) for member in Tier), *(member.name.lower() for member in Tier)])


def count(value: object) -> int:
    word = _word(value)
    if not re.fullmatch(r"[1-9]\d{0,3}", word):
        raise ValueError(f'"{word}" is not a whole number above 0. Write one like 4, or "off".')
    return int(word)


def or_off(read: Callable[[object], T]) -> Callable[[object], T | None]:
    return lambda value: None if _word(value) in (*_OFF, "") else read(value)


def _duration(word: str, bare_unit: str | None) -> timedelta:
    if word in (*_OFF, "0"):
        return timedelta()
    spelled = re.sub(r"^(\d+)[:h](\d\d)$", r"\1h\2m", word)
    amounts = re.findall(_AMOUNT, spelled) if re.fullmatch(rf"(?:{_AMOUNT}){{1,3}}", spelled) else []
    if len(amounts) == 1 and not amounts[0][1]:
        if bare_unit is None:
            raise ValueError(f'{word} has no unit. Write "{word} hours" or "{word} min".')
        amounts = [(amounts[0][0], bare_unit)]
    if not amounts or any(unit not in _UNITS for _, unit in amounts):
        raise ValueError(
            f'"{word}" is not a length of time. Write one like "15 min", "2 hours" or "14 days".'
        )
    return sum((float(number.replace(",", ".")) * _UNITS[unit] for number, unit in amounts), timedelta())


def duration(bare_unit: str | None, least: str, most: str) -> Callable[[object], timedelta]:
    """`bare_unit` is what a plain number counts, or None where people would disagree about that."""

    def read(value: object) -> timedelta:
        length = _duration(_word(value), bare_unit)
        if not _duration(least, None) <= length <= _duration(most, None):
            hint = f" A plain number counts {bare_unit}." if bare_unit else ""
            raise ValueError(f'"{_word(value)}" is out of range. Write from {least} to {most}.{hint}')
        return length

    return read


def minutes(least: str) -> Callable[[object], timedelta]:
    def read(value: object) -> timedelta:
        length = duration("minutes", least, "24 hours")(value)
        if length % _UNITS["minute"]:
            raise ValueError(f'"{_word(value)}" is not whole minutes. Write it like 30 or "1.5 hours".')
        return length

    return read


def days(value: object) -> int:
    word = _word(value)
    if word in ("today", "tomorrow"):
        return int(word == "tomorrow")
    if not word[:1].isdigit():
        raise _one_of(word, ["today", "tomorrow", "a number of days"])
    length = duration("days", "0", "366 days")(word)
    if length % _UNITS["day"]:
        raise ValueError(f'"{word}" is not whole days. Write {length.days + 1}, "today" or "tomorrow".')
    return length.days


def clock_time(value: object) -> time:
    word = f"{value:%H:%M}" if isinstance(value, time) else _word(value)
    found = re.fullmatch(r"(\d\d?)(?:[:.h]?([0-5]\d))? ?(?:([ap])\.?m?\.?|h)?", word)
    if not found or int(found[1]) > (12 if found[3] else 23):
        raise ValueError(f'"{word}" is not a time of day. Write one like "17:00" or "5pm".')
    hour, minute = int(found[1]), int(found[2] or 0)
    if found[3]:
        return time(hour % 12 + 12 * (found[3] == "p"), minute)
    if hour < 12 and not word.startswith("0"):
        later, earlier = time(hour + 12, minute), time(hour, minute)
        raise ValueError(f'"{word}" can be read two ways. Write "{later:%H:%M}" or "{earlier:%H:%M}".')
    return time(hour, minute)


def phone_or_address(value: object) -> str:
    typed = name(value)
    if "@" in typed:
        return address(typed)
    number = re.sub(r"[ ()./\u2010-\u2015-]", "", typed)
    if not re.fullmatch(r"\+?\d{5,15}", number):
        raise ValueError('This is not a phone number or an Apple ID. Write one like "+1 415 555 0100".')
    return number


def address(value: object) -> str:
    typed = line(value)
    bracketed = re.fullmatch(r"[^<>]*<([^<>]*)>", typed)
    bare = (bracketed[1] if bracketed else typed).strip().lower().removeprefix("mailto:")
    if re.fullmatch(rf"[^\s@<>(),;:\\\"\[\]]+@{_DOMAIN}", bare):
        return bare
    if re.fullmatch(rf"\*?@{_DOMAIN}", bare):
        raise ValueError(f'"{typed}" is a whole domain. List it under a group\'s domains.')
    raise ValueError(f'"{typed}" is not one mail address. Write it like "dana@example.org".')


def domain(value: object) -> str:
    typed = line(value)
    bare = re.sub(r"^\*?@", "", typed.lower()).removesuffix(".")
    if re.fullmatch(_DOMAIN, bare):
        return bare
    if re.fullmatch(rf"\S+@{_DOMAIN}", bare):
        whole = bare.rpartition("@")[2]
        raise ValueError(
            f'"{typed}" is an address. List it under members, or write "{whole}" for everyone there.'
        )
    raise ValueError(
        f'"{typed}" is not a domain. Write it like "example.org"; subdomains are listed one by one.'
    )


def several(read: Callable[[object], T], split: bool = False) -> Callable[[object], tuple[T, ...]]:
    """A list, or one text. With `split`, a text may hold several, as a To line does."""

    def read_all(value: object) -> tuple[T, ...]:
        items = [text(item) for item in (value if isinstance(value, list) else [value])]
        if split:
            pieces = (re.findall(r'(?:"[^"]*"|[^,;\n])+', item) for item in items)
            items = [piece for found in pieces for piece in found]
        results, faults = [], []
        for item in filter(str.strip, items):
            try:
                results.append(read(item))
            except ValueError as error:
                faults.append(str(error))
        if faults:
            raise ValueError(" ".join(faults))
        return tuple(results)

    return read_all


def zone(value: object) -> ZoneInfo:
    typed = name(value)
    key = re.sub(r"\s+", "_", re.sub(r"\s*[/\\]\s*", "/", typed))
    word = re.sub(r"(_standard|_daylight)?_time$", "", key.lower())
    meant = next((iana for iana, words in _ZONE_WORDS.items() if word in words), None)
    if not meant:
        try:
            if re.fullmatch(r"UTC|[A-Z][a-z]+(/[A-Z][a-z]+(_[A-Z][a-z]+)*)+", key):
                return ZoneInfo(key)  # the usual case, without listing every zone
        except (ZoneInfoNotFoundError, OSError):
            pass
        known = {iana.lower(): iana for iana in sorted(available_timezones() - {"localtime", "Factory"})}
        if key.lower() in known:
            return ZoneInfo(known[key.lower()])
        meant = _nearest_zone(key, list(known.values()))
    cure = f'Did you mean "{meant}"?' if meant else 'Name a large city near you, like "Europe/Zurich".'
    raise ValueError(f'"{typed}" does not name a place in the IANA time zone database. {cure}')


def _nearest_zone(key: str, known: list[str]) -> str | None:
    places = [iana for iana in known if "/" in iana and not iana.startswith("Etc/")]
    by_city = {iana.rpartition("/")[2]: iana for iana in places}
    city = nearest(key.rpartition("/")[2], by_city, cutoff=0.75)
    return by_city[city] if city else nearest(key, places, cutoff=0.85)


def windows(value: object) -> str:
    typed = "; ".join(several(text)(value))
    try:
        parse_windows(typed)
    except BadInput as error:
        raise ValueError(str(error)) from None
    return typed


def path(value: object) -> Path:
    typed = name(value)
    try:
        return Path(typed).expanduser()
    except RuntimeError:
        raise ValueError("The home folder that ~ stands for is not known. Write the full path.") from None


def public_key(value: object) -> bytes:
    """A P-256 SubjectPublicKeyInfo in base64, with or without PEM's first and last line."""
    typed = re.sub(r"-----\w+ PUBLIC KEY-----|\s", "", text(value))
    if not re.fullmatch(r"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE[A-Za-z0-9+/]{86}==", typed):
        raise ValueError('This is not a P-256 public key. Copy all 124 characters, from "MFkw" to "==".')
    return b64decode(typed)


def variable(value: object) -> str:
    found = re.fullmatch(r"\$?\{?([A-Za-z_][A-Za-z0-9_]*)\}?", name(value))
    if not found:
        raise ValueError(
            'This takes the name of an environment variable, like "MAIL_PASSWORD", not the secret.'
        )
    return found[1]


def command(value: object) -> tuple[str, ...]:
    words = [text(word) for word in value] if isinstance(value, list) else _split_command(name(value))
    if not words or not words[0]:
        raise ValueError('This is empty. Write a command like "pass show mail", or remove the line.')
    return tuple(str(path(word)) if word.startswith("~/") else word for word in words)


def _split_command(typed: str) -> list[str]:
    try:
        words = shlex.split(typed)
    except ValueError:
        raise ValueError(
            'A quote is not closed. Close it, or give a list like ["pass", "show", "mail"].'
        ) from None
    if {"|", "||", "&&", ";", "<", ">", "2>/dev/null"} & set(words):
        raise ValueError(
            'The command runs without a shell. For a pipe, write ["sh", "-c", "first | second"].'
        )
    return words
