"""What valid hours leave open is in rfc_vectors/rfc7953. These are the cases that data cannot state."""

from datetime import UTC, datetime, timedelta

import pytest

from freebusy_itip._core.availability.vavailability import open_spans
from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.model.spans import Span

MONDAY = Span.of(datetime(2027, 1, 11, tzinfo=UTC), timedelta(days=1))
MORNING = "DTSTART:20270111T090000Z DTEND:20270111T120000Z"


def hours(available, outer="", zone=""):
    lines = (
        f"BEGIN:VCALENDAR {zone} BEGIN:VAVAILABILITY {outer} "
        f"BEGIN:AVAILABLE UID:a {available} END:AVAILABLE END:VAVAILABILITY END:VCALENDAR"
    )
    return "\r\n".join(lines.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("mon-fri 9-5", "not a valid VAVAILABILITY"),
        (hours("DTEND:20270111T120000Z"), "no DTSTART"),
        (hours("DTSTART:20270111T090000 DURATION:PT1H"), "known TZID"),
        (hours("DTSTART;TZID=Atlantis:20270111T090000 DURATION:PT1H"), "known TZID"),
        (hours("DTSTART;VALUE=DATE:20270111 DURATION:P1D"), "time of day"),
        (hours("DTSTART:soon"), "not a valid VAVAILABILITY"),
        (hours("DTSTART:20270111T090000Z DTEND:20270111T080000Z"), "ends before"),
        (hours(f"{MORNING} DURATION:PT1H"), "both DTEND and DURATION"),
        (hours(f"{MORNING} RRULE:FREQ=SECONDLY"), "no finer than DAILY"),
        (hours(f"{MORNING} RRULE:FREQ=DAILY;INTERVAL=0"), "INTERVAL"),
        (hours(f"{MORNING} RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"), "never comes"),
        (hours(f"{MORNING} RRULE:FREQ=MONTHLY;BYDAY=MO;BYSETPOS=9"), "never comes"),
        (hours(f"{MORNING} RECURRENCE-ID;RANGE=THISANDFUTURE:20270111T090000Z"), "THISANDFUTURE"),
        (hours(MORNING, outer="PRIORITY:10"), "from 0 to 9"),
        (hours(MORNING, outer="DURATION:P1D"), "needs a DTSTART"),
    ],
)
def test_hours_that_cannot_be_placed_are_refused_with_the_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        open_spans(text, MONDAY)


def test_two_zones_of_one_name_each_keep_their_own_definition():
    def opens_at(offset):
        zone = (
            "BEGIN:VTIMEZONE TZID:Office BEGIN:STANDARD DTSTART:19700101T000000 "
            f"TZOFFSETFROM:{offset} TZOFFSETTO:{offset} END:STANDARD END:VTIMEZONE"
        )
        (span,) = open_spans(hours("DTSTART;TZID=Office:20270111T090000 DURATION:PT1H", zone=zone), MONDAY)
        return span.start.hour

    assert (opens_at("+0200"), opens_at("-0300")) == (7, 12)
