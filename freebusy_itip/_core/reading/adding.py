"""Whether an answer adds to an earlier one, as "C works too" does, or takes its place."""

import re

_SENTENCE_END = re.compile(r"[.!?;…]")
_LETTER = re.compile(r"\b[ABC]\b")
_ADDS = re.compile(
    r"\btoo\s*(?:,|$|for me\b)|\b(?:can|could|is|are|would) also\b|\balso (?:works?|suits?|fine|ok|good)\b"
    r"|\b(?:as well|auch|ebenfalls|aussi|également|también)\b",
    re.IGNORECASE,
)
_CORRECTS = re.compile(
    r"\b(?:only|instead|meant|rather|change|nur|statt\w*|meinte|seulement|plutôt|s[oó]lo|mejor|lugar)\b",
    re.IGNORECASE,
)


def adds_rows(words: str) -> bool:
    sentences = _SENTENCE_END.split(words)
    return not _CORRECTS.search(words) and any(_LETTER.search(one) and _ADDS.search(one) for one in sentences)
