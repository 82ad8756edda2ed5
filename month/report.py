"""The month's figures, against the goals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from statistics import median

from month.cast import AGENT
from month.days import day_of
from month.judge import Finding
from month.record import Case
from month.scenario import Sequel
from month.world import Month

LEAST_ALONE, MOST_MAILS = 0.9, 2


def mails_to_guest(case: Case) -> int:
    """Up to the invitation, and with it. A helper's count too; in a group, the most that one got."""
    assert case.booked_at
    ours = [one.mail for one in case.mails if one.mail.sender == AGENT.address and one.at <= case.booked_at]
    sides = [{one.address for one in role.people} for role in case.meeting.roles]
    return max(sum(not side.isdisjoint(mail.to) for mail in ours) for side in sides)


def outcome(case: Case) -> str:
    if case.is_booked_alone:
        return "booked alone"
    if case.booked_at and not case.had_word(case.booked_at):
        return "booked for a time that the guest did not mean"
    asked = [one.kind for one in case.questions if not case.booked_at or one.at <= case.booked_at]
    questions = f"the owner was asked: {', '.join(asked)}" if asked else "the owner was not asked"
    return f"{'booked with her help' if case.booked_at else 'not booked'}; {questions}"


class Report:
    def __init__(self, month: Month, findings: Sequence[Finding]) -> None:
        self._month, self._cases, self._findings = month, month.cases, findings
        self._allowed = [case for case in month.cases if not case.excluded]
        self._mails = sorted(mails_to_guest(case) for case in month.cases if case.booked_at)

    def goals(self) -> dict[str, bool]:
        alone, middle = sum(case.is_booked_alone for case in self._allowed), median(self._mails or [0])
        return {
            f"Booked alone, of those that the rules allow: {_share(alone, len(self._allowed))}"
            f" (at least {LEAST_ALONE:.0%})": alone >= LEAST_ALONE * len(self._allowed),
            f"Mails to the guest per booking: median {middle:g} (at most {MOST_MAILS})": middle <= MOST_MAILS,
            f"Wrong outcomes: {len(self._findings)} (none)": not self._findings,
        }

    def lines(self) -> Iterator[str]:
        yield from (f"{'ok    ' if is_met else 'MISSED'} {goal}" for goal, is_met in self.goals().items())
        yield from self._bookings()
        yield from self._questions()
        wrong = (f"{one.number}: {one.wrong}: {one.detail}" for one in self._findings)
        yield from _section("Wrong outcomes", wrong)
        missed = (case for case in self._allowed if not case.is_booked_alone)
        yield from _section(
            "Allowed, but not booked alone", _numbered((outcome(case), case) for case in missed)
        )
        excluded = ((case.excluded, case) for case in self._cases if case.excluded)
        yield from _section("Not allowed to be booked alone", _numbered(excluded))
        complaints = Counter(self._month.complaints).items()
        yield from _section("The daemon's warnings", (f"{count} x {words}" for words, count in complaints))

    def _bookings(self) -> Iterator[str]:
        cases, spread = self._cases, Counter(self._mails)
        moves = [
            case
            for case in cases
            if case.change_asked and case.meeting.sequel in {Sequel.COUNTERS, Sequel.MOVES}
        ]
        moved = sum(len(case.landings) > 1 for case in moves)
        yield f"\nBooked alone, of all: {_share(sum(case.is_booked_alone for case in cases), len(cases))}"
        yield f"Booked at all: {_share(len(self._mails), len(cases))}"
        yield f"Moved, of those that a guest wanted moved: {_share(moved, len(moves))}"
        yield "Bookings by mails to the guest: " + ", ".join(
            f"{spread[mails]} with {mails}" for mails in spread
        )

    def _questions(self) -> Iterator[str]:
        """Per week in which meetings were asked for, though the last questions come after those weeks."""
        first, last = (day_of(self._cases[end].meeting.asked) for end in (0, -1))
        weeks = (last - first + timedelta(1)) / timedelta(weeks=1)
        asked = [(question.kind, case) for case in self._cases for question in case.questions]
        heading = f"Questions to the owner: {len(asked)}, or {len(asked) / weeks:.1f} a week"
        yield from _section(heading, _numbered(asked, weeks))


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole}" + (f", {part / whole:.0%}" if whole else "")


def _section(heading: str, lines: Iterable[str]) -> Iterator[str]:
    if indented := [f"  {line}" for line in lines]:
        yield f"\n{heading}"
        yield from indented


def _numbered(labelled: Iterable[tuple[str, Case]], weeks: float | None = None) -> Iterator[str]:
    numbers = defaultdict(list)
    for label, case in labelled:
        numbers[label].append(str(case.meeting.number))
    for label, which in sorted(numbers.items(), key=lambda item: -len(item[1])):
        rate = f", {len(which) / weeks:.1f} a week" if weeks else ""
        yield f"{label} ({len(which)}{rate}): {' '.join(which)}"
