"""Nothing that Dana's events say gets past the calendar adapter."""

from base64 import b64encode

import pytest

from tests.demo.markers import CONTROL_GUEST, CONTROL_WORDS, MARKERS, found_in

pytestmark = pytest.mark.slow


def test_every_event_of_danas_has_every_marker(demo):
    assert {type(event.start).__name__ for event in demo.planted} == {"date", "datetime"}
    for event in demo.planted:
        assert found_in(event.to_ical().decode(), MARKERS.values()) == set(MARKERS.values())


def test_no_marker_is_in_any_mail_log_output_or_stored_byte(demo):
    leaks = [
        (name, where, word)
        for name, played in [*demo.scenes.items(), ("control", demo.control)]
        for where, text in played.traces.items()
        for word in found_in(text, MARKERS.values())
    ]
    assert leaks == []


def test_no_marker_is_logged_when_the_levels_are_lowered_after_connecting(demo):
    assert found_in(demo.late_log, MARKERS.values()) == set()


def test_a_marker_that_may_travel_is_found_in_each_of_those_places(demo):
    assert [where for where, text in demo.control.traces.items() if not found_in(text, [CONTROL_GUEST])] == []


def test_a_marker_that_is_stored_only_as_base64_is_found(demo):
    state = demo.control.traces["state"]
    journal = state[state.rindex("BEGIN:VJOURNAL") :].partition("END:VJOURNAL")[0]
    assert CONTROL_WORDS not in journal
    assert found_in(journal, [CONTROL_WORDS])


@pytest.mark.parametrize("before", ["", "a", "ab"])
def test_the_search_sees_through_folding_and_base64(before):
    word = MARKERS["title"]
    encoded = b64encode(f"{before}{word}".encode()).decode()
    assert found_in(f"SUMMARY:{before}{word[:3]}\r\n {word[3:].upper()}", [word])
    assert found_in(f"ATTACH;ENCODING=BASE64:{encoded[:5]}\r\n {encoded[5:]}\r\n", [word])
