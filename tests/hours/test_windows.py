from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
import vobject
from hypothesis import given, settings
from hypothesis import strategies as st

from freebusy_itip._core.availability.vavailability import open_spans
from freebusy_itip._core.availability.windows import hours_from, parse_windows
from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.model.spans import Span, intersect

BERLIN = ZoneInfo("Europe/Berlin")
DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


def spelled(typed):
    def clock(minutes):
        return f"{minutes // 60}:{minutes % 60:02}"

    days_by_times = {}
    for window in parse_windows(typed):
        days_by_times.setdefault(f"{clock(window.start)}-{clock(window.end)}", []).append(
            DAYS[window.weekday]
        )
    return "; ".join(f"{' '.join(days)} {times}" for times, days in days_by_times.items())


@pytest.mark.parametrize(
    "typed",
    [
        "mon-fri 9:00-17:00",
        "Mon-Fri 9am-5pm",
        "weekdays 9-5",
        "M-F 9a-5p",
        "Mon\u2013Fri\xa09:00\u202fa.m. \u2014 5:00\u202fp.m.",
        "Monday to Friday, from 9 to 5",
        "Mon. - Fri.: 09.00 - 17.00;",
        "Mon-Fri - 9am - 5",
        "9-5pm on weekdays",
        "mon-fri 900-1700",
        "mon-fri 9h-17h",
        "mon-fri 09:00-5:00",
        "Mondays, tues/weds & thurs and fri 9-17",
        "mon-wed 9-5\r\nthu-fri 9-5",
    ],
)
def test_office_hours_are_the_same_however_they_are_typed(typed):
    assert spelled(typed) == "mon tue wed thu fri 9:00-17:00"
    assert hours_from(typed, BERLIN, "Work") == hours_from("mon-fri 9:00-17:00", BERLIN, "Work")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("mon-thu 9:30-16:00; fri 9:00-12:00", "mon tue wed thu 9:30-16:00; fri 9:00-12:00"),
        ("mon 9-12, tue 10-2", "mon 9:00-12:00; tue 10:00-14:00"),
        ("daily 7:00 to 21:00", "mon tue wed thu fri sat sun 7:00-21:00"),
        ("Monday, Wednesday 9.30\u201312, 14\u201317", "mon wed 9:30-12:00; mon wed 14:00-17:00"),
        ("mon 9-12 and 1-5:30", "mon 9:00-12:00; mon 13:00-17:30"),
        ("fri-mon 18-24:00", "mon fri sat sun 18:00-24:00"),
        ("sat 22:00-2:00", "sat 22:00-26:00"),
        ("sat 10-2am", "sat 22:00-26:00"),
        ("sat 1-5pm", "sat 13:00-17:00"),
        ("sat 9-11am", "sat 9:00-11:00"),
        ("sat 6pm-12am", "sat 18:00-24:00"),
        ("sat 12 noon to midnight", "sat 12:00-24:00"),
        ("sat 01:00-05:00", "sat 1:00-5:00"),
        ("weekends all day", "sat sun 0:00-24:00"),
    ],
)
def test_days_and_times_mean_what_their_writer_meant(typed, meant):
    assert spelled(typed) == meant


@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        ("mon-fir 9-5", '"fri"'),
        ("wensday 9-5", '"wednesday"'),
        ("mon-fri", '"mon-fri 9:00-17:00"'),
        ("10-16", '"mon-fri 10-16"'),
        ("mon 9", '"9:00-17:00"'),
        ("mon 1-5", '"13:00-17:00" or "01:00-05:00"'),
        ("mon 7-9", '"19:00-21:00" or "07:00-09:00"'),
        ("mon 9am-12am", '"09:00-12:00" or "09:00-24:00"'),
        ("mon 17:00-09:00", '"09:00-17:00"'),
        ("mon 18:00-7:00", '"18:00-19:00"'),
        ("mon 9-9", "no length"),
        ("mon 9-25", "24:00"),
        ("mon 9:75-12", "24:00"),
        ("mon 24:00-2:00", "next day"),
        ("mon-fri 9-5 except wed", '"except" is not a day'),
        ("mon-fri 9-5 PT", '"pt" is not a day'),
    ],
)
def test_a_wrong_or_ambiguous_part_is_named_with_its_nearest_form(typed, cure):
    with pytest.raises(BadInput) as refusal:
        parse_windows(f"sun 10-12; {typed}")
    assert f'In "{typed}"' in str(refusal.value)
    assert cure in str(refusal.value)


def test_no_hours_at_all_are_refused():
    with pytest.raises(BadInput, match="No hours"):
        parse_windows(" ; ")


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"-,;:. 0129", "mon", "fri", "am", "pm", "24", "12", " to ", "noon"])))
def test_any_text_gives_sound_windows_or_a_refusal(pieces):
    try:
        windows = parse_windows("mon " + "".join(pieces))
    except BadInput:
        return
    assert all(0 <= window.start < window.end <= window.start + 24 * 60 for window in windows)


def test_a_groups_name_stays_text_for_two_parsers():
    name = "Friends; old, and new\nEND:VAVAILABILITY " + "\xfc" * 80
    hours = hours_from("sat 10-12", BERLIN, name)
    (availability,) = icalendar.Calendar.from_ical(hours).walk("VAVAILABILITY")
    assert availability["SUMMARY"] == name
    assert len(vobject.readOne(hours).vavailability.available_list) == 1


@pytest.mark.parametrize(("saturday", "hours"), [("2027-03-27", 7), ("2027-10-30", 9)])
def test_a_night_window_ends_at_its_wall_time_when_the_clocks_change(saturday, hours):
    weekend = Span.of(datetime.fromisoformat(saturday).replace(tzinfo=BERLIN), timedelta(days=2))
    (night,) = open_spans(hours_from("sat 22:00-6:00", BERLIN, "Work"), weekend)
    assert (night.end.astimezone(BERLIN).time(), night.length) == (time(6), timedelta(hours=hours))


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    zone=st.sampled_from(
        ["UTC", "America/Santiago", "Pacific/Apia", "Australia/Lord_Howe", "Pacific/Pago_Pago"]
    ),
    days=st.sets(st.integers(0, 6), min_size=1),
    start=st.integers(0, 23),
    length=st.integers(1, 12),
    offset=st.integers(0, 4 * 365 * 24),
)
def test_open_time_is_the_typed_wall_time_on_each_typed_day(zone, days, start, length, offset):
    typed = f"{','.join(DAYS[day] for day in days)} {start:02}:00-{(start + length) % 24:02}:00"
    midnight = datetime(2027, 1, 1, tzinfo=ZoneInfo(zone)) + timedelta(days=offset // 24)
    within = Span.of(midnight + timedelta(hours=offset % 24), timedelta(days=14))
    expected = [
        Span(day + timedelta(hours=start), day + timedelta(hours=start + length))
        for day in (midnight + timedelta(days=step) for step in range(-2, 17))
        if day.weekday() in days
    ]
    assert open_spans(hours_from(typed, ZoneInfo(zone), "Work"), within) == intersect(expected, [within])
