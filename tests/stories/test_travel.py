"""The way to and from meetings in person."""

from datetime import timedelta

import pytest

from tests.support.people import LUKAS, MUM, PRIYA, jan

OAKLAND = "LOCATION:Quokka Clinic\\, Oakland"
TABLE = {"travel": {"base": "Studio"}, "travel.places": {"Oakland": 40}}


@pytest.fixture
def office(office):
    office.configure(TABLE, travel=True, buffer=0)
    return office


def only_tuesday(office, windows):
    office.configure(windows=f"tue {windows}", horizon=2)


@pytest.mark.parametrize(("travel", "start"), [(False, "9:00"), (True, "14:00")])
def test_a_meeting_40_minutes_away_pushes_an_offer_from_morning_to_afternoon(office, travel, start):
    office.configure(travel=travel)
    only_tuesday(office, "9:00-12:00, 14:00-14:30")
    office.busy(jan(12, "10:00"), 60, OAKLAND)
    offer = office.introduce()
    assert office.held()[0] == jan(12, start)
    assert "Quokka" not in offer.text + office.history()


@pytest.mark.parametrize("place", ["Zoom", "Studio"])
def test_a_meeting_online_or_at_the_base_pushes_nothing(office, place):
    only_tuesday(office, "9:30-10:00")
    office.busy(jan(12, "10:00"), 60, f"LOCATION:{place}")
    office.introduce()
    assert office.held() == [jan(12, "9:30")]


def test_a_group_without_travel_never_has_a_place_read(fake_office):
    fake_office.configure(TABLE, travel=True)
    fake_office.busy(jan(12, "10:00"), 60, OAKLAND)
    fake_office.replies(MUM, fake_office.introduce(MUM), "Saturday at 10am your time?")
    assert fake_office.booked() == [jan(16, "10:00")]
    assert not fake_office.app.places_read
    fake_office.introduce(LUKAS)
    assert fake_office.app.places_read


def test_a_pick_is_checked_against_a_journey_that_came_up_since(office):
    offer = office.introduce()
    office.busy(office.held()[1] + timedelta(hours=1), 60, OAKLAND)
    (again,) = office.replies(LUKAS, offer, "B suits me.")
    assert again.rows
    assert office.booked() == []


@pytest.mark.parametrize(("clock", "booked"), [("11:30", False), ("11:45", True)])
def test_a_proposal_must_leave_time_to_get_back(office, clock, booked):
    office.busy(jan(13, "10:00"), 60, OAKLAND)
    office.replies(LUKAS, office.introduce(), f"How about Wednesday at {clock} am your time?")
    assert office.booked() == [jan(13, clock)] * booked


def test_an_invitation_for_the_time_on_the_road_is_countered(office):
    office.busy(jan(13, "10:00"), 60, OAKLAND)
    office.introduce()
    office.deliver(office.invitation(jan(13, "11:00")))
    assert office.sent_to(LUKAS, "COUNTER")
    assert office.booked() == []


def test_the_owners_own_word_needs_no_travel(office):
    office.busy(jan(13, "10:00"), 60, OAKLAND)
    office.book()
    office.desk.move(office.thread, jan(13, "11:00"))
    assert office.booked() == [jan(13, "11:00")]


@pytest.mark.parametrize(("place", "wish"), [("Oakland", ""), (None, " Let's meet at Oakland Museum.")])
def test_our_own_meeting_in_person_needs_its_way_clear(office, place, wish):
    office.configure(place=place)
    only_tuesday(office, "9:00-11:15")
    office.busy(jan(12, "9:00"), 60)
    office.introduce(text=f"My assistant will find us a time.{wish}")
    assert office.held() == [jan(12, "10:45")]


def test_a_hold_in_person_keeps_its_way_clear_of_other_groups(office):
    office.configure(
        {"groups.Family": {"windows": "tue 9:00-10:45", "buffer": 0, "horizon": 2}}, place="Oakland"
    )
    only_tuesday(office, "9:00-9:30")
    offer = office.introduce()
    office.introduce(MUM)
    assert office.held() == [jan(12, "9:00"), jan(12, "10:15")]
    office.replies(LUKAS, offer, "A suits me.")
    assert office.booked() == [jan(12, "9:00")]


@pytest.mark.parametrize(
    "booked",
    [True, False],
)
def test_a_meeting_at_a_wished_place_keeps_its_way_clear(office, booked):
    only_tuesday(office, "9:00-9:30")
    offer = office.introduce(text="My assistant will find us a time. Let's meet at Oakland Museum.")
    if booked:
        office.replies(LUKAS, offer, "A suits me.")
    only_tuesday(office, "9:00-10:45")
    office.introduce(PRIYA)
    assert [start for start in office.held() if start != jan(12, "9:00")] == [jan(12, "10:15")]
