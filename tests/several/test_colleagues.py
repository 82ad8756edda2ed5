"""Colleagues' free/busy, from the settings to the ranking."""

from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from freebusy_itip import BadSettings
from freebusy_itip._adapters.calendars.caldav_calendars import CalDavCalendars
from freebusy_itip._core.availability.chances import Known, best_first, mean_chance
from freebusy_itip._core.model.spans import Span
from tests.support.office import PRIVATE_TITLE
from tests.support.people import DANA, PACIFIC, PRIYA, SAM, jan, lasting, utc, vcalendar

WEEK, TAKEN = Span(jan(11), jan(18)), Span(jan(12, "10:00"), jan(12, "10:30"))
EVENT = vcalendar(["UID:theirs", f"DTSTAMP:{utc(jan(1))}", f"SUMMARY:{PRIVATE_TITLE}", *lasting(TAKEN.start)])


def published(stamp, end):
    times = [f"DTSTAMP:{utc(stamp)}", f"DTSTART:{utc(stamp)}", f"DTEND:{utc(end)}"]
    return vcalendar([*times, f"FREEBUSY:{utc(TAKEN.start)}/PT30M"]).replace("VEVENT", "VFREEBUSY")


def test_the_chance_is_the_mean_of_free_unknown_and_busy():
    assert mean_chance(TAKEN, [Known((), WEEK), None, Known((TAKEN,), WEEK)]) == pytest.approx(
        (100 + 49 + 0) / 3
    )


def test_time_beyond_what_was_published_is_unknown():
    assert mean_chance(TAKEN, [Known((), Span(jan(1), jan(12)))]) == 49


def test_free_time_is_ranked_by_how_many_are_busy():
    nine, ten, eleven, noon = (jan(12, f"{hour}:00") for hour in range(9, 13))
    people = [Known((Span(nine, end),), WEEK) for end in (eleven, ten)]
    best, *_, worst = best_first([Span(nine, noon)], timedelta(hours=1), people)
    assert (best, worst[0].start) == ([Span(eleven, noon)], nine)


@pytest.mark.parametrize(
    ("content", "known"),
    [
        (EVENT, Known((TAKEN,), WEEK)),
        (published(jan(10), jan(14)), Known((TAKEN,), Span(jan(11), jan(14)))),
        (published(jan(3), jan(24)), None),
        (published(jan(9), jan(10)), None),
        ("<html>Please log in</html>", None),
        (None, None),
    ],
    ids=["events", "free-busy", "stale", "other days", "no calendar", "missing"],
)
def test_a_feed_gives_ranges_or_is_unknown(office, content, known):
    if content:
        (office.folder / "priya.ifb").write_text(content, encoding="utf-8")
    office.configure({"colleagues.feeds": {f"Priya <{PRIYA.upper()}>": "priya.ifb"}})
    calendars = CalDavCalendars(office.desk.workplace.settings.calendar, PACIFIC, [DANA])
    assert calendars.busy_of([PRIYA, SAM], WEEK, jan(11)) == {PRIYA: known, SAM: None}


@pytest.mark.slow
def test_a_shared_calendar_is_the_colleagues_busy_time_and_not_the_owners(radicale):
    radicale.make_calendar("Priya")
    radicale.put("Priya", "theirs", EVENT)
    account = replace(radicale.account, colleagues_calendars={PRIYA: "Priya", SAM: "No such calendar"})
    with closing(CalDavCalendars(account, PACIFIC, [DANA])) as calendars:
        assert calendars.busy_of([PRIYA, SAM], WEEK, jan(11)) == {PRIYA: Known((TAKEN,), WEEK), SAM: None}
        assert calendars.busy(WEEK) == []


def test_a_key_that_is_no_address_is_named(office):
    with pytest.raises(BadSettings, match="not one mail address"):
        office.configure({"colleagues.calendars": {"priya": "Priya"}})
