"""Days as people type them, and what they do to the hours. The sample's owner is in New York."""

import re
from datetime import date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from freebusy_itip._core.availability.vavailability import closed_spans, open_spans
from freebusy_itip._core.model.spans import Span
from freebusy_itip._service.settings import dates

HOME, TOKYO = ZoneInfo("America/New_York"), ZoneInfo("Asia/Tokyo")
MONDAY = date(2027, 1, 11)


def between(first, end):
    return Span(*(datetime.fromisoformat(day).replace(tzinfo=HOME) for day in (first, end)))


def opened(settings, first, end, zone=HOME, group="Work"):
    spans = open_spans(settings.rules.groups[group].hours, between(first, end))
    return [f"{span.start.astimezone(zone):%d %H}-{span.end.astimezone(zone):%H}" for span in spans]


def test_the_days_shown_mean_what_the_page_says():
    page = (Path(__file__).parents[2] / "docs" / "hours.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(.*?)` \| `(.*?)` \|$", page, re.MULTILINE)
    pairs = [(typed, meant) for cell, meant in rows for typed in cell.split("`, `")]
    assert pairs
    assert [(typed, dates.written(dates.days(typed))) for typed, _ in pairs] == pairs


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("tomorrow", "2027-01-12"),
        ("Wed\u2013Fri", "2027-01-13 to 2027-01-15"),
        ("today to 20 Jan", "2027-01-11 to 2027-01-20"),
        ("8-15 jan", "2027-01-08 to 2027-01-15"),
        ("5 Jan", "2028-01-05"),
        ("dec 28 jan 3", "2027-12-28 to 2028-01-03"),
        ("2/15/2027 16/2/2027", "2027-02-15 to 2027-02-16"),
        ("2027-02-01-2027-02-05", "2027-02-01 to 2027-02-05"),
    ],
)
def test_a_command_counts_from_today(typed, meant):
    assert dates.written(dates.days(typed, MONDAY)) == meant


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ('leave = "2/1/2027"', '"2027-01-02" or "2027-02-01"'),
        ('leave = "1-5 Feb"', "has no year"),
        ('leave = "tomorrow to 2027-02-05"', "Write the date"),
        ('leave = "2027-02-05 to 2027-02-01"', 'mean "2027-02-01 to 2027-02-05"'),
        ('leave = "5 Feb to 1 Feb 2027"', "first day first"),
        ('leave = "2027-02-30"', "There is no 2027-02-30"),
        ('leave = "Tue 1 Feb 2027"', "is a Monday"),
        ('leave = "9999-12-31"', "centuries"),
        ("leave = [2027-02-01, 2027-02-05]", "two ways"),
        ('trips = "2027-03-01 to 2027-03-05"', "then a zone"),
        ('trips = "2027-03-01 Zurich"', 'mean "Europe/Zurich"'),
        ('trips = ["1-5 March 2027 Asia/Tokyo", "5-9 March 2027 in Asia/Seoul"]', "share a day"),
    ],
)
def test_days_that_are_not_clear_are_refused(refusal, line, cure):
    assert cure in refusal(away=line)


def test_leave_closes_whole_days_for_every_group(load):
    settings = load(away='leave = ["2-3 Feb 2027", 2027-02-05]')
    assert opened(settings, "2027-02-01", "2027-02-06") == ["01 09-17", "04 09-17"]
    assert opened(settings, "2027-02-01", "2027-02-06", group="Family") == ["01 07-21", "04 07-21"]


@pytest.mark.parametrize("day", ["2005-11-24", "2027-07-05", "2027-12-31", "2080-11-28"])
def test_a_holiday_in_any_year_closes_work_and_not_family(load, day):
    hours = {name: group.hours for name, group in load(owner='holidays = "US-NY"').rules.groups.items()}
    whole = Span.day(date.fromisoformat(day), HOME)
    assert (open_spans(hours["Work"], whole), closed_spans(hours["Work"], whole)) == ([], [whole])
    assert open_spans(hours["Family"], whole)


def test_a_trip_east_does_not_open_the_last_day_at_home_while_it_is_night_there(load):
    settings = load(away='trips = "2-3 March 2027 Asia/Tokyo"')
    assert opened(settings, "2027-03-01T10:00", "2027-03-04", TOKYO) == ["02 09-17", "03 09-17"]
    assert opened(settings, "2027-03-04", "2027-03-05") == ["04 09-17"]


def test_a_trip_over_a_change_of_clocks_keeps_its_wall_times(load):
    settings = load(away='trips = "26-29 March 2027 Europe/Zurich"')
    assert opened(settings, "2027-03-26", "2027-03-30", ZoneInfo("Europe/Zurich")) == ["26 09-17", "29 09-17"]


def test_leave_and_holidays_in_a_trip_follow_its_clock(load):
    away = 'trips = "14-19 Feb 2027 Asia/Tokyo"\nleave = "17 Feb 2027"'
    settings = load(owner='holidays = "US"', away=away)
    assert opened(settings, "2027-02-14", "2027-02-20", TOKYO) == ["16 09-17", "18 09-17", "19 09-17"]
