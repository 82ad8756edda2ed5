"""Mail is late, early and repeated. The same iTIP messages end in the same state however they come."""

from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import icalendar
import pytest
import recurring_ical_events
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.mail import answers_in
from tests.support.office import Office
from tests.support.people import DANA, LUKAS, PRIYA, ROSA, jan
from tests.vectors.conversation import MEETING, WEEKLY, Stage
from tests.vectors.formats import Step

pytestmark = pytest.mark.slow

KIM = "kim@harbour.example"  # never answers, so a guest always remains
OCCURRENCES = [MEETING, "27 Jan 10:00", "3 Feb 10:00"]
quick = settings(max_examples=6)


def message(sender, method, minute, **more):
    """It has its own DTSTAMP, so each delivery is the same message in a fresh mail."""
    return Step(**{"from": sender}, method=method, stamp=f"11 Jan 10:{minute:02}", **more)


@st.composite
def jumbled(draw, messages):
    """The messages in order, and again shuffled with repeats."""
    sent = draw(messages)
    repeats = draw(st.lists(st.sampled_from(sent), min_size=1, max_size=2))
    return sent, draw(st.permutations(sent[::-1] + repeats))


@st.composite
def replies(draw):
    answers = st.tuples(
        st.sampled_from([LUKAS, ROSA, PRIYA]),
        st.sampled_from(["DECLINED", "ACCEPTED", "TENTATIVE"]),
        st.integers(0, 2),  # few, so that some share a DTSTAMP
    )
    drawn = draw(st.lists(answers, min_size=4, max_size=6, unique=True))
    return [message(who, "REPLY", minute, partstat=said) for who, said, minute in drawn]


@st.composite
def delegations(draw):
    """Lukas sends Rosa, thinks again, and sends her after all."""
    sends = f'ATTENDEE;PARTSTAT=DELEGATED;DELEGATED-TO="mailto:{ROSA}":mailto:{LUKAS}'
    said = draw(st.sampled_from(["DECLINED", "ACCEPTED", "TENTATIVE"]))
    comes = f'ATTENDEE;PARTSTAT={said};DELEGATED-FROM="mailto:{LUKAS}":mailto:{ROSA}'
    return [
        message(LUKAS, "REPLY", 0, lines=[sends]),
        message(ROSA, "REPLY", 1, lines=[comes]),
        message(LUKAS, "REPLY", 2, partstat=draw(st.sampled_from(["ACCEPTED", "DECLINED"]))),
        message(LUKAS, "REPLY", 3, lines=[sends]),
    ]


@st.composite
def revisions(draw, of_a_series=False):
    """An organizer's changes, some of which leave SEQUENCE as it is."""
    sent, sequence = [], 0
    for minute in range(draw(st.integers(3, 4))):
        sequence += draw(st.sampled_from([1, 0]))
        occurrence = draw(st.sampled_from([*OCCURRENCES, None])) if of_a_series else None
        day = (occurrence or MEETING).rpartition(" ")[0]
        whole_series = of_a_series and not occurrence
        time = MEETING if whole_series else f"{day} {draw(st.integers(11, 15))}:00"
        method = draw(st.sampled_from(["REQUEST", "CANCEL"]))
        lines = [
            f"SUMMARY:Draft {minute}",
            *[WEEKLY] * whole_series,
            *["STATUS:CANCELLED"] * (method == "CANCEL"),
        ]
        about = {"sequence": sequence, "occurrence": occurrence, "time": time, "lines": lines}
        sent.append(message(LUKAS, method, minute, **about))
    return sent


def end_state(start, messages, guests=(LUKAS,)):
    """The meeting as exported, and the calendar as its app shows it. The owner approves what is left."""
    with TemporaryDirectory() as folder:
        office = Office(Path(folder))
        try:
            stage = Stage(office, 3, start, guests)
            for step in messages:
                stage.act(step)
            if office.waiting():
                office.approve()
            assert not [note for note in office.sent_to(DANA) if "could not" in note.text]
            return exported(office), shown(office), office.waiting()
        finally:
            office.close()


def exported(office):
    """UIDs come from each office's own secret, so ours differ."""
    events = icalendar.Calendar.from_ical(office.desk.views.export()).events
    names = ("RECURRENCE-ID", "DTSTART", "DTEND", "RRULE", "SEQUENCE", "DTSTAMP", "STATUS", "SUMMARY")
    return [
        ([event[name].to_ical() for name in names if name in event], answers_in(event)) for event in events
    ]


def shown(office):
    calendar = icalendar.Calendar.new(subcomponents=office.ours())
    events = recurring_ical_events.of(calendar).between(jan(1), jan(1) + timedelta(days=90))
    return sorted((e.start, e.end, e["STATUS"], e["SUMMARY"], e["DESCRIPTION"]) for e in events)


def assert_converges(start, orders, guests=(LUKAS,)):
    in_order, any_order = (end_state(start, messages, guests) for messages in orders)
    assert any_order == in_order


@quick
@given(jumbled(replies()))
def test_replies_end_in_the_same_state_in_any_order(orders):
    assert_converges("booking", orders, [LUKAS, ROSA, PRIYA, KIM])


@quick
@given(jumbled(delegations()))
def test_delegations_end_in_the_same_state_in_any_order(orders):
    assert_converges("booking", orders, [LUKAS, KIM])


@quick
@given(jumbled(revisions()))
def test_an_organizers_updates_and_cancellations_end_in_the_same_state_in_any_order(orders):
    assert_converges("their-meeting", orders)


@quick
@given(jumbled(revisions(of_a_series=True)))
def test_changes_to_a_series_and_its_occurrences_end_in_the_same_state_in_any_order(orders):
    assert_converges("their-series", orders)


@quick
@given(jumbled(revisions()))
def test_the_same_time_is_booked_even_when_the_first_invitation_is_overtaken(orders):
    """Holds are left out: they go with an accepted invitation, and outlive one that came too late."""
    in_order, any_order = (
        [event for event in end_state("offer", messages)[1] if "CONFIRMED" in event] for messages in orders
    )
    assert any_order == in_order
