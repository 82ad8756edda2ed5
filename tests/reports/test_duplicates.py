"""Second invitations and second events. Cyrus, which Fastmail runs, mails guests and files mail by itself."""

import pytest

from tests.support.mail import answers_in
from tests.support.people import AGENT, DANA, LUKAS, jan, lasting, vcalendar


def on_cyrus(test):
    return pytest.mark.slow(pytest.mark.system(pytest.mark.parametrize("cyrus", [DANA], indirect=True)(test)))


@on_cyrus
@pytest.mark.parametrize("store_attendees", [False, True])
@pytest.mark.parametrize("assistant", [AGENT, DANA], ids=["from a plus address", "from the owner's own"])
def test_a_server_that_sends_invitations_sends_none_of_ours_again(
    office_on, cyrus, assistant, store_attendees
):
    office = office_on(cyrus, {"assistant": {"email": assistant}}, store_attendees=store_attendees)
    request, _ = office.writes(LUKAS, [assistant], "B", after=office.introduce())
    assert ("ATTENDEE" in office.ours()[0]) is store_attendees
    about = [
        f"UID:{request.event.uid}",
        f"SEQUENCE:{request.event.sequence}",
        f"ORGANIZER:mailto:{assistant}",
    ]
    answer = office.itip(
        LUKAS, "REPLY", [*about, f"ATTENDEE;PARTSTAT=ACCEPTED:mailto:{LUKAS}"], to=[assistant]
    )
    cyrus.deliver(answer.as_bytes(), LUKAS)
    office.deliver(answer)
    assert len(office.sent_to(LUKAS, "REQUEST")) == 1

    office.edit(request.event.uid, start=jan(20, "10:00"))
    office.wait(minutes=10)
    cyrus.delete("Work", request.event.uid)
    office.wait(minutes=10)
    office.wait(minutes=10)
    assert [mail.method for mail in office.sent_to(LUKAS)] == [None, "REQUEST", "REQUEST", "CANCEL"]
    assert cyrus.outbox.received == []

    people = [f"ORGANIZER:mailto:{DANA}", f"ATTENDEE:mailto:{LUKAS}"]
    cyrus.put("Work", "own", vcalendar(["UID:own", "DTSTAMP:20270101T000000Z", *lasting(jan(21)), *people]))
    assert [mail.recipients for mail in cyrus.outbox.received] == [[LUKAS]], "its scheduling was off"


@on_cyrus
@pytest.mark.parametrize("store_attendees", [False, True])
def test_nothing_that_we_mail_the_owner_becomes_a_second_event(office_on, cyrus, store_attendees):
    office = office_on(cyrus, store_attendees=store_attendees)
    request = office.book()
    to_dana = [mail for mail in office.post.received if DANA in mail.recipients]
    assert [cyrus.deliver(mail.raw, mail.sender).split()[0] for mail in to_dana] == ["no_action"]
    assert [event.uid for event in cyrus.events("Work") + cyrus.events()] == [request.event.uid]


def test_a_pick_that_comes_again_and_again_is_one_event_and_one_invitation(office):
    offer = office.introduce()
    pick = office.reply(LUKAS, offer, "B")
    for _ in range(3):
        office.deliver(pick)
        office.restart()
        office.replies(LUKAS, offer, "B")
        office.wait(minutes=10)
    assert (len(office.ours()), len(office.sent_to(LUKAS, "REQUEST"))) == (1, 1)


def test_the_event_is_written_in_the_owners_zone_and_not_in_utc(office):
    office.book()
    assert office.ours()[0]["DTSTART"].params["TZID"] == "America/Los_Angeles"


def test_with_stored_attendees_the_owners_edits_still_reach_the_guest(office):
    """SCHEDULE-AGENT=CLIENT silences the server, so it is for us to tell them."""
    office.configure({"calendar": {"store_attendees": True}})
    office.edit(office.book().event.uid, start=jan(20, "10:00"))
    office.wait(minutes=10)
    assert office.sent_to(LUKAS, "REQUEST")[-1].event.start == jan(20, "10:00")


def test_an_outside_guests_answer_shows_on_the_owners_calendar(office):
    office.configure({"calendar": {"store_attendees": True}})
    office.deliver(office.rsvp(LUKAS, office.book(), "ACCEPTED"))
    assert answers_in(office.ours()[0])[LUKAS] == "ACCEPTED"
