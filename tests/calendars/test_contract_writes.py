"""What `Calendars` promises of our own events, kept alike by the fake and on every server."""

import pytest

from freebusy_itip._adapters.calendars.port import Conflict
from freebusy_itip._core.model.booking import Elsewhere
from tests.calendars.samples import (
    NINE,
    NINE_TO_TEN,
    NOON,
    NOON_TO_ONE,
    WEEK,
    event,
)


@pytest.fixture
def calendars(open_app):
    return open_app()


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


def test_an_event_is_located_by_its_whole_uid_and_on_the_write_calendar_first(calendars, app, server_name):
    app.put("Work", "meeting-12", event("meeting-12"))
    if server_name != "cyrus":  # which allows a UID once in all calendars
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


def test_our_events_are_found_by_their_mark_on_the_write_calendar_alone(calendars, app):
    calendars.create("ours", event("ours", *NINE_TO_TEN, "X-FREEBUSY-THREAD:abc"))
    app.put("Work", "a", event("a", *NINE_TO_TEN, "DESCRIPTION:X-FREEBUSY-THREAD"))
    app.put("Personal", "b", event("b", *NINE_TO_TEN, "X-FREEBUSY-THREAD:def"))
    (ours,) = calendars.marked()
    assert "UID:ours" in ours
