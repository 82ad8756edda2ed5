"""The owner deletes meetings in a calendar app, on purpose or by accident."""

import pytest

from freebusy_itip import TryLater
from tests.stories.calendar_app import BOOKED, LATER, LATEST, noticed, remove, save, summary
from tests.support.mail import answers_in
from tests.support.people import DANA, LUKAS, PRIYA


def test_their_meeting_is_written_afresh_if_they_move_it_just_as_it_is_deleted(office, theirs):
    office.configure(tier=3)
    office.app.delete("Work", theirs)
    office.wait(minutes=1)
    sent = office.deliver(office.invitation(LATER, sequence=1))
    answers = [answers_in(mail.event)[DANA] for mail in sent if mail.method]
    assert (answers[-1], office.booked()) == ("ACCEPTED", [LATER])


def test_a_deletion_cancels_on_the_second_look(office, uid):
    office.app.delete("Work", uid)
    office.wait(minutes=1)
    assert office.sent_to(LUKAS, "CANCEL") == []
    cancel, note = noticed(office)
    assert (cancel.method, cancel.event.uid, cancel.event.sequence) == ("CANCEL", uid, 1)
    assert (note.to, office.ours()) == ([DANA], [])


def test_a_deletion_that_is_undone_between_two_looks_is_forgotten(office, uid):
    (event,) = office.ours()
    for _ in range(2):
        office.app.delete("Work", uid)
        office.wait(minutes=1)
        save(office, event)
        assert noticed(office) == []


def test_a_server_that_is_down_has_deleted_nothing(fake_office):
    office = fake_office
    office.book()
    office.app.down = True
    for _ in range(3):
        with pytest.raises(TryLater):
            office.wait(minutes=1)
    office.app.down = False
    assert noticed(office) == []
    assert (office.sent_to(LUKAS, "CANCEL"), office.booked()) == ([], [BOOKED])


def test_marking_the_event_cancelled_is_deleting_it(office, uid):
    office.edit(uid, status="CANCELLED")
    assert summary(noticed(office)) == [(LUKAS, "CANCEL"), (DANA, None)]
    assert office.booked() == []


def test_deleting_their_meeting_declines_it(office, theirs):
    office.app.delete("Work", theirs)
    reply, _note = noticed(office)
    assert (reply.method, answers_in(reply.event)) == ("REPLY", {DANA: "DECLINED"})


@pytest.mark.parametrize("how", ["deleted", "marked cancelled"])
def test_a_counter_does_not_revive_a_meeting_that_the_owner_has_just_removed(office, how):
    office.configure(tier=3)
    request = office.book()
    remove(office, request.event.uid, how)
    with pytest.raises(TryLater):
        office.deliver(office.counter(LUKAS, request, LATER))
    assert summary(noticed(office)) == [(LUKAS, "CANCEL"), (DANA, None)]
    assert office.booked() == []


def vanish(office, how="deleted"):
    """Two meetings go at once. Returns Lukas's invitation, and the events as they were."""
    request, _ = office.book(LUKAS), office.book(PRIYA)
    events = office.ours()
    for event in events:
        remove(office, event.uid, how)
    assert summary(noticed(office)) == [(DANA, None)] * 2
    return request, events


def test_several_deletions_at_once_are_asked_about_one_by_one(office):
    vanish(office)
    assert noticed(office) == []
    assert [mail.method for mail in office.approve()] == ["CANCEL", None]
    assert (noticed(office), len(office.waiting())) == ([], 1)
    assert office.decline() == []
    assert (noticed(office), len(office.booked())) == ([], 1)


@pytest.mark.parametrize("how", ["deleted", "marked cancelled"])
def test_declining_puts_vanished_meetings_back(office, how):
    _, events = vanish(office, how)
    office.decline()
    office.decline()
    assert office.booked() == [event.start for event in events]
    assert noticed(office) == []


def test_a_lapsed_question_puts_the_meetings_back(office):
    for guest, start in ((LUKAS, LATER), (PRIYA, LATEST)):
        office.edit(office.book(guest).event.uid, start=start)
        noticed(office)
    for event in office.ours():
        remove(office, event.uid)
    noticed(office)
    office.wait(days=7)
    assert (noticed(office), office.booked(), office.waiting()) == ([], [LATER, LATEST], [])
    assert all(mail.method != "CANCEL" for mail in office.sent)


@pytest.mark.parametrize("calendar", ["Work", "Personal"])
def test_events_that_come_back_close_the_questions(office, calendar):
    for event in vanish(office)[1]:
        save(office, event, calendar)
    assert (noticed(office), office.waiting()) == ([], [])


def test_deletions_one_look_apart_are_still_several(office):
    for request in (office.book(LUKAS), office.book(PRIYA)):
        remove(office, request.event.uid)
        office.wait(minutes=1)
    noticed(office)
    assert len(office.waiting()) == 2
    assert all(mail.method != "CANCEL" for mail in office.sent)


def test_a_guests_question_does_not_turn_an_accident_into_a_cancellation(office):
    request, events = vanish(office)
    save(office, next(event for event in events if event.uid != request.event.uid))
    office.deliver(office.counter(LUKAS, request, LATER))
    noticed(office)
    assert office.sent_to(LUKAS, "CANCEL") == []


def test_a_new_time_for_a_vanished_meeting_puts_it_back(office):
    office.configure(tier=3)
    request, _ = vanish(office)
    office.deliver(office.counter(LUKAS, request, LATER))
    assert (office.booked(), noticed(office)) == ([LATER], [])
