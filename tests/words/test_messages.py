"""The messages in messages/*.txt are model-written and model-labelled, with the grammar in view.

Where the reader asks and asking is safe, "unclear" is accepted as the label.
A line is "text => reading", under the [scene] in which it arrives. A "|" in the text is a line break.
"""

from pathlib import Path

import pytest

from freebusy_itip._core.reading.words import read_words
from freebusy_itip._core.reading.words.letter import without_signature
from freebusy_itip._core.reading.words.message import take_apart
from freebusy_itip._core.reading.words.sentences import read_sentences
from freebusy_itip._core.reading.words.tokens import plain
from tests.words.scenes import SCENES, summary


def labelled():
    for path in sorted((Path(__file__).parent / "messages").glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if line.startswith("["):
                scene = line.strip("[]")
            elif line:
                text, label = line.split(" => ")
                yield pytest.param(scene, text.replace("|", "\n"), label, id=f"{path.stem}:{number}")


def explained(text, context):
    """Each clause with its stance, its unknown words in brackets, its phrases and its cues."""
    lines = []
    for clause in take_apart(read_sentences(without_signature(plain(text)))[0], context).clauses:
        tokens = list(enumerate(clause.sentence.tokens))[clause.start : clause.end]
        words = " ".join(f"[{t.text}]" if at in clause.strange_at else t.text.strip() for at, t in tokens)
        kinds = [type(phrase.meaning).__name__ for phrase in clause.phrases]
        lines.append(f"{clause.stance.name}: {words} {kinds} {' '.join(clause.cues)}")
    return "\n".join(lines)


@pytest.mark.parametrize(("scene", "text", "label"), list(labelled()))
def test_a_message_is_read_as_labelled(scene, text, label):
    assert summary(read_words(text, SCENES[scene])) == label, explained(text, SCENES[scene])
