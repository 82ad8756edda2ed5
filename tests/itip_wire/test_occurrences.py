from dataclasses import replace
from datetime import date, timedelta

import pytest
import recurring_ical_events
from hypothesis import given, settings
from hypothesis import strategies as st
from icalendar import Calendar

from freebusy_itip._core.itip.make import make_itip
from freebusy_itip._core.itip.occurrences import occurrences
from freebusy_itip._core.model.booking import Attendee, Method, Partstat
from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.model.spans import Span
from tests.itip_wire.samples import (
    DANA,
    NOW,
    PACIFIC,
    ZURICH,
    at,
    half_hour,
    ours,
    outlook_zone,
    read,
    theirs,
    weekly,
    with_occurrence,
)

MARCH = Span(at("2027-03-01"), at("2027-04-01"))
DECLINED = (Attendee(DANA, partstat=Partstat.DECLINED),)


def starts(booking, within=MARCH, zone=PACIFIC):
    return [f"{span.start.astimezone(zone):%d %H:%M}" for span in occurrences(booking, within, zone)]


def test_a_single_meeting_takes_its_own_time_while_it_stands():
    meeting = half_hour("2027-03-09 09:00")
    assert occurrences(ours(), MARCH, PACIFIC) == [meeting]
    assert starts(ours(), half_hour("2027-03-09 09:30")) == []
    assert starts(ours(cancelled=True)) == starts(theirs(attendees=DECLINED)) == []


def test_a_series_keeps_its_wall_time_across_a_clock_change():
    assert starts(theirs(timing=weekly())) == ["02 09:00", "09 09:00", "16 09:00", "23 09:00"]


def test_a_series_repeats_in_the_senders_own_zone_even_through_its_skipped_hour():
    lines = ("DTSTART;TZID=Custom:20270327T023000", "DURATION:PT30M", "RRULE:FREQ=DAILY;COUNT=3")
    timing = read("REQUEST", *lines, zone=outlook_zone("Custom")).instances[0].timing
    assert starts(theirs(timing=timing), zone=ZURICH) == ["27 02:30", "28 03:30", "29 02:30"]


def test_cancelled_and_declined_occurrences_are_left_out_and_moved_ones_move():
    booking = with_occurrence(theirs(timing=weekly()), "2027-03-02 09:00", moved_to="2027-03-30 15:00")
    booking = with_occurrence(booking, "2027-03-09 09:00", cancelled=True)
    booking = with_occurrence(booking, "2027-03-16 09:00", attendees=DECLINED)
    assert starts(booking) == ["23 09:00", "30 15:00"]


def test_this_and_future_moves_the_rest_even_into_the_range():
    booking = with_occurrence(
        theirs(timing=weekly()), "2027-03-09 09:00", "2027-03-13 11:00", and_future=True
    )
    assert starts(booking) == ["02 09:00", "13 11:00", "20 11:00", "27 11:00"]
    assert starts(booking, Span.day(date(2027, 3, 27), PACIFIC)) == ["27 11:00"]


def test_cancelling_this_and_future_ends_an_endless_series_and_its_earlier_changes():
    endless = with_occurrence(theirs(timing=weekly("FREQ=WEEKLY")), "2027-03-23 09:00", "2027-03-24 09:00")
    ended = with_occurrence(endless, "2027-03-16 09:00", cancelled=True, and_future=True)
    assert starts(ended) == ["02 09:00", "09 09:00"]


def test_an_occurrence_counts_without_its_series():
    booking = with_occurrence(theirs(timing=weekly()), "2027-03-09 09:00", moved_to="2027-03-10 08:00")
    assert starts(replace(booking, instances=booking.instances[1:])) == ["10 08:00"]


def test_listed_dates_add_to_the_rule_and_take_from_it():
    extra, skipped = (at("2027-03-05 09:00"), at("2027-03-09 09:00")), (at("2027-03-23 09:00"),)
    booking = theirs(timing=weekly(extra_starts=extra, skipped_starts=skipped))
    assert starts(booking) == ["02 09:00", "05 09:00", "09 09:00", "16 09:00"]


@pytest.mark.parametrize("zone", [PACIFIC, ZURICH])
def test_an_all_day_series_lies_on_the_owners_days_wherever_they_now_live(zone):
    lines = ("DTSTART;VALUE=DATE:20270307", "RRULE:FREQ=WEEKLY;UNTIL=20270314")
    booking = theirs(timing=read("REQUEST", *lines).instances[0].timing)
    assert occurrences(booking, MARCH, zone) == [Span.day(date(2027, 3, day), zone) for day in (7, 14)]


def test_the_expansion_of_an_endless_series_is_capped():
    with pytest.raises(BadInput, match="5,000 occurrences"):
        occurrences(theirs(timing=weekly("FREQ=DAILY")), Span.of(NOW, timedelta(days=6_000)), PACIFIC)


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(
    rule=st.sampled_from(["FREQ=DAILY;INTERVAL=7", "FREQ=WEEKLY;BYDAY=TU,FR", "FREQ=MONTHLY;BYDAY=TU"]),
    ending=st.sampled_from(["", ";COUNT=12", ";UNTIL=20270330T160000Z"]),
    changes=st.dictionaries(st.sampled_from([9, 16, 23]), st.none() | st.integers(10, 28)),
)
def test_a_guests_calendar_expands_our_invitation_as_we_do(rule, ending, changes):
    booking = ours(timing=weekly(rule + ending))
    for day, new_day in changes.items():
        moved_to = new_day and f"2027-03-{new_day} 14:00"
        booking = with_occurrence(booking, f"2027-03-{day:02} 09:00", moved_to, cancelled=not new_day)
    calendar = Calendar.from_ical(make_itip(Method.REQUEST, booking, NOW).text)
    seen = recurring_ical_events.of(calendar).between(MARCH.start, MARCH.end)
    assert sorted(Span(event.start, event.end) for event in seen) == occurrences(booking, MARCH, PACIFIC)
