"""Messages and bookings for the tests of the iCalendar layer."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from freebusy_itip._core.itip.read import read_itip
from freebusy_itip._core.model.booking import (
    Attendee,
    Booking,
    Instance,
    Organizer,
    Partstat,
    Role,
    Side,
    Timing,
    Version,
)
from freebusy_itip._core.model.spans import Span

PACIFIC, ZURICH = ZoneInfo("America/Los_Angeles"), ZoneInfo("Europe/Zurich")
DANA, ASSISTANT = "dana@whitfield.example", "dana+agent@whitfield.example"
LUKAS, PRIYA = "lukas@alpen.example", "priya@monsoon.example"
NOW = datetime(2027, 1, 11, 17, tzinfo=UTC)
TIMES = ("DTSTART:20270309T170000Z", "DTEND:20270309T173000Z")


def at(text, zone=PACIFIC):
    return datetime.fromisoformat(text).replace(tzinfo=zone).astimezone(UTC)


def half_hour(text, zone=PACIFIC):
    return Span.of(at(text, zone), timedelta(minutes=30))


def vevent(*lines, uid="meeting-1"):
    return ["BEGIN:VEVENT", f"UID:{uid}", *lines, "END:VEVENT"]


def vcalendar(method, *lines):
    head = [
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//tests//EN",
        *([f"METHOD:{method}"] if method else []),
    ]
    return "\r\n".join([*head, *lines, "END:VCALENDAR", ""])


def outlook_zone(tzid, winter="+0100", summer="+0200", rule="FREQ=YEARLY;BYDAY=-1SU"):
    return [
        *("BEGIN:VTIMEZONE", f"TZID:{tzid}", "X-SECRET:of the sender"),
        *("BEGIN:STANDARD", "DTSTART:16010101T030000", f"TZOFFSETFROM:{summer}", f"TZOFFSETTO:{winter}"),
        *(f"RRULE:{rule};BYMONTH=10", "END:STANDARD"),
        *("BEGIN:DAYLIGHT", "DTSTART:16010101T020000", f"TZOFFSETFROM:{winter}", f"TZOFFSETTO:{summer}"),
        *(f"RRULE:{rule};BYMONTH=3", "END:DAYLIGHT", "END:VTIMEZONE"),
    ]


def read(method, *lines, zone=(), uid="meeting-1"):
    return read_itip(vcalendar(method, *zone, *vevent(*lines, uid=uid)), PACIFIC)


def ours(**changes):
    """Dana's meeting with Lukas."""
    people = (Attendee(DANA, "Dana Whitfield", Role.CHAIR, Partstat.ACCEPTED), Attendee(LUKAS, "Lukas"))
    timing = Timing(half_hour("2027-03-09 09:00"), zone=PACIFIC.key)
    main = Instance(Version(0, NOW), timing, attendees=people, title="Dana / Lukas", place="Room 4")
    organizer = Organizer(ASSISTANT, "Dana Whitfield")
    return Booking("meeting-1", organizer, Side.ORGANIZER, DANA, (replace(main, **changes),))


def theirs(**changes):
    """Lukas's meeting with Dana, who accepted, and Priya."""
    people = (Attendee(DANA, partstat=Partstat.ACCEPTED, sent_by=ASSISTANT), Attendee(PRIYA, "Priya"))
    booking = ours(**{"attendees": people, **changes})
    return replace(booking, organizer=Organizer(LUKAS, "Lukas"), we_are=Side.ATTENDEE)


def weekly(rule="FREQ=WEEKLY;COUNT=4", **changes):
    """Tuesdays at nine from 2 March 2027. The clocks change on the 14th."""
    return Timing(half_hour("2027-03-02 09:00"), zone=PACIFIC.key, rule=rule, **changes)


def with_occurrence(booking, originally, moved_to=None, **changes):
    timing = Timing(half_hour(moved_to), zone=PACIFIC.key) if moved_to else None
    version = Version(1, NOW + timedelta(hours=len(booking.instances)))
    occurrence = replace(
        booking.main, version=version, timing=timing, recurrence_id=at(originally), **changes
    )
    return replace(booking, instances=(*booking.instances, occurrence))
