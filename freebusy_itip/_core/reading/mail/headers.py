"""People, Message-IDs and dates from header text. What is broken is dropped, and the rest is kept."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from freebusy_itip._core.model.people import Person
from freebusy_itip._core.reading.mail.decoding import decode_words

_MAX_NAME = 200
# Narrower than RFC 5322: no quoted local part, and none of the % and ! that some servers route by.
_ATOM = r"[a-z0-9#$&'*+/=?^_`{|}~-]+"
_LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@(?:{_LABEL}\.)+(?![0-9]+$){_LABEL}")
_ADDRESS_IN_TEXT = re.compile(r"(?<![\w.+'=-])\w[\w.+'=-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_TOKEN = re.compile(
    r"""(?P<quoted>"(?:\\.|[^"\\])*")
    |(?P<comment>\((?:\\.|[^()\\]|\([^()]*\))*\))
    |(?P<angled><[^<>]*>)
    |(?P<separator>[,;:])
    |(?P<word>=\?[^?\s]+\?[bBqQ]\?[^?]*\?=|(?:\\.|[^\s"()<>,;:\\])+|\S)""",
    re.VERBOSE,
)
_MESSAGE_ID = re.compile(r"<[\w!#$%&'*+/=?^`{|}~.-]{1,250}@[\w!#$%&'*+/=?^`{|}~.:\[\]-]{1,250}>", re.ASCII)


def address_of(text: str) -> str | None:
    """The address in lower case, if it is safe in a header and in an SMTP envelope."""
    local, _, domain = text.strip().rpartition("@")
    if not local.isascii() or len(local) > 64 or len(domain) > 253 or "=?" in local:
        return None
    address = f"{local.lower()}@{_ascii_domain(domain.removesuffix('.'))}"
    return address if len(address) <= 254 and _ADDRESS.fullmatch(address) else None


def _ascii_domain(domain: str) -> str:
    if domain.isascii():
        return domain.lower()
    try:
        encoded = domain.encode("idna")
        # The codec maps look-alikes and ß to plain letters, which name a different domain.
        is_faithful = b"xn--" in encoded.lower() and encoded.decode("idna").lower() == domain.lower()
    except UnicodeError:
        return ""
    return encoded.decode().lower() if is_faithful else ""


def addresses_in(text: str) -> list[str]:
    """The addresses in running text."""
    return list(dict.fromkeys(filter(None, map(address_of, _ADDRESS_IN_TEXT.findall(text)))))


def people_in(headers: Iterable[str]) -> tuple[Person, ...]:
    people: dict[str, Person] = {}
    for header in headers:
        for tokens in _entries(header):
            for person in _people_of(tokens):
                people.setdefault(person.address, person)
    return tuple(people.values())


def _entries(header: str) -> Iterator[list[re.Match[str]]]:
    entry: list[re.Match[str]] = []
    has_address = False
    for token in _TOKEN.finditer(header):
        # A comma before any address is part of a name: "Meier, Lukas" often comes without its quotes.
        if token["separator"] and (has_address or token[0] != ","):
            yield entry
            entry, has_address = [], False
        else:
            entry.append(token)
            has_address = has_address or bool(token["angled"]) or "@" in (token["word"] or "")
    yield entry


def _people_of(entry: list[re.Match[str]]) -> list[Person]:
    found = [token[0][1:-1].removeprefix("mailto:") for token in entry if token["angled"]]
    if found:
        name = _name(token for token in entry if not token["angled"] and not token["comment"])
    else:
        commas = [index for index, token in enumerate(entry) if token["separator"]]
        entry = entry[commas[-1] + 1 :] if commas else entry
        found = [token[0] for token in entry if not token["comment"]]
        name = _name(token for token in entry if token["comment"])
    addresses = [address for address in map(address_of, found) if address]
    if len(addresses) != len(found):  # "lukas meier@x.example" is not meier's address
        return []
    return [Person(address, name if len(found) == 1 else "") for address in addresses]


def _name(tokens: Iterable[re.Match[str]]) -> str:
    words = (token[0][1:-1] if token["quoted"] or token["comment"] else token[0] for token in tokens)
    name = re.sub(r"\\(.)", r"\1", " ".join(words).replace(" ,", ","))
    return decode_words(name).strip("'\", ")[:_MAX_NAME].strip()


def message_ids_in(header: str) -> list[str]:
    bracketed = header if "<" in header else " ".join(f"<{word}>" for word in header.split())
    # A header library would decode an encoded word in an ID that we quote, line breaks included.
    return [found for found in _MESSAGE_ID.findall(bracketed) if "=?" not in found]


def instant_of(header: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(header[:100])
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError, IndexError):
        return None
