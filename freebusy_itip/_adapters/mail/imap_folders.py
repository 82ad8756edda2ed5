"""Picks the folders to read from those that an IMAP server lists."""

from collections.abc import Sequence
from dataclasses import dataclass

from freebusy_itip._adapters.mail.connection import quotable
from freebusy_itip._core.model.errors import BadSettings

_USUAL_SENT_NAMES = (
    "sent",
    "sent items",
    "sent messages",
    "sent mail",
    "gesendet",
    "gesendete elemente",
    "gesendete objekte",
    "envoyés",
    "éléments envoyés",
    "enviados",
    "elementos enviados",
)


@dataclass(frozen=True, slots=True)
class Listed:
    name: str
    delimiter: str
    marked_sent: bool  # by RFC 6154


def named_folder(listed: Sequence[Listed], name: str) -> str:
    names = sorted(folder.name for folder in listed)
    if name in names:
        return name
    if alike := [other for other in names if other.casefold() == name.casefold()]:
        return alike[0]
    raise BadSettings(f"The mailbox has no folder {name!r}. Name one of these: {quotable(', '.join(names))}")


def sent_folder(listed: Sequence[Listed]) -> str | None:
    """The same folder whatever the order of the list, since another one would need another cursor."""
    candidates = [f for f in listed if f.marked_sent] or [f for f in listed if _has_usual_name(f)]
    return min((folder.name for folder in candidates), default=None)


def _has_usual_name(folder: Listed) -> bool:
    """Only at the top or under INBOX. Mail in Sent counts as the owner's, and a deeper one may be shared."""
    return folder.name.lower().removeprefix(f"inbox{folder.delimiter}") in _USUAL_SENT_NAMES
