"""Cyrus files our iMIP with Sieve's processimip, and writes its own when a calendar app saves an event."""

import pytest

from server_fixtures.cyrus import DEFAULT
from tests.support.mail import AUTHSERV, answers_in
from tests.support.people import AGENT, DANA, LUKAS, jan, lasting, utc, vcalendar

pytestmark = pytest.mark.system

PROOF = f"Authentication-Results: {AUTHSERV}; dmarc=pass header.from=alpen.example\r\n".encode()


@pytest.fixture
def office(fake_office, smtp_server):
    fake_office.post = smtp_server
    fake_office.restart()
    return fake_office


def to_cyrus(office, cyrus):
    """Our latest mail to its user, byte for byte as it reached SMTP. Returns what Cyrus did with it."""
    *_, mail = (mail for mail in office.post.received if cyrus.address in mail.recipients)
    return cyrus.deliver(mail.raw, mail.sender)


def from_cyrus(cyrus, office):
    """The one mail that Cyrus has sent us since the last call. Returns what we sent in answer."""
    (mail,) = cyrus.outbox.received
    cyrus.outbox.received.clear()
    before = len(office.sent)
    office.desk.deliver(PROOF + mail.raw)  # as Dana's mail server hands it on
    return office.sent[before:]


def accept(office, cyrus, uid):
    cyrus.answer(uid, "ACCEPTED")
    return from_cyrus(cyrus, office)


@pytest.fixture
def uid(office, cyrus):
    """Of a booking that is on Lukas's calendar."""
    request = office.book()
    assert to_cyrus(office, cyrus) == "added"
    return request.event.uid


def test_our_invitation_lands_on_the_guests_calendar_at_the_booked_time(office, cyrus, uid):
    (ours,), (theirs,) = office.ours(), cyrus.events()
    assert (theirs.uid, theirs.start, theirs.end) == (uid, ours.start, ours.end)
    assert theirs.organizer.email == AGENT
    assert answers_in(theirs) == {DANA: "ACCEPTED", LUKAS: "NEEDS-ACTION"}


def test_the_guests_acceptance_is_recorded_without_a_mail(office, cyrus, uid):
    assert accept(office, cyrus, uid) == []
    assert answers_in(office.exported(uid))[LUKAS] == "ACCEPTED"


def test_the_guests_refusal_frees_the_time(office, cyrus, uid):
    cyrus.answer(uid, "DECLINED")
    from_cyrus(cyrus, office)
    assert office.booked() == []


def test_a_move_changes_the_guests_copy_and_asks_them_again(office, cyrus, uid):
    accept(office, cyrus, uid)
    office.edit(uid, start=jan(20, "10:00"))
    office.wait(minutes=10)
    assert to_cyrus(office, cyrus) == "updated"
    (theirs,) = cyrus.events()
    assert (theirs.uid, theirs.start, theirs.end) == (uid, jan(20, "10:00"), jan(20, "10:30"))
    assert answers_in(theirs)[LUKAS] == answers_in(office.exported(uid))[LUKAS] == "NEEDS-ACTION"
    accept(office, cyrus, uid)
    assert answers_in(office.exported(uid))[LUKAS] == "ACCEPTED"


def test_our_cancellation_cancels_the_guests_copy(office, cyrus, uid):
    accept(office, cyrus, uid)
    office.desk.cancel(office.thread)
    assert to_cyrus(office, cyrus) == "updated"
    assert [event["STATUS"] for event in cyrus.events()] == ["CANCELLED"]


def invite_dana(office, cyrus, start, sequence=1):
    """Cyrus mails a new event as SEQUENCE 1 even if it is saved as 0, so the count starts there."""
    event = [
        "UID:theirs",
        f"DTSTAMP:{utc(office.now)}",
        f"SEQUENCE:{sequence}",
        "SUMMARY:Sponsorship",
        *lasting(start),
        f"ORGANIZER:mailto:{LUKAS}",
        f"ATTENDEE;PARTSTAT=ACCEPTED:mailto:{LUKAS}",
        f"ATTENDEE;PARTSTAT=NEEDS-ACTION;RSVP=TRUE:mailto:{DANA}",
    ]
    cyrus.put(DEFAULT, "theirs", vcalendar(event))
    return from_cyrus(cyrus, office)


def test_their_invitation_for_a_held_row_is_accepted_and_cyrus_takes_our_reply(office, cyrus):
    office.introduce()
    wanted = office.held()[1]
    invite_dana(office, cyrus, wanted)
    assert (office.booked(), office.held()) == ([wanted], [])
    assert to_cyrus(office, cyrus) == "updated"
    (theirs,) = cyrus.events()
    assert answers_in(theirs) == {LUKAS: "ACCEPTED", DANA: "ACCEPTED"}


def test_our_copy_follows_their_move_and_their_deletion(office, cyrus):
    office.configure(tier=3)
    office.introduce()
    invite_dana(office, cyrus, office.held()[1])
    invite_dana(office, cyrus, jan(20, "10:00"), sequence=2)
    assert office.booked() == [jan(20, "10:00")]
    cyrus.delete(DEFAULT, "theirs")
    from_cyrus(cyrus, office)
    assert office.ours() == []
