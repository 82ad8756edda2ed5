"""The title that the owner gives a meeting, if it is plainly named."""

import re

from freebusy_itip._core.reading.words.sentences import read_sentences

_QUOTED = re.compile(r"""\s*:?\s*["'“„«\u2018]\s*([^"“”«»\n]{1,120}?)\s*(?:["“”»]|['\u2019](?!\w))""")
_AFTER_COLON = re.compile(r"\s*:[ \t]*([^\n]{1,120}?)\.?[ \t]*$", re.MULTILINE)


def split_title(text: str) -> tuple[str | None, str]:
    """A title in quotation marks or after a colon, and the text without it: a day in a title is no wish."""
    for sentence in read_sentences(text)[0]:
        for mark in (marks["title"] for marks in sentence.marks if "title" in marks):
            last = sentence.tokens[mark.end - 1]
            end = last.start + len(last.raw)
            if match := _QUOTED.match(text, end) or _AFTER_COLON.match(text, end):
                return match[1], text[:end] + text[match.end() :]
    return None, text
