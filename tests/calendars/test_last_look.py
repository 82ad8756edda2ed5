"""What a server's free-busy report misses is still not booked over."""

import pytest

from freebusy_itip import BadInput
from freebusy_itip._core.model.spans import subtract
from tests.support.office import PRIVATE_TITLE, Office
from tests.support.people import LUKAS, jan, vcalendar


@pytest.fixture
def office(fake_office, monkeypatch):
    """Its report leaves out the Personal calendar's events."""
    app, report = fake_office.app, fake_office.app.busy

    def faulty(span, without=(), also_in=()):
        missed = [one.span for one in app.appointments(span) if one.calendar == "Personal"]
        return subtract(report(span, without, also_in), missed)

    monkeypatch.setattr(app, "busy", faulty)
    return fake_office


def test_a_row_that_the_report_shows_as_free_is_neither_booked_nor_offered_straight_back(office):
    offer = office.introduce()
    taken = office.held()[1]
    office.busy(taken, 30)
    (again,) = office.replies(LUKAS, offer, "B works.")
    assert (office.booked(), len(again.rows), taken in office.held()) == ([], 3, False)
    assert PRIVATE_TITLE not in again.text


def test_a_meeting_is_not_moved_onto_it(office):
    office.book()
    booked = office.booked()
    office.busy(jan(15, "10:00"), 30)
    with pytest.raises(BadInput, match="not free"):
        office.desk.move(office.thread, jan(15, "10:00"))
    assert office.booked() == booked


def test_a_missed_event_at_another_hour_changes_nothing(office):
    offer = office.introduce()
    wanted = office.held()[1]
    office.busy(wanted.replace(hour=20), 30)
    office.replies(LUKAS, offer, "B works.")
    assert office.booked() == [wanted]


def test_radicale_takes_a_floating_time_as_utc_and_it_is_not_booked_over(tmp_path, radicale):
    office = Office(tmp_path, radicale)
    try:
        offer = office.introduce()
        taken = office.held()[1]
        event = [
            "UID:floating",
            "DTSTAMP:20270101T000000Z",
            f"DTSTART:{taken:%Y%m%dT%H%M%S}",
            "DURATION:PT30M",
        ]
        radicale.put("Personal", "floating", vcalendar(event))
        office.replies(LUKAS, offer, "B works.")
        assert (office.booked(), taken in office.held()) == ([], False)
    finally:
        office.close()
