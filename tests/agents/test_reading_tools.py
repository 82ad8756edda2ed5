"""The tools that only look."""

import pytest

from tests.agents.model import at, use
from tests.support.office import PRIVATE_TITLE
from tests.support.people import AGENT, LUKAS, PRIYA, SAM, jan


def test_a_check_gives_each_cause_and_never_a_title(office):
    office.busy(jan(12, "10:00"), 60)
    office.configure({"away": {"leave": ["14 Jan 2027"]}})
    free, busy, away = (use(office, "schedule_check", start=at(day, "10:00")) for day in (13, 12, 14))
    assert (free["free"], free["when"], free["causes"]) == (True, "Wed 13 Jan, 10:00 to 10:30 am PT", [])
    assert (busy["free"], [cause["rule"] for cause in busy["causes"]]) == (False, ["busy"])
    assert PRIVATE_TITLE not in str(busy)
    assert [cause["reason"] for cause in away["causes"]] == [
        {"untrusted": "You are away, or keep other hours."}
    ]
    assert (office.sent, office.held()) == ([], [])


def test_a_check_can_use_another_groups_hours(office):
    saturday = at(16, "10:00")
    assert not use(office, "schedule_check", start=saturday)["free"]
    assert use(office, "schedule_check", start=saturday, group="family", minutes="90")["end"] == at(
        16, "11:30"
    )
    assert (
        "Work, Family" in use(office, "schedule_check", start=saturday, group="Pals")["reason"]["untrusted"]
    )


def test_holds_and_bookings_name_their_threads(office):
    office.book(LUKAS)
    booked = office.thread
    office.introduce(PRIYA)
    found = {
        one["guests"]["untrusted"][0]["address"]: one for one in use(office, "schedule_holds")["threads"]
    }
    assert (found[LUKAS]["thread"], found[LUKAS]["held"]) == (booked, [])
    assert found[LUKAS]["booked"]["start"] == office.booked()[0].isoformat()
    assert [hold["start"] for hold in found[PRIYA]["held"]] == [start.isoformat() for start in office.held()]
    assert found[PRIYA]["booked"] is None
    (one,) = use(office, "schedule_holds", thread=f" {booked.upper()}")["threads"]
    assert any("Booked" in line for line in one["history"]["untrusted"])


def test_waiting_lists_what_the_owner_is_asked(office):
    office.writes(SAM, [AGENT], "Could we meet?")
    (one,) = use(office, "schedule_waiting")["waiting"]
    assert one["thread"] == office.waiting()[0].thread
    assert SAM in one["reason"]["untrusted"]


def test_zones_are_only_those_that_were_stated(office):
    office.replies(LUKAS, office.introduce(LUKAS), "B suits me. I am in Zurich.")
    office.introduce(PRIYA)
    zones = use(office, "schedule_zones")
    assert (zones["owner"]["zone"], zones["owner"]["time"]) == ("America/Los_Angeles", office.now.isoformat())
    assert [(one["who"]["untrusted"]["address"], one["zone"]) for one in zones["guests"]] == [
        (LUKAS, "Europe/Zurich")
    ]


@pytest.mark.parametrize(
    ("arguments", "time"),
    [
        ({"time": "2027-03-16T09:00-07:00", "to_zone": "europe/zurich"}, "2027-03-16T17:00:00+01:00"),
        ({"time": "2027-07-01 09:00", "from_zone": "America/New York"}, "2027-07-01T06:00:00-07:00"),
        ({"time": "2027-01-12T18:00z", "to_zone": "Asia/Kolkata"}, "2027-01-12T23:30:00+05:30"),
    ],
)
def test_a_time_is_converted_by_the_rules_of_its_day(office, arguments, time):
    assert use(office, "timezone_convert", **arguments)["time"] == time


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ({"time": "2027-01-12T09:00"}, "from_zone"),
        ({"time": "2027-07-12T09:00", "from_zone": "EST"}, "IANA zone"),
        ({"time": "2027-07-12T09:00Z", "to_zone": "Tokyo"}, "Asia/Tokyo"),
        ({"time": "2027-03-14T02:30", "from_zone": "America/New_York"}, "clocks change"),
        ({"time": "2027-07-12T09:00-05:00", "from_zone": "America/New_York"}, "not the one"),
    ],
)
def test_a_conversion_guesses_no_zone(office, arguments, cure):
    assert cure in use(office, "timezone_convert", **arguments)["message"]
