"""Wrong outcomes, from what the people meant and what their calendars show."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from freebusy_itip._core.model.spans import Span
from month.days import OFFICE_HOURS, PACIFIC, day_of, is_clear, is_within, shown
from month.record import Case, Landing, Sighting, Written

_TIDYING = timedelta(hours=1)


class Wrong(StrEnum):
    NOT_MEANT = "a time the guest did not mean"
    CANNOT_MAKE = "a time the guest cannot make"
    NOT_WISHED = "against the owner's hours or wish"
    CLASH = "a clash"
    DUPLICATE = "a duplicate"
    WRONG_PERSON = "an invitation to someone who is no guest"
    DISAGREE = "calendars disagree"
    CANCELLED = "a wrong cancellation"
    HOLD_LEFT = "a hold left over"


@dataclass(frozen=True, slots=True)
class Finding:
    number: int  # of the meeting; 0 if it belongs to none
    wrong: Wrong
    detail: str


Found = Iterator[tuple[Wrong, str]]


def judge(cases: Sequence[Case], sightings: Sequence[Sighting]) -> list[Finding]:
    """At most one finding of each kind for each meeting. The last sighting is from when all was quiet."""
    findings: list[Finding] = []
    for case in cases:
        events = [event for event in sightings[-1].events if _is_for(case, event)]
        found = [
            *(one for landing in case.landings for one in _of_landing(case, landing)),
            *_of_invitations(case),
            *_of_calendars(case, [event.span for event in events if not event.is_hold]),
            *_of_cancellation(case),
            *_of_holds(case, sightings),
        ]
        findings += [Finding(case.meeting.number, *one) for one in dict(reversed(found)).items()]
    for event in sightings[-1].events:
        if not any(_is_for(case, event) for case in cases):
            wrong = Wrong.HOLD_LEFT if event.is_hold else Wrong.DISAGREE
            findings.append(Finding(0, wrong, f"{shown(event.span.start)} is for no guest"))
    return findings


def _is_for(case: Case, event: Written) -> bool:
    return case.is_named_in(event.words) or any(event.uid in one for one in case.calendars.values())


def _of_landing(case: Case, landing: Landing) -> Found:
    span, when = landing.span, shown(landing.span.start)
    if landing.guest not in case.excused or not case.had_word(landing.at):
        if not landing.is_meant:
            yield Wrong.NOT_MEANT, f"{when}, where {landing.guest} meant {_listed(sorted(landing.meant)[:3])}"
        elif not landing.can_make:
            yield Wrong.CANNOT_MAKE, f"{when}, for {landing.guest}"
    if not is_clear(span, landing.owner_busy):
        yield Wrong.CLASH, f"{when} was taken on the owner's calendar"
    if not case.had_word(landing.at):
        wish = case.meeting.wish
        if not is_within(span, OFFICE_HOURS, PACIFIC) or span.length != timedelta(minutes=wish.minutes):
            yield (
                Wrong.NOT_WISHED,
                f"{when} for {span.length}, where she wanted {wish.minutes} minutes in her hours",
            )
        elif not wish.allows(day_of(span.start)):
            yield Wrong.NOT_WISHED, f"{when} is on a day that her words ruled out"


def _of_invitations(case: Case) -> Found:
    guests = {role.person.address for role in case.meeting.roles}
    for (address, _, sequence), count in Counter(case.invitations).items():
        if address not in guests:
            yield Wrong.WRONG_PERSON, address
        elif count > 1:
            yield Wrong.DUPLICATE, f"{address} got the invitation with SEQUENCE {sequence} {count} times"


def _of_calendars(case: Case, owners: Sequence[Span]) -> Found:
    if len(owners) > 1:
        yield Wrong.DUPLICATE, f"the owner has {_listed(owners)}"
    for address, calendar in case.calendars.items():
        if len(calendar) > 1:
            yield Wrong.DUPLICATE, f"{address} has {_listed(calendar.values())}"
        if set(calendar.values()) != set(owners) and (calendar or address not in case.excused):
            yield (
                Wrong.DISAGREE,
                f"{address} has {_listed(calendar.values())}, and the owner {_listed(owners)}",
            )


def _of_cancellation(case: Case) -> Found:
    if case.called_off and not (case.unwanted and case.unwanted <= case.called_off):
        yield Wrong.CANCELLED, f"called off on {shown(case.called_off)}, though everyone wanted to meet"


def _of_holds(case: Case, sightings: Sequence[Sighting]) -> Found:
    for seen in sightings:
        is_settled = case.booked_at and case.booked_at + _TIDYING < seen.at
        is_moving = case.change_asked and case.change_asked <= seen.at
        holds = [event.span for event in seen.events if event.is_hold and _is_for(case, event)]
        if holds and (seen is sightings[-1] or (is_settled and not is_moving)):
            yield Wrong.HOLD_LEFT, f"{_listed(holds)}, seen on {shown(seen.at)}"


def _listed(spans: Iterable[Span]) -> str:
    return " and ".join(shown(span.start) for span in spans) or "nothing"
