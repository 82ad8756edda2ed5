"""Dana is on leave, or abroad, and that is nobody else's business."""

import re
from datetime import time
from zoneinfo import ZoneInfo

import pytest

from tests.support.people import AGENT, DANA, LUKAS, MUM, PRIYA, jan

TOKYO = ZoneInfo("Asia/Tokyo")
HINTS = r"(?i)tokyo|japan|asia|\bJST\b|\+09:?00|\btrip\b|travel|abroad|\baway\b|VAVAILABILITY"


def held_days(office):
    return {start.day for start in office.held()}


def test_nothing_is_offered_on_leave_or_a_holiday(office):
    office.configure({"owner": {"holidays": "US-CA"}, "away": {"leave": ["12-15 Jan 2027"]}})
    offer = office.introduce()
    assert min(held_days(office)) == 19  # the 18th is Martin Luther King Jr. Day
    assert not re.search("(?i)leave|holiday", offer.text + offer.html)


def test_family_may_have_a_holiday_but_not_leave(office):
    leave = ["11-17 Jan 2027", "19-31 Jan 2027"]
    office.configure({"owner": {"holidays": "US-CA"}, "away": {"leave": leave}})
    office.introduce(MUM)
    assert held_days(office) == {18}


def test_a_time_that_a_guest_names_on_leave_is_not_booked(office):
    office.configure({"away": {"leave": ["14 Jan 2027"]}})
    office.replies(LUKAS, office.introduce(), "Could we do Thursday 14 January at 10am PT?")
    assert office.booked() == []
    assert 14 not in held_days(office)


def test_asking_for_an_evening_does_not_open_leave(office):
    office.configure({"away": {"leave": ["12-15 Jan 2027"]}})
    office.writes(DANA, [LUKAS], "My assistant will find us a time in the evening.", cc=[AGENT])
    assert min(held_days(office)) > 15


@pytest.mark.parametrize("pick", ["B suits me.", "B, IST please. I am in Mumbai."])
def test_on_a_trip_the_slots_follow_its_clock_and_nothing_tells_of_it(office, pick):
    office.configure({"away": {"trips": ["11-31 Jan 2027 Asia/Tokyo"]}})
    offer = office.introduce(PRIYA)
    there = [start.astimezone(TOKYO) for start in office.held()]
    assert len(there) == 3
    assert all(start.weekday() < 5 and time(9) <= start.time() < time(17) for start in there)
    office.replies(PRIYA, offer, pick)
    assert office.booked() == [there[1]]
    assert office.sent_to(PRIYA, "REQUEST")
    for mail in office.sent_to(PRIYA):
        parts = [part.get_content() for part in mail.message.walk() if part.get_content_maintype() == "text"]
        assert not re.search(HINTS, "\n".join([*map(str, mail.message.values()), *parts]))
    assert not re.search(HINTS, office.ours()[0].to_ical().decode())


def test_after_a_trip_the_usual_hours_are_back(office):
    office.configure({"away": {"trips": ["11-15 Jan 2027 Asia/Tokyo"]}})
    office.now = jan(15, "9:00")
    office.introduce(PRIYA)
    assert all(time(9) <= start.time() < time(17) for start in office.held())
