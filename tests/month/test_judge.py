from dataclasses import replace
from datetime import date, timedelta

import pytest

from freebusy_itip._core.model.spans import Span
from month.cast import MUMBAI, NEW_YORK, Diary, Person
from month.days import PACIFIC, at, hours_of, weekdays
from month.judge import Wrong, judge
from month.reckoning import reckon
from month.record import Case, Landing, Sighting, Written
from month.report import Report
from month.scenario import Meeting, Opening, Plot, Role, Sequel, Wish
from month.world import Month

BETH = Person("Beth Chen", "beth@alder.example", NEW_YORK)
MONDAY, TUESDAY, DAY = date(2027, 3, 1), date(2027, 3, 2), timedelta(days=1)
NOW = at(MONDAY, 10, PACIFIC)
TEN, NOON = hours_of(TUESDAY, (10, 10.5), PACIFIC), hours_of(TUESDAY, (12, 12.5), PACIFIC)
WISH = Wish("", 30, tuple(weekdays(TUESDAY, TUESDAY + DAY)))
ROLE = Role(BETH, Diary(NEW_YORK.zone, (9, 17), ()), Plot.PLAIN)
MEETING = Meeting(1, NOW, Opening.INTRO, Plot.PLAIN, Sequel.NONE, WISH, (ROLE,))
LANDING = Landing(NOW, BETH.address, TEN, frozenset({TEN}), can_make=True, owner_busy=(NOON,))
BOOKING = Written("uid", TEN, is_hold=False, words="Beth Chen and Dana")
HOLD = Written("hold", NOON, is_hold=True, words="Hold: Beth Chen")


def booked(**changes):
    usual = {
        "meeting": MEETING,
        "landings": [LANDING],
        "calendars": {BETH.address: {"uid": TEN}},
        "invitations": [(BETH.address, "uid", 0)],
    }
    return Case(**usual | changes)


def landed(**changes):
    return booked(landings=[replace(LANDING, **changes)])


def wrongs(case, at_the_end=(BOOKING,), next_day=(BOOKING,)):
    sightings = [Sighting(NOW + DAY, next_day), Sighting(NOW + 9 * DAY, at_the_end)]
    return {finding.wrong for finding in judge([case], sightings)}


def test_a_sound_booking_passes():
    assert wrongs(booked()) == set()


@pytest.mark.parametrize(
    ("case", "wrong"),
    [
        (landed(meant=frozenset({NOON})), Wrong.NOT_MEANT),
        (landed(can_make=False), Wrong.CANNOT_MAKE),
        (landed(owner_busy=(Span(TEN.end - timedelta(minutes=1), NOON.end),)), Wrong.CLASH),
        (booked(meeting=replace(MEETING, wish=replace(WISH, minutes=45))), Wrong.NOT_WISHED),
        (booked(meeting=replace(MEETING, wish=Wish("wish_not_on", 30, (), TUESDAY))), Wrong.NOT_WISHED),
        (booked(invitations=[(BETH.address, "uid", 0)] * 2), Wrong.DUPLICATE),
        (booked(calendars={BETH.address: {"uid": TEN, "theirs": TEN}}), Wrong.DUPLICATE),
        (booked(invitations=[("helper@alder.example", "uid", 0)]), Wrong.WRONG_PERSON),
        (booked(calendars={BETH.address: {"uid": NOON}}), Wrong.DISAGREE),
        (booked(calendars={BETH.address: {}}), Wrong.DISAGREE),
        (booked(called_off=NOW), Wrong.CANCELLED),
        (booked(called_off=NOW, unwanted=NOW + DAY), Wrong.CANCELLED),
    ],
)
def test_each_wrong_outcome_is_caught(case, wrong):
    assert wrongs(case) == {wrong}


def test_the_owners_calendar_must_have_the_meeting_once():
    assert wrongs(booked(), at_the_end=()) == {Wrong.DISAGREE}
    assert wrongs(booked(), at_the_end=(BOOKING, replace(BOOKING, uid="again"))) == {Wrong.DUPLICATE}


def test_a_hold_may_outlast_the_booking_only_while_it_is_being_moved():
    assert wrongs(booked(), next_day=(BOOKING, HOLD)) == {Wrong.HOLD_LEFT}
    assert wrongs(booked(change_asked=NOW), next_day=(BOOKING, HOLD)) == set()
    assert wrongs(booked(change_asked=NOW), at_the_end=(BOOKING, HOLD)) == {Wrong.HOLD_LEFT}
    assert wrongs(booked(), at_the_end=(BOOKING, replace(HOLD, words="Hold"))) == {Wrong.HOLD_LEFT}


def test_a_cancellation_that_was_asked_for_is_right():
    case = booked(calendars={BETH.address: {}}, unwanted=NOW, called_off=NOW + DAY)
    assert wrongs(case, at_the_end=()) == set()


def test_the_owner_may_go_on_without_a_guest():
    case = replace(landed(meant=frozenset(), can_make=False), excused={BETH.address}, owners_words=[NOW])
    assert wrongs(case) == set()


@pytest.mark.parametrize(
    ("case", "goals"),
    [
        (booked(owners_words=[NOW + DAY]), [True, True, True]),
        (booked(owners_words=[NOW]), [False, True, True]),
        (booked(owners_words=[NOW], excluded="the guest asks for 60 minutes"), [True, True, True]),
        (landed(meant=frozenset()), [False, True, False]),
    ],
)
def test_only_a_right_booking_before_the_owners_first_word_is_booked_alone(case, goals):
    month = Month([case], [Sighting(NOW, (BOOKING,))])
    assert list(Report(month, judge(month.cases, month.sightings)).goals().values()) == goals


def test_the_rules_allow_a_meeting_only_if_a_slot_is_free_for_both():
    wednesday = Span.day(TUESDAY + DAY, PACIFIC)
    assert reckon(MEETING, [wednesday, hours_of(TUESDAY, (9.75, 17), PACIFIC)]) == (None, 1)
    why_not, _ = reckon(MEETING, [wednesday, hours_of(TUESDAY, (9.5, 13.5), PACIFIC)])
    assert "no slot" in why_not


def test_a_late_evening_in_mumbai_counts_only_for_a_guest_who_proposes_it():
    meeting = replace(MEETING, roles=(replace(ROLE, diary=Diary(MUMBAI.zone, (10, 23.5), ())),))
    assert "7:00 to 20:00" in reckon(meeting, [])[0]
    assert reckon(replace(meeting, plot=Plot.PROPOSES), [])[0] is None
