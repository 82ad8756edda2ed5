"""What RFC 5546 3.2 and RFC 6047 2.4 ask of every iTIP message that we send."""

import icalendar

from tests.support.people import AGENT

_ALWAYS = {"UID", "DTSTAMP", "ORGANIZER", "ATTENDEE", "SEQUENCE"}
_REQUIRED = {"REQUEST": {"DTSTART", "SUMMARY"}, "COUNTER": {"DTSTART", "SUMMARY"}}
_STATUSES = {"REQUEST": {"CONFIRMED"}, "CANCEL": {"CANCELLED"}}
_AS_ORGANIZER = {"REQUEST", "CANCEL", "DECLINECOUNTER"}


def check_constraints(mail):
    assert icalendar.Calendar.from_ical(mail.ical)["METHOD"] == mail.method
    assert len(mail.to) == 1
    assert len({event.uid for event in mail.events}) == 1
    assert len({event.get("RECURRENCE-ID") and event["RECURRENCE-ID"].dt for event in mail.events}) == len(
        mail.events
    )
    assert mail.method == "REPLY" or len(mail.events) == 1
    for event in mail.events:
        assert set(event) >= _ALWAYS | _REQUIRED.get(mail.method, set())
        assert event.get("STATUS") in _STATUSES.get(mail.method, {None})
        assert not event.subcomponents, "no alarm travels"
        assert not [name for name in event if name.startswith("X-")]
        (_check_as_organizer if mail.method in _AS_ORGANIZER else _check_as_attendee)(mail, event)


def _check_as_organizer(mail, event):
    assert event["ORGANIZER"].email == mail["From"].addresses[0].addr_spec == AGENT
    (reader,) = [one for one in event.attendees if one.email == mail.to[0]]
    assert (reader.params.get("RSVP") == "TRUE") == (mail.method == "REQUEST")


def _check_as_attendee(mail, event):
    (us,) = event.attendees
    assert event["ORGANIZER"].email == mail.to[0]
    assert us.params.get("SENT-BY") == (None if us.email == AGENT else f"mailto:{AGENT}")
