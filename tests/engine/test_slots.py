"""Span arithmetic and the choice of slots, as properties."""

from datetime import timedelta
from itertools import combinations
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from freebusy_itip._core.availability.slots import choose_slots, choose_stretches, starts_in
from freebusy_itip._core.model.spans import Span, intersect, merge, subtract
from tests.support.people import PACIFIC, jan

FIVE = timedelta(minutes=5)
START = Span.day(jan(11).date(), PACIFIC).start
spans = st.lists(
    st.builds(
        lambda at, long: Span.of(START + at * FIVE, long * FIVE), st.integers(0, 2000), st.integers(0, 100)
    ),
    max_size=8,
)


def steps_in(some):
    return {span.start + step * FIVE for span in some for step in range(span.length // FIVE)}


@given(spans, spans)
def test_span_arithmetic_is_set_arithmetic(some, others):
    assert steps_in(merge(some)) == steps_in(some)
    assert steps_in(subtract(some, others)) == steps_in(some) - steps_in(others)
    assert steps_in(intersect(some, others)) == steps_in(some) & steps_in(others)


@given(
    spans,
    st.sampled_from([15, 30, 50, 90]),
    st.sampled_from([PACIFIC, ZoneInfo("Asia/Kathmandu")]),
    st.sampled_from([choose_slots, choose_stretches]),
)
def test_chosen_slots_are_free_apart_in_order_and_spread_over_days(free, minutes, zone, choose):
    length = timedelta(minutes=minutes)
    slots = choose(free, length, zone, 3)
    days = {start.astimezone(zone).date() for span in merge(free) for start in starts_in(span, length)}
    assert slots == sorted(slots)
    # What a stretch leaves over past midnight is no row of its own.
    overnight = sum(
        span.start.astimezone(zone).date() != span.end.astimezone(zone).date() for span in merge(free)
    )
    assert min(len(days) - (overnight if choose is choose_stretches else 0), 3) <= len(slots) <= 3
    assert subtract(slots, free) == []
    assert all(slot.length >= length and slot.start.minute % 15 == 0 for slot in slots)
    assert not any(one.overlaps(other) for one, other in combinations(slots, 2))


def test_a_slot_goes_at_the_edge_of_the_shorter_free_stretch():
    free = [Span(jan(12, "7:00"), jan(12, "10:00")), Span(jan(12, "10:30"), jan(12, "11:30"))]
    assert choose_slots(free, timedelta(minutes=30), PACIFIC, 1) == [Span(jan(12, "10:30"), jan(12, "11:00"))]
