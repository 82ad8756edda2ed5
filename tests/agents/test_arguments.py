"""Arguments as models really send them."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from freebusy_itip._frontends.agents.table import TOOLS, call
from tests.agents.model import at, trust, use
from tests.support.people import LUKAS, PRIYA, jan


@pytest.mark.parametrize(
    "guests",
    [
        [LUKAS, PRIYA],
        f"Lukas <{LUKAS.upper()}>, {PRIYA}",
        json.dumps([LUKAS, PRIYA, LUKAS]),
        [{"name": "Lukas", "address": LUKAS}, {"email": PRIYA}],
    ],
)
def test_guests_come_in_many_shapes(office, guests):
    trust(office, LUKAS, PRIYA)
    use(office, "schedule_book", guests=guests, start=at(13, "10:00"), minutes=30.0, title=2027, thread="")
    assert {to for mail in office.sent if mail.method for to in mail.to} == {LUKAS, PRIYA}


def test_the_arguments_may_come_as_one_string(office):
    call(office.desk, "focus_add", json.dumps({"start": at(13, "10:00"), "minutes": None}))
    assert office.booked() == [jan(13, "10:00")]


@pytest.mark.parametrize(
    ("wrong", "cure"),
    [
        ({"start": "2027-07-13T10:00"}, "America/Los_Angeles, that time is 2027-07-13T10:00:00-07:00"),
        ({"start": "2027-01-13"}, "a date, a time and an offset"),
        ({"start": "tomorrow at 10"}, "a date, a time and an offset"),
        ({"start": 1799863200}, "a date, a time and an offset"),
        ({"start": "9999-12-31T23:59-08:00"}, "a date, a time and an offset"),
        ({"start": None}, "start is required"),
        ({"guests": "Lukas"}, "Never guess an address"),
        ({"guests": [LUKAS, "priya@"]}, "Never guess an address"),
        ({"guests": f"{LUKAS}, Priya"}, "Never guess an address"),
        ({"guests": f"Priya and {LUKAS}"}, "Never guess an address"),
        ({"guests": []}, "either guests"),
        ({"minutes": "half an hour"}, "minutes: Input should be a valid integer"),
        ({"minutes": 0}, "greater than or equal to 5"),
        ({"duration": 60}, "no argument 'duration'. This tool takes guests, thread, title, place, minutes"),
        ({"title": "x" * 201}, "at most 200"),
    ],
)
def test_a_bad_argument_is_refused_with_the_cure(office, wrong, cure):
    result = use(office, "schedule_book", **{"guests": LUKAS, "start": at(13, "10:00"), **wrong})
    assert (result["error"], result["retry"]) == ("bad_arguments", False)
    assert cure in result["message"]
    assert (office.sent, office.ours()) == ([], [])


def test_an_unknown_tool_is_answered_with_the_known_ones(office):
    assert "schedule_book" in use(office, "book_meeting")["message"]


def test_schemas_are_plain_and_describe_every_argument():
    for tool in TOOLS.values():
        assert not any(word in json.dumps(tool.schema) for word in ("$ref", "anyOf", "null")), tool.name
        assert all(part["type"] and part["description"] for part in tool.schema["properties"].values())


ODD = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["email", "name"]), inner),
    max_leaves=3,
) | st.sampled_from([LUKAS, [LUKAS], at(13, "10:00"), "2027-01-13", "UTC", "\ud800", " ", 30, "yes"])


@pytest.mark.slow
@settings(max_examples=200, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_no_arguments_cause_a_fault(fake_office, data):
    tool = data.draw(st.sampled_from(list(TOOLS.values())))
    arguments = data.draw(st.fixed_dictionaries({}, optional=dict.fromkeys(tool.schema["properties"], ODD)))
    result = call(fake_office.desk, tool.name, arguments)
    assert json.dumps(result, ensure_ascii=False).encode()
    assert result.get("error") != "internal"
