"""Cyrus keeps Dana's calendars. Unlike Radicale, it mails guests and files invitations by itself."""

import pytest

from tests.support.people import DANA, LUKAS, jan

pytestmark = [pytest.mark.system, pytest.mark.parametrize("cyrus", [DANA], indirect=True)]


@pytest.fixture
def office(fake_office, cyrus):
    fake_office.app = cyrus
    fake_office.restart()
    return fake_office


def test_an_invitation_that_cyrus_has_filed_is_not_written_again(office, cyrus):
    office.introduce()
    wanted = office.held()[1]
    invitation = office.invitation(wanted, to=[DANA])
    assert cyrus.deliver(invitation.as_bytes(), LUKAS) == "added"
    office.deliver(invitation)
    assert (office.ours(), [event.start for event in cyrus.events()]) == ([], [wanted])
    assert (len(office.sent_to(LUKAS, "REPLY")), cyrus.outbox.received) == (1, [])


def arrives(office, cyrus, mail, cyrus_first):
    """Cyrus and freebusy each take the mail, in either order."""
    if not cyrus_first:
        office.deliver(mail)
    cyrus.deliver(mail.as_bytes(), LUKAS)
    if cyrus_first:
        office.deliver(mail)
    office.wait(minutes=10)


def live_starts(office, cyrus):
    return [event.start for event in office.ours() + cyrus.events() if event.get("STATUS") != "CANCELLED"]


@pytest.mark.parametrize("cyrus_first", [True, False])
def test_an_invitation_that_we_file_first_stays_one_event_through_its_changes(office, cyrus, cyrus_first):
    office.configure(tier=3)
    office.introduce()
    wanted, later = office.held()[1], jan(20, "10:00")
    arrives(office, cyrus, office.invitation(wanted, to=[DANA]), cyrus_first=False)
    assert live_starts(office, cyrus) == [wanted]
    arrives(office, cyrus, office.invitation(later, sequence=1, to=[DANA]), cyrus_first)
    assert live_starts(office, cyrus) == [later]
    arrives(office, cyrus, office.invitation(later, sequence=2, method="CANCEL", to=[DANA]), cyrus_first)
    assert live_starts(office, cyrus) == []
    assert (len(office.sent_to(LUKAS, "REPLY")), cyrus.outbox.received) == (2, [])


def test_a_guests_reply_that_passes_through_cyrus_leaves_the_booking_alone(office, cyrus):
    request = office.book()
    arrives(office, cyrus, office.rsvp(LUKAS, request, "ACCEPTED"), cyrus_first=True)
    assert office.booked() == [request.event.start]
    assert (len(office.sent_to(LUKAS, "REQUEST")), cyrus.outbox.received) == (1, [])
