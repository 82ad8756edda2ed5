"""What `Calendars` promises, kept alike by the fake and by the adapter on Radicale in both modes."""

from datetime import timedelta

import pytest

from freebusy_itip._adapters.accounts import BusyMode
from freebusy_itip._adapters.calendars.port import Conflict
from freebusy_itip._core.model.booking import Elsewhere
from freebusy_itip._core.model.travel import Appointment, TravelRules
from server_fixtures.fake_calendars import FakeCalendars
from tests.calendars.samples import (
    ALL_TUESDAY,
    DANA,
    NINE,
    NINE_TO_TEN,
    TUESDAY,
    WEEK,
    ZONE,
    event,
    local,
    vcalendar,
    vevent,
)

NOON_TO_ONE = ("DTSTART:20270112T200000Z", "DTEND:20270112T210000Z")
NOON = local("12 12:00", "12 13:00")


@pytest.fixture(params=["fake", *BusyMode])
def pair(request, connect):
    if request.param == "fake":
        return (FakeCalendars(ZONE, [DANA]),) * 2
    radicale = request.getfixturevalue("radicale")
    return connect(radicale.account, mode=request.param), radicale


@pytest.fixture
def calendars(pair):
    return pair[0]


@pytest.fixture
def app(pair):
    """The owner's calendar app."""
    return pair[1]


def test_busy_time_of_all_calendars_is_merged_and_clipped(calendars, app):
    assert calendars.busy(WEEK) == []
    app.put("Work", "a", event("a"))
    app.put("Personal", "b", event("b", "DTSTART:20270112T173000Z", "DURATION:PT1H", "STATUS:TENTATIVE"))
    assert calendars.busy(WEEK) == [local("12 09:00", "12 10:30")]
    assert calendars.busy(local("12 09:15", "12 09:45")) == [local("12 09:15", "12 09:45")]


def test_free_and_cancelled_events_block_nothing(calendars, app):
    app.put("Work", "a", event("a", *NINE_TO_TEN, "TRANSP:TRANSPARENT"))
    app.put("Personal", "b", event("b", *NOON_TO_ONE, "STATUS:CANCELLED"))
    assert calendars.busy(WEEK) == []


def test_a_series_from_last_summer_keeps_its_wall_time(calendars, app):
    start = "DTSTART;TZID=America/Los_Angeles:20260707T090000"
    skipped = "EXDATE;TZID=America/Los_Angeles:20270114T090000"
    app.put("Personal", "a", event("a", start, "DURATION:PT1H", "RRULE:FREQ=WEEKLY;BYDAY=TU,TH", skipped))
    assert calendars.busy(WEEK) == [NINE]


@pytest.mark.parametrize("lines", [ALL_TUESDAY, ALL_TUESDAY[:1]], ids=["with an end", "without"])
def test_an_all_day_event_blocks_the_owners_day(calendars, app, lines):
    app.put("Personal", "a", event("a", *lines))
    assert calendars.busy(WEEK) == [TUESDAY]
    assert calendars.busy(local("12 20:00", "12 21:00")) == [local("12 20:00", "12 21:00")]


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


def test_a_hold_becomes_the_booking_and_is_then_deleted(calendars, app):
    calendars.create("a", event("a", *NINE_TO_TEN, "STATUS:TENTATIVE"))
    calendars.replace(calendars.read("a"), event("a", *NINE_TO_TEN, "STATUS:CONFIRMED"))
    assert [found["STATUS"] for found in app.events("Work")] == ["CONFIRMED"]
    booking = calendars.read("a")
    calendars.delete(booking)
    calendars.delete(booking)
    assert app.events("Work") == []
    assert calendars.read("a") is None


def test_an_event_is_not_created_twice_under_any_name(calendars, app):
    calendars.create("ours", event("ours"))
    app.put("Work", "filed", event("filed"))
    for uid in ("ours", "filed"):
        with pytest.raises(Conflict):
            calendars.create(uid, event(uid, *NOON_TO_ONE))
    assert calendars.busy(WEEK) == [NINE]


def test_the_owners_edit_is_not_overwritten_nor_their_deletion_undone(calendars, app):
    calendars.create("a", event("a"))
    stale = calendars.read("a")
    app.put("Work", "a", event("a", *NOON_TO_ONE))
    with pytest.raises(Conflict):
        calendars.replace(stale, event("a"))
    with pytest.raises(Conflict):
        calendars.delete(stale)
    assert calendars.busy(WEEK) == [NOON]
    fresh = calendars.read("a")
    app.delete("Work", "a")
    with pytest.raises(Conflict):
        calendars.replace(fresh, event("a"))


def test_polling_shows_what_the_owner_kept_moved_and_deleted(calendars, app):
    uids = ["kept", "moved", "deleted"]
    for uid in uids:
        calendars.create(uid, event(uid))
    before = calendars.poll(uids)
    app.put("Work", "moved", event("moved", *NOON_TO_ONE))
    app.delete("Work", "deleted")
    after = calendars.poll(uids)
    assert after["kept"] == before["kept"]
    assert after["moved"].etag != before["moved"].etag
    assert NOON_TO_ONE[0] + "\r\n" in after["moved"].ical
    assert after["deleted"] is None


def test_an_event_saved_under_another_name_is_still_ours(calendars, app):
    calendars.create("a", event("a"))
    app.delete("Work", "a")
    app.put("Work", "a", event("a", *NOON_TO_ONE))
    calendars.replace(calendars.poll(["a"])["a"], event("a"))
    assert calendars.busy(WEEK) == [NINE]


def test_an_event_is_located_by_its_whole_uid_and_on_the_write_calendar_first(calendars, app):
    app.put("Work", "meeting-12", event("meeting-12"))
    app.put("Personal", "meeting-12", event("meeting-12", *NOON_TO_ONE))
    app.put("Personal", "meeting-1", event("meeting-1", *NOON_TO_ONE))
    assert calendars.locate("meeting-12") == Elsewhere("Work", NINE)
    assert calendars.locate("meeting-1") == Elsewhere("Personal", NOON)
    assert calendars.locate("meeting") is None
    assert calendars.read("meeting-1") is None


def test_any_uid_that_a_guests_program_makes_works(calendars, app):
    uids = ["../personal/x?y#z%2F", '<a>&"b"]]>', "a,b;c\\d", "会議 ü", "A" * 400, "Case", "case"]
    for uid in uids:
        calendars.create(uid, event(uid))
    assert all(calendars.poll(uids)[uid] for uid in uids)
    assert app.events("Personal") == []
    for uid in uids[:4]:
        calendars.delete(calendars.read(uid))
        app.put("Personal", uid, event(uid))
        assert calendars.locate(uid) == Elsewhere("Personal", NINE)
