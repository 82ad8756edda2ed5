"""The owner's calendar app as a control."""

import logging
from datetime import timedelta

import icalendar
import pytest

from tests.stories.calendar_app import (
    BOOKED,
    LATER,
    LATEST,
    bring_back,
    drag_on,
    noticed,
    remove,
    save,
    summary,
)
from tests.support.mail import answers_in
from tests.support.people import DANA, LUKAS, PRIYA, jan, lasting, utc, vcalendar

SECRET = "Quokka"


# Drags


def test_each_drag_sends_one_update_even_back_to_the_first_time(office, uid):
    for sequence, start in enumerate([LATER, LATEST, BOOKED], 1):
        office.edit(uid, start=start)
        (update,) = noticed(office)
        assert (update.to, update.method) == ([LUKAS], "REQUEST")
        assert (update.event.uid, update.event.sequence, update.event.start) == (uid, sequence, start)
        assert office.booked() == [start]


def test_a_drag_that_is_undone_before_we_look_sends_nothing(office, uid):
    office.edit(uid, start=LATER)
    office.edit(uid, start=BOOKED)
    assert noticed(office) == []


def test_a_longer_event_is_passed_on(office, uid):
    office.edit(uid, dtend=BOOKED + timedelta(hours=1))
    (update,) = noticed(office)
    assert update.event.end - update.event.start == timedelta(hours=1)


def test_a_drag_asks_the_guest_again(office):
    request = office.book()
    office.deliver(office.rsvp(LUKAS, request, "ACCEPTED"))
    office.edit(request.event.uid, start=LATER)
    (update,) = noticed(office)
    assert answers_in(update.event)[LUKAS] == "NEEDS-ACTION"
    assert "no answer yet" in office.ours()[0]["DESCRIPTION"]


def test_a_drag_into_the_past_is_passed_on_once(office, uid):
    office.edit(uid, start=jan(8, "10:00"))
    assert summary(noticed(office)) == [(LUKAS, "REQUEST")]
    assert office.booked() == [jan(8, "10:00")]


def test_a_drag_answers_a_counter_that_waits(office):
    request = office.book()
    (question,) = office.deliver(office.counter(LUKAS, request, LATER))
    office.edit(request.event.uid, start=LATEST)
    assert summary(noticed(office)) == [(LUKAS, "REQUEST")]
    assert summary(office.replies(DANA, question, "approve")) == [(DANA, None)]
    assert office.booked() == [LATEST]


def test_a_drag_ends_a_search_for_a_new_time(office, uid):
    office.desk.move(office.thread, None)
    office.edit(uid, start=LATEST)
    assert summary(noticed(office)) == [(LUKAS, "REQUEST")]
    assert (office.booked(), office.held()) == ([LATEST], [])


def test_a_counter_does_not_overwrite_a_drag_that_we_have_not_seen(office):
    office.configure(tier=3)
    request = office.book()
    office.edit(request.event.uid, start=LATEST)
    (update,) = office.deliver(office.counter(LUKAS, request, LATER))
    assert (update.event.start, office.booked()) == (LATEST, [LATEST])


def test_dragging_their_meeting_proposes_the_time_and_keeps_the_agreed_one(office, theirs):
    office.edit(theirs, start=LATER)
    counter, note = noticed(office)
    assert (counter.method, counter.event.start, note.to) == ("COUNTER", LATER, [DANA])
    assert (office.booked(), office.held()) == ([BOOKED], [LATER])
    reply, _note = office.deliver(office.invitation(LATER, sequence=1))
    assert (reply.method, office.booked(), office.held()) == ("REPLY", [LATER], [])


def test_their_meeting_dragged_into_the_past_is_put_back(office, theirs):
    office.edit(theirs, start=jan(8, "10:00"))
    assert summary(noticed(office)) == [(DANA, None)]
    assert office.booked() == [BOOKED]


@pytest.mark.parametrize("calendar", ["Work", "Personal"])
def test_an_update_that_the_server_applies_to_its_own_copy_is_no_drag(office, calendar):
    def file(start):
        event = ["UID:theirs", f"DTSTAMP:{utc(office.now)}", *lasting(start)]
        office.app.put(calendar, "theirs", vcalendar(event))

    office.introduce()
    file(BOOKED)
    office.deliver(office.invitation(BOOKED))
    file(LATER)
    assert noticed(office) == []
    assert [event.start for event in office.ours(calendar=calendar)] == [LATER]


def test_their_meeting_moves_on_from_a_time_that_the_server_applied_and_we_did_not_accept(office, theirs):
    office.configure(tier=3)
    office.busy(LATER, 30)
    office.edit(theirs, start=LATER)
    office.deliver(office.invitation(LATER, sequence=1))
    reply, _note = office.deliver(office.invitation(LATEST, sequence=2))
    assert (reply.event.start, office.booked()) == (LATEST, [LATEST])


# Holds


