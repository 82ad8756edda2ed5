"""The cast, and a short way to write times."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

DANA, AGENT = "dana@whitfield.example", "dana+agent@whitfield.example"
LUKAS, ROSA = "lukas@alpen.example", "rosa@alpen.example"  # Rosa is Lukas's assistant
PRIYA, MUM, SAM = "priya@monsoon.example", "mum@family.example", "sam@cold.example"  # nobody knows Sam
NAMES = {
    DANA: "Dana Whitfield",
    LUKAS: "Lukas Brunner",
    ROSA: "Rosa Keller",
    PRIYA: "Priya Nair",
    SAM: "Sam Cold",
}
PACIFIC = ZoneInfo("America/Los_Angeles")


def jan(day, clock="00:00", zone=PACIFIC):
    """In 2027, when the 11th is a Monday. Stories start on that day at 9:00."""
    return datetime.fromisoformat(f"2027-01-{day:02}T{clock:0>5}").replace(tzinfo=zone)


def utc(moment):
    return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def lasting(start, minutes=30):
    return [f"DTSTART:{utc(start)}", f"DTEND:{utc(start + timedelta(minutes=minutes))}"]


def vcalendar(*events, method=None):
    """Each event is a list of its lines."""
    lines = [
        "BEGIN:VCALENDAR",
        "PRODID:-//tests//EN",
        "VERSION:2.0",
        *([f"METHOD:{method}"] if method else []),
    ]
    for event in events:
        lines += ["BEGIN:VEVENT", *event, "END:VEVENT"]
    return "\r\n".join([*lines, "END:VCALENDAR", ""])
