"""The evening check: what looks wrong with a day."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from itertools import combinations
from zoneinfo import ZoneInfo

from freebusy_itip._core.model.spans import Span, hull, subtract
from freebusy_itip._core.model.travel import Appointment

LONGEST_MEETING = timedelta(hours=4)  # a longer entry is a shift or a conference, with breaks of its own
NO_REAL_BREAK = timedelta(minutes=15)
TOO_MANY_IN_A_ROW = 4
LUNCHTIME, LUNCH_TAKES = (time(11, 30), time(14)), timedelta(minutes=30)
EARLY, NIGHTS_REST = time(9), timedelta(hours=12)


class Flaw(StrEnum):
    EARLY_START = "early_start"
    OVERLAP = "overlap"
    NO_TIME_TO_TRAVEL = "no_time_to_travel"
    NO_GAP = "no_gap"
    IN_A_ROW = "in_a_row"
    NO_LUNCH = "no_lunch"


@dataclass(frozen=True, slots=True)
class Finding:
    flaw: Flaw
    span: Span
    meetings: int = 0  # in a row


def time_to_check(day: date, zone: ZoneInfo) -> Span:
    """With the day before, on which the owner may get home late."""
    return hull([Span.day(day - timedelta(days=1), zone), Span.day(day, zone)])


def check_day(appointments: Iterable[Appointment], day: date, zone: ZoneInfo) -> list[Finding]:
    """The first of each flaw, in the day's order."""
    # A meeting that is on two calendars is one meeting.
    by_travel = sorted(appointments, key=lambda one: (one.span, one.travel))
    timed = list({one.span: one for one in by_travel if not one.all_day and one.span.length}.values())
    whole = Span.day(day, zone)
    starting = [one for one in timed if whole.start <= one.span.start < whole.end]
    meetings = [one for one in starting if one.span.length <= LONGEST_MEETING]
    rows = list(_long_rows(meetings))
    found = [
        *_early_start(starting, [one for one in timed if one.span.start < whole.start], day, zone),
        *rows,
        *(
            squeeze
            for squeeze in _squeezes(meetings)
            if squeeze.flaw is not Flaw.NO_GAP or not any(row.span.covers(squeeze.span) for row in rows)
        ),
        *_no_lunch(meetings, day, zone),
    ]
    first: dict[Flaw, Finding] = {}
    for finding in sorted(found, key=lambda finding: finding.span):
        first.setdefault(finding.flaw, finding)
    return list(first.values())


def _early_start(
    starting: Sequence[Appointment], earlier: Sequence[Appointment], day: date, zone: ZoneInfo
) -> Iterator[Finding]:
    home = max((_away(one).end for one in earlier if one.travel), default=None)
    first = min(map(_away, starting), default=None)
    if home and first and first.start < min(datetime.combine(day, EARLY, zone), home + NIGHTS_REST):
        yield Finding(Flaw.EARLY_START, first)


def _squeezes(meetings: Sequence[Appointment]) -> Iterator[Finding]:
    for one, later in combinations(meetings, 2):
        gap = later.span.start - one.span.end
        if gap < timedelta():
            yield Finding(Flaw.OVERLAP, later.span)
        elif gap < max(one.travel, later.travel):
            yield Finding(Flaw.NO_TIME_TO_TRAVEL, later.span)
        elif not gap:
            yield Finding(Flaw.NO_GAP, later.span)


def _long_rows(meetings: Sequence[Appointment]) -> Iterator[Finding]:
    rows: list[list[Span]] = []
    for one in meetings:
        if rows and one.span.start - hull(rows[-1]).end <= NO_REAL_BREAK:
            rows[-1].append(one.span)
        else:
            rows.append([one.span])
    return (Finding(Flaw.IN_A_ROW, hull(row), len(row)) for row in rows if len(row) >= TOO_MANY_IN_A_ROW)


def _no_lunch(meetings: Sequence[Appointment], day: date, zone: ZoneInfo) -> Iterator[Finding]:
    lunchtime = Span(*(datetime.combine(day, clock, zone) for clock in LUNCHTIME))
    if all(gap.length < LUNCH_TAKES for gap in subtract([lunchtime], map(_away, meetings))):
        yield Finding(Flaw.NO_LUNCH, lunchtime)


def _away(appointment: Appointment) -> Span:
    return appointment.span.padded(appointment.travel)
