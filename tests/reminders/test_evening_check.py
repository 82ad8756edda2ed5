"""What looks wrong with Tuesday the 12th."""

from datetime import timedelta

import pytest

from freebusy_itip._core.availability.evening import check_day
from freebusy_itip._core.model.spans import Span
from freebusy_itip._core.model.travel import Appointment
from freebusy_itip._core.writing.briefing import check_line
from tests.support.people import PACIFIC, jan


def at(start, end, travel=0, day=12):
    return Appointment(Span(jan(day, start), jan(day, end)), "Work", travel=timedelta(minutes=travel))


def line(appointments):
    return check_line(check_day(appointments, jan(12).date(), PACIFIC), PACIFIC)


@pytest.mark.parametrize(
    "day",
    [
        [],
        [at("9:00", "10:00"), at("10:15", "11:00"), at("11:15", "12:00"), at("13:00", "14:00")],
        [at("9:00", "10:00"), at("9:00", "10:00")],
        [at("8:00", "18:00"), at("10:00", "10:30")],
        [Appointment(Span(jan(12), jan(13)), "Work", all_day=True), at("10:00", "10:30")],
        [at("10:00", "10:30"), at("10:30", "10:30")],
        [at("20:00", "22:00", day=11), at("7:30", "8:00")],
        [at("14:00", "15:00", travel=40, day=11), at("7:30", "8:00")],
        [at("9:00", "10:00", day=11), at("10:00", "11:00", day=11)],
    ],
    ids=["empty", "spaced", "on two calendars", "shift", "all day", "marker", "no travel", "rested", "today"],
)
def test_a_day_that_is_fine_gets_no_line(day):
    assert line(day) == ""


@pytest.mark.parametrize(
    ("day", "words"),
    [
        ([at("9:00", "10:00"), at("10:00", "10:30")], "no gap between meetings at 10:00 am PT"),
        ([at("9:00", "10:00"), at("9:30", "10:30")], "two meetings overlap at 9:30 am PT"),
        ([at("11:00", "12:30"), at("12:50", "14:00")], "no time for lunch"),
        ([at("12:00", "13:30", travel=30)], "no time for lunch"),
        ([at("9:00", "9:30"), at("9:50", "10:30", 40)], "too little time to travel before 9:50 am PT"),
        (
            [at("14:00", "14:30"), at("14:30", "15:00"), at("15:15", "16:00"), at("16:00", "17:00")],
            "4 meetings in a row, 2:00 to 5:00 pm PT",
        ),
        (
            [at("19:00", "21:30", travel=60, day=11), at("8:00", "8:30")],
            "an early start at 8:00 am PT, after tonight's travel",
        ),
        (
            [at("12:00", "14:00"), at("9:00", "10:00"), at("10:00", "12:00")],
            "no gap between meetings at 10:00 am PT; no time for lunch",
        ),
    ],
)
def test_a_day_that_looks_wrong_gets_one_line(day, words):
    assert line(day) == f"Watch out: {words}."
