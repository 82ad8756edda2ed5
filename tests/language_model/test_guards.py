from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from freebusy_itip._core.model.spans import Span
from freebusy_itip._core.reading.model_guard import Unbacked, backed_reading
from freebusy_itip._core.reading.words import Context, ShownRow, read_words
from tests.language_model.scripted import claims
from tests.support.people import PACIFIC, jan

STARTS = {"A": jan(12, "9:00"), "B": jan(14, "16:00"), "C": jan(15, "12:00")}
ROWS = tuple(ShownRow(letter, Span.of(start, timedelta(minutes=30))) for letter, start in STARTS.items())
CONTEXT = Context(False, jan(11, "9:00"), PACIFIC.key, offered=ROWS)
A, B = ("pick", "A", "A"), ("pick", "B", "B")
TWO = ("time", "Wednesday at 2pm", "2027-01-13T14:00")


@pytest.mark.parametrize(
    ("text", "answer", "plainly"),
    [
        ("B floats my boat.", [B], "B"),
        ("A is the bee's knees.", [A], "A"),
        ("B floats\nmy boat.", [("pick", "B floats my boat.", "B")], "B"),
        ("Stick a pin in the second one.", [("pick", "the second one", "B")], "B"),
        ("A is a train wreck. B is the bee's knees.", [B], "B"),
        ("B ist der Knaller.", [B], "B"),
        ("La B me botte.", [B], "B"),
        ("La B me mola.", [B], "B"),
        ("Wednesday at 2pm CET is the bee's knees.", [TWO], "Wednesday at 2pm CET"),
        (
            "Wednesday 2-4pm is the bee's knees.",
            [("time", "Wednesday 2-4pm", "2027-01-13T14:00/16:00")],
            "Wednesday 2-4pm",
        ),
        ("Wednesday is the bee's knees.", [("day", "Wednesday", "2027-01-13")], "Wednesday"),
        (
            "B floats my boat. We need 45 minutes.",
            [B, ("minutes", "45 minutes", "45")],
            "B. We need 45 minutes.",
        ),
    ],
)
def test_a_true_answer_reads_like_plain_words(text, answer, plainly):
    got, plain = backed_reading(claims(*answer), text, CONTEXT), read_words(plainly, CONTEXT)
    for field in ("intent", "picks", "times", "days", "minutes", "zone"):
        assert getattr(got, field) == getattr(plain, field)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("B floats my boat.", []),
        ("B floats my boat.", [("pick", " ", "B")]),
        ("B floats my boat.", [B] * 9),
        ("B floats my boat.", [B, ("minutes", "my boat", "45")]),
        ("Bananas float my boat.", [B]),
        ("A pity, really.", [A]),
        ("A train wreck, the lot.", [A]),
        ("B is not the bee's knees.", [B]),
        ("I would never stick a pin in B.", [B]),
        ("B ist kein Knaller.", [B]),
        ("La B ne me botte pas.", [B]),
        ("La B no me mola.", [B]),
        ("B might float my boat.", [B]),
        ("B floats my boat, unless it rains.", [B]),
        ("Is B the bee's knees?", [B]),
        ("B floats my boat. Oh wait, no.", [B]),
        ("B, scratch that.", [("pick", "B, scratch", "B")]),
        ("B floats my boat. B sinks it.", [B]),
        ("Please cancel. B floats my boat.", [B]),
        ("I'm away Wednesday at 2pm.", [TWO]),
        ("We met on Wednesday at 2pm.", [TWO]),
        ("Wednesday at 2pm is not the bee's knees.", [TWO]),
        ("Wednesday at 2pm next week is the bee's knees.", [TWO]),
        ("Next week Wednesday at 2pm is the bee's knees.", [TWO]),
        ("Wednesday at 2:30 is the bee's knees.", [("time", "Wednesday at 2", "2027-01-13T14:00")]),
        ("2pm on Wednesday, 20 January is the bee's knees.", [("time", "2pm on Wednesday", TWO[2])]),
        ("Wednesday is the bee's knees.", [("day", "Wednesday", "2027-01-20")]),
        ("Wednesday at 2pm CET is the bee's knees.", [TWO, ("zone", "CET", "Europe/London")]),
        ("Wednesday at 2pm CET is the bee's knees.", [TWO, ("zone", "CET", "../Europe")]),
        ("Wednesday at 2pm IST is the bee's knees.", [TWO, ("zone", "IST", "Asia/Kolkata")]),
        ("B floats my boat. We need 45 minutes.", [B, ("minutes", "45 minutes", "90")]),
    ],
)
def test_an_answer_that_the_words_do_not_bear_out_is_set_aside(text, answer):
    with pytest.raises(Unbacked):
        backed_reading(claims(*answer), text, CONTEXT)


@given(
    text=st.sampled_from(
        ["B floats my boat, A does not.", "Not A! B's neighbour Carl says: stick a pin in B"]
    ),
    start=st.integers(0, 50),
    length=st.integers(0, 50),
    kind=st.sampled_from(["pick", "pick", "time", "day", "minutes", "zone"]),
    value=st.sampled_from("ABC") | st.text(),
)
def test_no_cut_of_the_text_yields_a_refused_or_unnamed_row(text, start, length, kind, value):
    try:
        picks = backed_reading(claims((kind, text[start : start + length], value)), text, CONTEXT).picks
    except Unbacked:
        picks = ()
    assert picks in {(), ("B",)}
