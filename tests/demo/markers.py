"""Marker words in Dana's events, and a search that sees through the ways in which text is wrapped."""

import re
import sqlite3
from base64 import b64decode
from contextlib import closing
from datetime import timedelta

from icalendar import Event, vCalAddress

from freebusy_itip._frontends.demo.cast import DANA
from freebusy_itip._frontends.demo.stage import Stage, merged

# No base32 identifier or hex digest can spell one of these: each has an 8 or a 9, and a letter past f.
MARKERS = {
    "title": "quokka89",
    "place": "narwhal89",
    "guest's name": "axolotl89",
    "guest's address": "pangolin89",
    "notes": "wombat89",
}
CONTROL_GUEST, CONTROL_WORDS = "okapi89", "tapir89"


class MarkedStage(Stage):
    """Each of Dana's events has every marker, and every group has travel on."""

    mode = "auto"

    def begin(self, settings):
        travelling = {"Work": {"travel": True}, "Family": {"travel": True}}
        super().begin(merged(settings, {"calendar": {"mode": self.mode}, "groups": travelling}))

    def fill_calendars(self):
        super().fill_calendars()
        sunday = self.monday + timedelta(6)
        all_day = Event.new(uid="dana-weekly-all-day", summary="Hike", location="Marin", start=sunday)
        all_day.add("DURATION", timedelta(days=1))
        all_day.add("RRULE", {"FREQ": "WEEKLY"})
        self.save("Personal", all_day)

    def save(self, calendar, event):
        event.summary = f"{event.summary} {MARKERS['title']}"
        event.location = f"{event.location} {MARKERS['place']}"
        event.description = f"Bring the {MARKERS['notes']}.\n" * 6  # long enough to be folded
        event.add("ORGANIZER", f"mailto:{DANA.address}")
        address, name = MARKERS["guest's address"], MARKERS["guest's name"]
        event.add("ATTENDEE", vCalAddress.new(f"{address}@private.example", cn=name))
        super().save(calendar, event)


def found_in(text, words):
    unfolded = re.sub(r"\r?\n[ \t]", "", text)
    attached = re.findall(
        r"ATTACH;[^:\r\n]*BASE64[^:\r\n]*:((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/=]{4})?)", unfolded
    )
    readings = [text, unfolded, *(b64decode(one).decode(errors="replace") for one in attached)]
    everything = "\n".join(readings).lower()
    return {word for word in words if word in everything}


def decoded(mail):
    parts = [part for part in mail.walk() if not part.is_multipart()]
    headers = [f"{name}: {value}" for part in mail.walk() for name, value in part.items()]
    return "\n".join([*headers, *(part.get_payload(decode=True).decode() for part in parts)])


def stored_in(folder):
    """Every byte, and every database row too, since SQLite splits a long value across pages."""
    files = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    values = [data.decode("latin-1") for data in files]
    for path in folder.rglob("*"):
        if path.is_file() and path.read_bytes().startswith(b"SQLite format 3"):
            with closing(sqlite3.connect(path)) as database:
                for (table,) in database.execute(
                    "SELECT name FROM sqlite_master WHERE type = 'table'"
                ).fetchall():
                    values += [
                        str(value) for row in database.execute(f"SELECT * FROM {table}") for value in row
                    ]
    return "\n".join(values)
