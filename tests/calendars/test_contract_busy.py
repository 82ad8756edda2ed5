"""What `Calendars` promises of busy time, kept alike by the fake and on every server, in both modes."""

from datetime import timedelta

import pytest

from freebusy_itip._adapters.accounts import BusyMode
from freebusy_itip._core.model.travel import Appointment, TravelRules
from tests.calendars.samples import (
    ALL_TUESDAY,
    NINE,
    NINE_TO_TEN,
    NOON,
    NOON_TO_ONE,
    TUESDAY,
    WEEK,
    event,
    local,
    vcalendar,
    vevent,
)


@pytest.fixture(params=BusyMode)
def calendars(request, open_app):
    return open_app(mode=request.param)


def test_busy_time_of_all_calendars_is_merged_and_clipped(calendars, app):
    assert calendars.busy(WEEK) == []
    app.put("Work", "a", event("a"))
    app.put("Personal", "b", event("b", "DTSTART:20270112T173000Z", "DURATION:PT1H", "STATUS:TENTATIVE"))
    assert calendars.busy(WEEK) == [local("12 09:00", "12 10:30")]
    assert calendars.busy(local("12 09:15", "12 09:45")) == [local("12 09:15", "12 09:45")]


def test_dropping_our_hold_leaves_what_the_owner_put_under_it(calendars, app):
    calendars.create("hold", event("hold"))
    assert calendars.busy(WEEK) == [NINE]
    assert calendars.busy(WEEK, without=["hold"]) == []
    app.put("Work", "a", event("a", "DTSTART:20270112T173000Z", "DURATION:PT15M"))
    assert calendars.busy(WEEK, without=["hold"]) == [local("12 09:30", "12 09:45")]


def test_a_copy_on_another_calendar_is_dropped_when_that_calendar_is_named(calendars, app):
    app.put("Personal", "filed", event("filed"))
    assert calendars.busy(WEEK, without=["filed"], also_in=[calendars.locate("filed").calendar]) == []


def test_appointments_come_whole_and_in_order_with_their_calendar(calendars, app):
    app.put("Work", "a", event("a", *NOON_TO_ONE, "LOCATION:Oakland"))
    app.put("Personal", "b", event("b"))
    app.put("Personal", "c", event("c", *ALL_TUESDAY))
    app.put("Work", "free", event("free", *NINE_TO_TEN, "TRANSP:TRANSPARENT"))
    calendars.create("hold", event("hold"))
    assert calendars.appointments(local("12 09:30", "12 12:30"), without=["hold"]) == [
        Appointment(TUESDAY, "Personal", all_day=True),
        Appointment(NINE, "Personal"),
        Appointment(NOON, "Work"),
    ]
    assert calendars.appointments(local("13 00:00", "14 00:00")) == []


def test_each_occurrence_has_the_travel_time_of_its_own_place(calendars, app):
    series = vevent("a", *NINE_TO_TEN, "RRULE:FREQ=DAILY;COUNT=3", "LOCATION:Pier 9\\, Oakland")
    wednesday = ("RECURRENCE-ID:20270113T170000Z", "DTSTART:20270113T170000Z", "DURATION:PT1H")
    app.put("Work", "a", vcalendar(series, vevent("a", *wednesday, "LOCATION:Zoom")))
    app.put("Personal", "b", event("b", *ALL_TUESDAY, "LOCATION:Oakland"))
    rules = TravelRules(places=(("oakland", timedelta(minutes=40)),))
    found = calendars.appointments(WEEK, travel=rules)
    assert [one.travel.seconds // 60 for one in found] == [0, 40, 0, 40]
    assert "Oakland" not in repr(found)
