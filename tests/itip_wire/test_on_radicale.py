"""Radicale parses and rewrites whatever it stores."""

from dataclasses import replace

import pytest
import requests

from freebusy_itip._core.itip.calendar_copy import hold_event, read_event
from server_fixtures.radicale import radicale, shared_radicale  # noqa: F401
from tests.itip_wire.samples import PACIFIC, at, ours, outlook_zone, read, theirs, weekly, with_occurrence
from tests.itip_wire.test_calendar_copy import ACCEPTED, HOLD, NEXT_MARK, NOW, STORING, events, written

DISPLAY_NAME = "(UTC+01:00) Amsterdam, Berlin"
IN_THEIR_ZONE = (f'DTSTART;TZID="{DISPLAY_NAME}":20270706T100000', "DURATION:PT30M", "RRULE:FREQ=WEEKLY")


@pytest.fixture
def stored(radicale):  # noqa: F811
    def put_and_get(text):
        url = f"{radicale.calendar_url('Work')}event.ics"
        with requests.Session() as http:
            http.auth, http.trust_env = (radicale.username, radicale.password), False
            http.put(url, data=text.encode(), timeout=30).raise_for_status()
            return http.get(url, timeout=30).content.decode()

    return put_and_get


def test_a_stored_hold_becomes_the_booking_and_then_takes_an_answer(stored):
    hold = stored(hold_event(HOLD, NOW))
    assert read_event(hold, PACIFIC) == read_event(hold_event(HOLD, NOW), PACIFIC)
    booked = stored(written(ours(), existing=hold))
    answered = stored(written(ours(attendees=ACCEPTED), ours(), booked))
    (before,), (after,) = events(booked), events(answered)
    assert after["DESCRIPTION"] == before["DESCRIPTION"].replace("no answer yet", "accepted")
    assert (len(after.walk("VALARM")), read_event(answered, PACIFIC).mark) == (2, NEXT_MARK)


@pytest.mark.parametrize(
    "booking",
    [
        replace(theirs(title='A, "B"; C:\\Notes'), uid="a,b;c d/e"),
        theirs(timing=read("REQUEST", *IN_THEIR_ZONE, zone=outlook_zone(DISPLAY_NAME)).instances[0].timing),
        theirs(timing=read("REQUEST", "DTSTART;VALUE=DATE:20270314").instances[0].timing),
        with_occurrence(
            theirs(timing=weekly(skipped_starts=(at("2027-03-09 09:00"),))),
            "2027-03-16 09:00",
            moved_to="2027-03-17 11:00",
        ),
    ],
    ids=["punctuation", "their zone", "all day", "series"],
)
def test_their_invitation_reads_the_same_after_it_is_stored(stored, booking):
    text = written(booking, rules=STORING)
    copy = read_event(stored(text), PACIFIC)
    assert copy == read_event(text, PACIFIC)
    assert (copy.uid, copy.span) == (booking.uid, booking.main.timing.span)
