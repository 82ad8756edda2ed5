"""The whole service on every server."""

from tests.support.people import LUKAS, jan


def test_an_offer_a_booking_a_drag_and_a_deletion_each_reach_the_guest_once(fake_office, app):
    office = fake_office
    office.app = app
    office.restart()
    office.busy(jan(12), 24 * 60)
    offer = office.introduce()
    held = office.held()
    assert len(held) == 3
    assert min(held) > jan(13)

    request, _ = office.replies(LUKAS, offer, "B")
    assert (office.booked(), office.held()) == ([held[1]], [])

    office.edit(request.event.uid, start=jan(20, "10:00"))
    office.wait(minutes=10)
    assert office.sent_to(LUKAS)[-1].event.start == jan(20, "10:00")

    app.delete("Work", request.event.uid)
    office.wait(minutes=10)
    office.wait(minutes=10)
    assert [mail.method for mail in office.sent_to(LUKAS)] == [None, "REQUEST", "REQUEST", "CANCEL"]
    assert (office.ours(), office.waiting()) == ([], [])
