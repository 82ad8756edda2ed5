"""Rows answered one by one."""

import pytest

from freebusy_itip._core.reading.words import read_words
from tests.words.scenes import SCENES


def votes(text, scene="offered"):
    reading = read_words(text, SCENES[scene])
    letters = (reading.picks, reading.maybes, reading.refusals)
    return (reading.doubt or reading.intent, *map("".join, letters))


@pytest.mark.parametrize(
    "text",
    [
        "A works, B maybe, not C",
        "A yes, B maybe, C no",
        "C no, B maybe, A yes",
        "A: yes\nB: maybe\nC: no",
        "A - yes\nB - maybe\nC - no",
        "Tuesday works, maybe Wednesday, not Friday",
        "A ja, B vielleicht, C nein",
        "A: ja\nB: vielleicht\nC: nein",
        "A oui, B peut-être, C non",
        "C non, B peut-être, A oui",
        "A : oui\nB : peut-être\nC : non",
        "A sí, B quizás, C no",
        "B quizás, C no, A sí",
        "A: sí\nB: quizás\nC: no",
    ],
)
def test_each_row_gets_its_own_answer(text):
    assert votes(text) == ("pick", "A", "B", "C")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("maybe B", ("tentative", "", "B", "")),
        ("B if my flight lands", ("tentative", "", "B", "")),
        ("A works, B if my flight lands", ("pick", "A", "B", "")),
        ("A or B if my flight lands", ("tentative", "", "AB", "")),
        ("Maybe A or B works", ("tentative", "", "AB", "")),
        ("maybe B, not A or C", ("tentative", "", "B", "AC")),
        ("A no, B maybe, C no", ("tentative", "", "B", "AC")),
        ("A non, B oui, C peut-être", ("pick", "B", "C", "A")),
        ("A no, B sí, C quizás", ("pick", "B", "C", "A")),
        ("A quizás, B no, C sí", ("pick", "C", "A", "B")),
        ("anything but B", ("pick", "AC", "", "B")),
        ("I can't do B any more", ("which_row", "", "", "B")),
        ("A no, B no, C no", ("none_fit", "", "", "ABC")),
        ("Not A. B is my book club.", ("which_row", "", "", "")),
    ],
)
def test_a_letter_is_set_only_where_it_is_sure(text, expected):
    assert votes(text) == expected


@pytest.mark.parametrize("text", ["maybe", "still not sure", "vielleicht", "peut-être", "quizás"])
def test_a_bare_maybe_is_about_the_only_row(text):
    assert votes(text, "one row") == ("tentative", "", "A", "")


@pytest.mark.parametrize("text", ["no", "No, sorry.", "nein", "non"])
def test_a_bare_no_turns_down_the_only_row(text):
    assert votes(text, "one row")[0] == "none_fit"
