"""The X-FREEBUSY values on our events.

Servers add and remove escapes around commas, semicolons and backslashes, and Cyrus refuses an empty
value. So each is a plain word, percent-encoded or base64url.
"""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import UTC, datetime
from urllib.parse import quote, unquote

from icalendar import Component, vUnknown

from freebusy_itip._core.itip.parse import text_of
from freebusy_itip._core.itip.read_times import stamp_of
from freebusy_itip._core.model.booking import Booking, Side
from freebusy_itip._core.model.effects import Mark
from freebusy_itip._core.model.people import Person

_PREFIX = "X-FREEBUSY-"


def mark_hold(event: Component, mark: Mark, expires: datetime) -> None:
    _write(event, mark, {"EXPIRES": f"{expires.astimezone(UTC):%Y%m%dT%H%M%SZ}"})


def mark_booking(event: Component, mark: Mark, booking: Booking) -> None:
    """SEQUENCE itself does not tell what the guests last got: a calendar app raises it on every edit."""
    values = {"SEQUENCE": str(max(instance.version.sequence for instance in booking.instances))}
    if booking.we_are is Side.ATTENDEE:
        values["INVITED-BY"] = booking.organizer.address
    _write(event, mark, values)


def mark_focus(event: Component, mark: Mark) -> None:
    _write(event, mark, {"FOCUS": "TRUE"})


def mark_on(event: Component) -> Mark | None:
    thread, revision, guests = _read(event, "THREAD"), _number(event, "REVISION"), _read(event, "GUESTS")
    if not thread or revision is None:
        return None
    try:
        pairs = json.loads(urlsafe_b64decode(guests + "=="))
        return Mark(thread, revision, tuple(Person(str(address), str(name)) for address, name in pairs))
    except (ValueError, TypeError, RecursionError):
        return None


def expiry_on(event: Component) -> datetime | None:
    return stamp_of(event, _PREFIX + "EXPIRES")


def sequence_on(event: Component) -> int | None:
    return _number(event, "SEQUENCE")


def inviter_on(event: Component) -> str | None:
    return _read(event, "INVITED-BY") or None


def _write(event: Component, mark: Mark, more: dict[str, str]) -> None:
    pairs = json.dumps([[guest.address, guest.name] for guest in mark.guests], separators=(",", ":"))
    guests = urlsafe_b64encode(pairs.encode()).decode().rstrip("=")
    for name in [name for name in event if name.startswith(_PREFIX)]:
        del event[name]
    for name, value in {
        "THREAD": mark.thread,
        "REVISION": str(mark.revision),
        "GUESTS": guests,
        **more,
    }.items():
        event[_PREFIX + name] = vUnknown(quote(value, safe="@"))


def _read(event: Component, name: str) -> str:
    return unquote(text_of(event, _PREFIX + name))


def _number(event: Component, name: str) -> int | None:
    text = _read(event, name)
    return int(text) if text.isdecimal() and len(text) <= 10 else None
