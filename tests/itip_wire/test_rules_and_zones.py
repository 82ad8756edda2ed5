from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from icalendar import Calendar, vRecur

from freebusy_itip._core.availability.ical_zones import CalendarZones
from freebusy_itip._core.availability.recurrence import check_rule
from freebusy_itip._core.itip.clocks import calendar_around, instant_at, wall_time
from freebusy_itip._core.itip.vtimezones import iana_vtimezone
from freebusy_itip._core.model.errors import BadInput
from tests.itip_wire.samples import ZURICH, at, outlook_zone, read, vcalendar

TUESDAY = at("2027-03-09 09:00")


def zones(*lines):
    return CalendarZones(Calendar.from_ical(vcalendar(None, *lines)))


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        ("FREQ=DAILY;INTERVAL=0", "INTERVAL"),
        ("FREQ=DAILY;BYSETPOS=2", "BYSETPOS"),
        ("FREQ=WEEKLY;BYDAY=MO;BYSETPOS=3", "never comes"),
        ("FREQ=HOURLY;BYMONTH=2;BYMONTHDAY=30", "never comes"),
        ("FREQ=DAILY;INTERVAL=7;BYDAY=MO", "never comes"),
        ("FREQ=YEARLY;INTERVAL=4;BYMONTH=2;BYMONTHDAY=29", "never comes"),
        ("FREQ=MONTHLY;BYDAY=1MO,9MO", "no calendar has"),
        ("FREQ=SECONDLY", "FREQ"),
        ("FREQ=HOURLY;BYMINUTE=0,10,20", "times a day"),
        ("FREQ=YEARLY;BYEASTER=400", "does not define"),
    ],
)
def test_a_rule_that_would_hang_is_refused(rule, fault):
    with pytest.raises(BadInput, match=fault):
        check_rule(vRecur.from_ical(rule), TUESDAY)


def test_how_early_a_rule_may_start_depends_on_how_fine_it_is():
    check_rule(vRecur.from_ical("FREQ=YEARLY"), date(1604, 2, 29))
    with pytest.raises(BadInput, match="before the year 1900"):
        check_rule(vRecur.from_ical("FREQ=DAILY"), date(1604, 2, 29))


@pytest.mark.parametrize(
    "rule", ["FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29;BYDAY=MO"]
)
def test_a_rare_rule_is_not_taken_for_an_impossible_one(rule):
    assert check_rule(vRecur.from_ical(rule), TUESDAY) is None


def test_two_calendars_can_mean_different_zones_by_one_name():
    east = zones(*outlook_zone("Customized Time Zone", "+0800", "+0900")).zone("Customized Time Zone")
    west = zones(*outlook_zone("Customized Time Zone", "-0500", "-0400")).zone("Customized Time Zone")
    assert [TUESDAY.astimezone(zone).hour for zone in (east, west)] == [1, 12]
    assert zones().zone("Customized Time Zone") is None


@pytest.mark.parametrize("tzid", ["Europe/Zurich", "europe/zurich", "/mozilla.org/20050126_1/Europe/Zurich"])
def test_an_iana_name_outranks_the_senders_copy_of_it(tzid):
    assert zones(*outlook_zone(tzid, "+0500", "+0600")).zone(tzid) is ZURICH


@pytest.mark.parametrize("tzid", ["localtime", "../UTC", "Europe", ""])
def test_a_tzid_is_never_a_path_on_this_machine(tzid):
    assert zones().zone(tzid) is None


@pytest.mark.parametrize("rule", ["FREQ=MONTHLY;BYDAY=-1SU", "FREQ=YEARLY;BYDAY=SU"])
def test_a_zone_rule_must_be_yearly(rule):
    with pytest.raises(BadInput, match="not yearly"):
        zones(*outlook_zone("Restless", rule=rule)).zone("Restless")


@pytest.mark.parametrize(
    "name",
    [
        "America/Los_Angeles",
        "Europe/Dublin",
        "Australia/Lord_Howe",
        "Asia/Kolkata",
        "Asia/Jerusalem",
        "Africa/Casablanca",
        "America/Santiago",
        "America/Mexico_City",
    ],
)
def test_the_vtimezone_that_we_write_agrees_with_the_zone_database(name):
    text = iana_vtimezone(name, 2022, 2024).to_ical().decode().replace(f"TZID:{name}", "TZID:Copy")
    copy, real = CalendarZones(calendar_around(text)).zone("Copy"), ZoneInfo(name)
    days = [datetime(2022, 1, 1, 3, 30, tzinfo=UTC) + timedelta(day) for day in range(3 * 365)]
    walls = [wall_time(day, UTC) for day in days]
    assert [wall for wall in walls if instant_at(wall, copy) != instant_at(wall, real)] == []


@pytest.mark.parametrize("winter", ["noon", "-2359"])
def test_a_zone_with_an_impossible_offset_is_refused(winter):
    with pytest.raises(BadInput, match="VTIMEZONE cannot be read"):
        read("REQUEST", "DTSTART;TZID=Odd:20270706T100000", zone=outlook_zone("Odd", winter))


def test_a_zone_with_thousands_of_years_of_rules_is_refused():
    head, observances = outlook_zone("Crowded")[:3], outlook_zone("Crowded")[3:-1]
    with pytest.raises(BadInput, match="more rules than any real zone"):
        zones(*head, *observances * 3, "END:VTIMEZONE").zone("Crowded")


def test_a_regular_zone_is_two_rules_whatever_the_year():
    text = iana_vtimezone(ZURICH.key, 2027, 2027).to_ical()
    assert text.count(b"RRULE") == 2
    assert text == iana_vtimezone(ZURICH.key, 2030, 2060).to_ical()
