"""The labels are model-written."""

from datetime import timedelta

import pytest

from freebusy_itip._core.model.spans import Span
from freebusy_itip._core.reading.plan_words import read_plan_words
from freebusy_itip._core.reading.words import Context, ShownRow
from freebusy_itip._core.writing.phrasebook import load_phrases
from tests.plans.dinner import FRIDAY
from tests.support.people import PACIFIC, jan

ASKED = Context(False, jan(11), PACIFIC.key, offered=(ShownRow("A", Span.of(FRIDAY, timedelta(hours=2))),))


@pytest.mark.parametrize(
    ("words", "answer", "brings"),
    [
        ("yes", "yes", ()),
        (
            "Hi Dana,\n\nI'm in! I\u2019ll bring some wine and a salad.\n\nCheers,\nLukas",
            "yes",
            ("wine", "salad"),
        ),
        ("Hi Dana,\nI will bring bread\nLukas", "yes", ("bread",)),
        ("Count me in, I'll bring dessert", "yes", ("dessert",)),
        ("Yes and I can bring chairs", "yes", ("chairs",)),
        ("no", "no", ()),
        ("Sorry, can't make it", "no", ()),
        ("maybe", "maybe", ()),
        ("Maybe. I can bring ice.", "maybe", ("ice",)),
        ("Not sure yet, I'll let you know", "maybe", ()),
        ("Ja. Ich bringe Brot mit.", "yes", ("Brot",)),
        ("vielleicht", "maybe", ()),
        ("nein", "no", ()),
        ("Oui ! J'apporte du pain.", "yes", ("pain",)),
        ("peut-être", "maybe", ()),
        ("non", "no", ()),
        ("Sí. Llevo pan.", "yes", ("pan",)),
        ("quizás", "maybe", ()),
        ("Thanks!", None, ()),
    ],
)
def test_plain_answers_are_read(words, answer, brings):
    said = read_plan_words(words, ASKED)
    assert (said.answer, said.brings, said.for_the_owner) == (answer, brings, False)


@pytest.mark.parametrize(
    "words",
    [
        "Can we do Saturday?",
        "I can't bring wine",
        "Should I bring wine?",
        "I'll bring wine if I can come",
        "I'll bring it up with Anna",
        "Maybe next time",
        "Llevo dos semanas enfermo",
        "Llevo semanas sin verte",
        "Yes, but only from 9pm",
    ],
)
def test_doubtful_words_are_no_yes_and_bring_nothing(words):
    said = read_plan_words(words, ASKED)
    assert said.answer != "yes"
    assert not said.brings
    assert said.for_the_owner or said.answer


@pytest.mark.parametrize("language", ["de", "fr", "es"])
def test_every_language_has_every_phrase(language):
    assert load_phrases(f"plan_{language}")["mail"].keys() == load_phrases("plan_en")["mail"].keys()
