"""Busy time for 14 days on Cyrus with 10,000 events, against `caldav`'s `search(expand=True)`."""

import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from caldav import DAVClient

from benchmarks.events import events
from benchmarks.figure import Figure
from benchmarks.timing import medians, seconds
from freebusy_itip._adapters.calendars.caldav_calendars import CalDavCalendars
from freebusy_itip._core.model.spans import Span, intersect
from server_fixtures.cyrus import PASSWORD, Cyrus, running_cyrus, what_is_missing
from tests.support.people import DANA, PACIFIC, jan, vcalendar

EVENTS, ROUNDS = 10_000, 9
FORTNIGHT = Span(jan(11), jan(25))
DAY_OFF = [
    "UID:day-off",
    "DTSTAMP:20250101T000000Z",
    "DTSTART;VALUE=DATE:20270119",
    "DTEND;VALUE=DATE:20270120",
]


def figures() -> Iterator[Figure]:
    if missing := what_is_missing():
        sys.exit(f"This benchmark {missing}.")
    with running_cyrus(DANA) as cyrus:
        made_up = list(events(EVENTS, "work").values())
        for first in range(0, EVENTS, 500):
            cyrus.import_file("Work", vcalendar(*made_up[first : first + 500]))
        yield _compared(cyrus, f"busy time for 14 days among {EVENTS:,} events", goal=10)
        cyrus.import_file("Work", vcalendar(DAY_OFF))
        yield _compared(cyrus, "the same, when an all-day event forces a read", goal=2)


def _compared(cyrus: Cyrus, what: str, goal: float) -> Figure:
    """Both sides are connected already, and neither keeps anything from one round to the next."""
    client = DAVClient(cyrus.url, username=cyrus.username, password=PASSWORD)
    client.session.trust_env = False
    calendar = client.calendar(url=cyrus.calendar_url("Work"))
    found = {}

    def by_caldav() -> None:
        found["caldav"] = calendar.search(start=FORTNIGHT.start, end=FORTNIGHT.end, event=True, expand=True)

    def by_us() -> None:
        found["ours"] = calendars.busy(FORTNIGHT)

    with client, closing(CalDavCalendars(replace(cyrus.account, read=()), PACIFIC, [DANA])) as calendars:
        ours, theirs = medians(ROUNDS, lambda: seconds(by_us), lambda: seconds(by_caldav))
    if found["ours"] != intersect(map(_span, found["caldav"]), [FORTNIGHT]):
        sys.exit("The two sides disagree on when the owner is busy.")
    detail = f"{ours * 1000:.0f} ms against {theirs * 1000:.0f} ms, for {len(found['caldav']):,} occurrences"
    return Figure(what, theirs / ours, "times faster than caldav", at_least=goal, detail=detail)


def _span(occurrence) -> Span:
    event = occurrence.icalendar_component
    return Span.day(event.start, PACIFIC) if event.uid == "day-off" else Span(event.start, event.end)
