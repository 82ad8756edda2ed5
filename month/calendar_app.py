"""A guest's calendar app: the iTIP that it writes."""

from datetime import UTC, date, datetime
from functools import cache

from icalendar import Calendar, Event, Timezone, vCalAddress

from freebusy_itip._core.model.spans import Span
from month.cast import AGENT, OWNER, Person
from month.mail import Draft

_SUBJECTS = {"ACCEPTED": "Accepted", "DECLINED": "Declined"}


def span_of(event: Event) -> Span:
    return Span(event.start, event.end)


def answer(guest: Person, invitation: Event, partstat: str, now: datetime) -> Draft:
    event = _about(invitation, span_of(invitation), guest, now)
    event.add("ATTENDEE", _address(guest), {"PARTSTAT": partstat})
    subject = f"{_SUBJECTS[partstat]}: {invitation.summary}"
    words = f"{guest.name} has {partstat.lower()} this invitation."
    return Draft(guest, [AGENT], words, subject=subject, calendar=_message("REPLY", event, guest))


def counter(guest: Person, invitation: Event, span: Span, note: str, now: datetime) -> Draft:
    event = _about(invitation, span, guest, now)
    event.add("ATTENDEE", _address(guest), {"PARTSTAT": "TENTATIVE"})
    if note:
        event.add("COMMENT", note)
    subject = f"New Time Proposed: {invitation.summary}"
    return Draft(guest, [AGENT], note, subject=subject, calendar=_message("COUNTER", event, guest))


def invitation(guest: Person, to: list[Person], span: Span, sequence: int, now: datetime) -> Draft:
    event = _event(own_uid(guest), sequence, f"{guest.first} / {OWNER.first}", span, guest, now)
    event.add("ORGANIZER", _address(guest))
    event.add("LOCATION", f"https://meet.{guest.address.partition('@')[2]}/j/5550123")
    for person in to:
        event.add("ATTENDEE", _address(person), {"PARTSTAT": "NEEDS-ACTION", "RSVP": "TRUE"})
    subject = f"{'Updated invitation' if sequence else 'Invitation'}: {event.summary}"
    words = f"Join the meeting: {event['LOCATION']}"
    return Draft(guest, to, words, subject=subject, calendar=_message("REQUEST", event, guest))


def own_uid(guest: Person) -> str:
    return f"call-{guest.address}"


def _about(invitation: Event, span: Span, guest: Person, now: datetime) -> Event:
    event = _event(invitation.uid, invitation.sequence, invitation.summary, span, guest, now)
    event["ORGANIZER"] = invitation["ORGANIZER"]
    return event


def _event(uid: str, sequence: int, title: str, span: Span, guest: Person, now: datetime) -> Event:
    event, zone = Event(), guest.place.zone
    values = {"UID": uid, "SEQUENCE": sequence, "SUMMARY": title, "DTSTAMP": now.astimezone(UTC)}
    for name, value in (
        values | {"DTSTART": span.start.astimezone(zone), "DTEND": span.end.astimezone(zone)}
    ).items():
        event.add(name, value)
    return event


def _address(person: Person) -> vCalAddress:
    return vCalAddress(f"mailto:{person.address}", params={"CN": person.name})


def _message(method: str, event: Event, guest: Person) -> Calendar:
    calendar = calendar_of(event, guest)
    calendar.add("METHOD", method)
    return calendar


def calendar_of(event: Event, person: Person) -> Calendar:
    calendar = Calendar(VERSION="2.0", PRODID=f"-//month//{person.app}//EN")
    calendar.add_component(_vtimezone(person.place.zone.key))
    calendar.add_component(event)
    return calendar


@cache
def _vtimezone(key: str) -> Timezone:
    return Timezone.from_tzid(key, first_date=date(2026, 1, 1), last_date=date(2028, 1, 1))
