"""Header values as they go on the wire: ASCII, and folded only between words.

The standard library's own folding is not safe for these. It encodes a long Message-ID, which breaks
the thread, and it decodes a name or subject that only looks like an encoded word.
"""

import re
from collections.abc import Iterable, Sequence
from email.charset import Charset
from itertools import repeat

import idna

from freebusy_itip._core.model.people import Person

_LINE = 76  # RFC 2047's limit for a line that holds an encoded word
_WORD = 64  # leaves room on the first line for the header's name
_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_LOCAL_PART = re.compile(rf'{_ATOM}(\.{_ATOM})*|"([ !#-\[\]-~]|\\[ -~])*"')
_DOMAIN = re.compile(r"[\w-]+(\.[\w-]+)*|\[[\w:.]+\]", re.ASCII)
_PLAIN_NAME = re.compile(rf"{_ATOM}( {_ATOM})*")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,980}>")  # longer ones would pass SMTP's 998 bytes a line
_BLANKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+")


def ascii_address(address: str) -> str | None:
    """The address as any mail server takes it, or None if it has no such form."""
    local, _, domain = address.rpartition("@")
    try:
        domain = domain if domain.isascii() else idna.encode(domain, uts46=True).decode()
    except UnicodeError:
        return None
    if not (local and local.isascii() and local.isprintable() and _DOMAIN.fullmatch(domain)):
        return None
    written = f"{local if _LOCAL_PART.fullmatch(local) else _quoted(local)}@{domain}"
    return written if len(written) <= 254 else None


def ascii_message_id(text: str) -> str | None:
    """None if it cannot be written. Ours end in the assistant's domain, which may not be ASCII."""
    if not text.isascii() and (inner := ascii_address(text[1:-1])):
        text = f"{text[0]}{inner}{text[-1]}"
    return text if _MESSAGE_ID.fullmatch(text) else None


def text_words(text: str) -> list[str]:
    text = _one_line(text)
    return text.split() if _needs_no_encoding(text) else _encoded(text)


def people_words(people: Sequence[Person]) -> list[str]:
    """Leaves out anyone whose address has no ASCII form."""
    words: list[str] = []
    for person in people:
        if address := ascii_address(person.address):
            if words:
                words[-1] += ","
            name = _name_words(person.name)
            words += [*name, f"<{address}>"] if name else [address]
    return words


def fold(header: str, words: Iterable[str]) -> str:
    """The first word stays beside the header's name, since some readers miss it on the next line."""
    value, column = "", len(header) + 1
    for word in words:
        if value and column + 1 + len(word) > _LINE:
            value, column = value + "\r\n", 0
        value += f" {word}"
        column += 1 + len(word)
    return value.removeprefix(" ")


def _name_words(name: str) -> list[str]:
    name = _one_line(name)
    if not _needs_no_encoding(name):
        return _encoded(name)
    return (name if not name or _PLAIN_NAME.fullmatch(name) else _quoted(name)).split()


def _one_line(text: str) -> str:
    return _BLANKS.sub(" ", text).strip().encode(errors="replace").decode()


def _needs_no_encoding(text: str) -> bool:
    return text.isascii() and "=?" not in text and all(len(word) <= _WORD for word in text.split())


def _encoded(text: str) -> list[str]:
    return [word for word in Charset("utf-8").header_encode_lines(text, repeat(_WORD)) if word]


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
