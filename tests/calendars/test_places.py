"""From an event's place to a travel time, and no further."""

import logging
from datetime import timedelta

import pytest

from freebusy_itip._core.availability.events import BusyRules, Events
from freebusy_itip._core.availability.travel import travel_time
from freebusy_itip._core.model.errors import TryLater
from freebusy_itip._core.model.travel import Appointment, TravelRules
from tests.calendars.samples import NINE, NINE_TO_TEN, TUESDAY, WEEK, ZONE, event, everything_said
from tests.calendars.test_busy_time import XML, free_busy, listing

TABLE = {"Oakland": 40, "Oakland Airport": 55, "Zürich": 90, "Acme": 10, "Acme Studio": 20, "Roof": 0}
RULES = TravelRules("Studio, 12 Main St", tuple((name, timedelta(minutes=n)) for name, n in TABLE.items()))
MEET = "X-GOOGLE-CONFERENCE:https://meet.example/abc"


@pytest.mark.parametrize(
    ("place", "minutes"),
    [
        ("", 0),
        (" - ", 0),
        ("https://oakland.example/j/123?pwd=x", 0),
        ("meet.example/abc-def", 0),
        ("+41 44 668 18 00", 0),
        ("(510) 555-0142,,123456#", 0),
        ("Microsoft Teams-Besprechung", 0),
        ("ZOOM", 0),
        ("the studio", 0),
        ("Roof", 0),
        ("Pier 9, OAKLAND", 40),
        ("Oakland  Airport, gate 2", 55),
        ("zurich", 90),
        ("Acme studio", 20),
        ("Oaklands Farm", 30),
        ("Zoomers Diner", 30),
        ("Fresno, CA 93650-1234", 30),
        ("Cafe Roma https://maps.example/x", 30),
        ("Oakland, or Zoom", 40),
        ("Dr Lee, 450 Sutter St, (415) 555-0142", 30),
    ],
)
def test_a_place_has_its_travel_time(place, minutes):
    assert travel_time(place, RULES) == timedelta(minutes=minutes)


@pytest.mark.parametrize(
    ("lines", "minutes"),
    [
        (['location;ALTREP="https://x.example/":Oak', " land\\nCA"], 40),
        (["LOCATION:Room 4"], 30),
        (["LOCATION:Room 4", MEET], 0),
        (["LOCATION:Room 4", "CONFERENCE;VALUE=URI;FEATURE=VIDEO:https://x.example/"], 0),
        (["LOCATION:Room 4", "X-MICROSOFT-SKYPETEAMSMEETINGURL:https://x.example/"], 0),
        (["LOCATION:Oakland", MEET], 40),
        (["LOCATION:Bahnhofstraße 5", MEET], 30),
        (["DESCRIPTION:Oakland"], 0),
        (["LOCATION:Room 4", "DESCRIPTION:https://zoom.example/j/1"], 30),
        (["BEGIN:VALARM", "LOCATION:Oakland", "END:VALARM"], 0),
        (["X-TRAVEL-SECONDS:600"], 0),
    ],
)
def test_only_the_location_and_the_video_link_count(lines, minutes):
    (found,) = Events(event("a", *NINE_TO_TEN, *lines), BusyRules(ZONE), RULES).appointments("Work", WEEK)
    assert found.travel == timedelta(minutes=minutes)


def test_a_feed_has_travel_only_when_it_is_asked_for(radicale, connect, tmp_path):
    (tmp_path / "feed.ics").write_text(event("a", *NINE_TO_TEN, "LOCATION:Oakland"))
    calendars = connect(radicale.account, feeds=(str(tmp_path / "feed.ics"),))
    far = Appointment(NINE, "Calendar feed 1", travel=timedelta(minutes=40))
    assert calendars.appointments(WEEK, travel=RULES) == [far]
    assert calendars.appointments(WEEK) == [Appointment(NINE, "Calendar feed 1")]


def test_a_calendar_that_shows_only_free_busy_gives_its_periods(front, radicale, connect):
    radicale.put("Personal", "a", event("a", *NINE_TO_TEN, "LOCATION:Oakland"))
    front.answer("calendar-query", 403)
    calendars = connect(front.account)
    assert calendars.appointments(WEEK, travel=RULES) == [Appointment(NINE, "Personal")]
    front.answer("free-busy-query", 200, free_busy("FREEBUSY:20270112T000000Z/P1D"))
    assert Appointment(TUESDAY, "Personal", all_day=True) in calendars.appointments(WEEK)
    front.answer("free-busy-query", 403)
    with pytest.raises(TryLater, match="read access"):
        calendars.appointments(WEEK)


def test_a_broken_event_does_not_give_its_place_away(front, connect, caplog):
    caplog.set_level(logging.DEBUG)
    front.answer("calendar-query", 207, listing(event("a", "DTSTART:soon", 'LOCATION;X=":Oakland')), XML)
    with pytest.raises(TryLater) as failure:
        connect(front.account).appointments(WEEK, travel=RULES)
    assert "Oakland" not in everything_said(failure.value) + caplog.text