@pytest.mark.parametrize("seen", [True, False], ids=["noticed", "picked before we noticed"])
@pytest.mark.parametrize("how", ["deleted", "dragged", "marked cancelled"])
def test_a_row_whose_hold_the_owner_changed_is_not_booked(office, how, seen):
    offer = office.introduce()
    hold = office.ours()[1]
    if how == "dragged":
        office.edit(hold.uid, start=LATER)
    else:
        remove(office, hold.uid, how)
    if seen:
        assert (noticed(office), len(office.ours())) == ([], 2)
    (again,) = office.replies(LUKAS, offer, "B")
    assert "no longer free" in again.text
    assert (office.booked(), len(office.ours())) == ([], 3)
    assert hold.start not in office.held()


def test_the_other_rows_outlive_a_deleted_hold(office):
    offer = office.introduce()
    first, second, third = office.ours()
    remove(office, first.uid)
    remove(office, second.uid)
    assert noticed(office) == []
    office.replies(LUKAS, offer, "C")
    assert office.booked() == [third.start]


def test_deleting_the_hold_of_a_pick_that_waits_offers_other_times(office):
    office.configure(tier=1)
    office.replies(LUKAS, office.introduce(), "B")
    remove(office, office.ours()[0].uid)
    (offer,) = noticed(office)
    assert (len(offer.rows), office.waiting()) == (3, [])


# Other calendars


def test_a_move_to_another_calendar_and_back_tells_nobody(office, uid):
    office.edit(uid, calendar="Personal")
    assert (noticed(office), office.ours()) == ([], [])
    bring_back(office)
    assert noticed(office) == []
    office.desk.move(office.thread, LATER)
    assert office.booked() == [LATER]


def test_drags_and_a_deletion_on_another_calendar_are_passed_on(office, uid):
    office.edit(uid, calendar="Personal", start=LATEST)
    assert [mail.event.start for mail in noticed(office)] == [LATEST]
    drag_on(office, "Personal", LATER)
    assert [mail.event.start for mail in noticed(office)] == [LATER]
    office.app.delete("Personal", uid)
    assert summary(noticed(office)) == [(LUKAS, "CANCEL"), (DANA, None)]
    assert office.ours() == []


@pytest.mark.parametrize("seen", [True, False], ids=["noticed", "not noticed yet"])
def test_a_copy_elsewhere_that_missed_a_move_does_not_undo_it(office, uid, seen):
    office.edit(uid, calendar="Personal")
    if seen:
        noticed(office)
    office.desk.move(office.thread, LATER)
    assert "Personal" in office.sent[-1].text
    assert (noticed(office), office.ours()) == ([], [])
    bring_back(office)
    assert (noticed(office), office.booked()) == ([], [LATER])


# The owner's own words


def test_what_the_owner_types_stays_in_their_copy_and_nowhere_else(office, caplog):
    caplog.set_level(logging.DEBUG, "freebusy_itip")
    request = office.book()
    (event,) = office.ours()
    event["DESCRIPTION"] = f"{SECRET} notes\n{event['DESCRIPTION']}"
    event["SUMMARY"], event["LOCATION"] = f"{SECRET} title", f"{SECRET} place"
    event.subcomponents = [icalendar.Alarm.new(description=f"{SECRET} alarm")]
    event.subcomponents[0].update(ACTION="DISPLAY", TRIGGER=icalendar.vDuration(timedelta(hours=-3)))
    save(office, event)
    assert noticed(office) == []
    office.deliver(office.rsvp(LUKAS, request, "ACCEPTED"))
    office.desk.move(office.thread, LATER)
    office.edit(event.uid, start=LATEST)
    noticed(office)
    (event,) = office.ours()
    assert (event["SUMMARY"], event["LOCATION"]) == (f"{SECRET} title", f"{SECRET} place")
    assert event["DESCRIPTION"].startswith(f"{SECRET} notes\n")
    assert [alarm["DESCRIPTION"] for alarm in event.walk("VALARM")] == [f"{SECRET} alarm"]
    office.desk.cancel(office.thread)
    journal = office.desk.workplace.store.journal.history(office.thread)
    assert SECRET not in caplog.text + repr(journal) + repr([(mail, mail.ical) for mail in office.sent])
    stored = [path.read_bytes() for path in (office.folder / "state").rglob("*") if path.is_file()]
    assert stored
    assert SECRET.encode() not in b"".join(stored)


def test_a_pause_stops_neither_a_drag_nor_a_deletion(office, uid):
    office.writes(DANA, [LUKAS], "@agent stop", after=office.sent_to(LUKAS)[0])
    assert office.desk.views.thread(office.thread).paused
    office.edit(uid, start=LATER)
    assert summary(noticed(office)) == [(LUKAS, "REQUEST")]
    remove(office, uid)
    assert summary(noticed(office)) == [(LUKAS, "CANCEL"), (DANA, None)]


def test_an_idle_tick_makes_one_request_and_records_nothing(fake_office):
    office = fake_office
    office.book(LUKAS)
    office.introduce(PRIYA)
    journal = office.desk.workplace.store.journal
    threads, requests = journal.all_threads(), office.app.requests
    office.wait(minutes=1)
    assert (journal.all_threads(), office.app.requests) == (threads, requests + 1)
