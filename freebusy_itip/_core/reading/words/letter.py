"""The body of a letter: what is left without the signature block under it."""

import re

from freebusy_itip._core.reading.words.lexicon import lexicons
from freebusy_itip._core.reading.words.sentences import Sentence, language_of
from freebusy_itip._core.reading.words.tokens import Kind, Token, tokenize

_SHORT_LINE = 60
_MEANINGFUL = {
    "weekday",
    "today",
    "yes",
    "no",
    "not",
    "zone",
    "cancel",
    "move",
    "part",
    "good",
    "hedge",
    "row",
}
_CONTACT = re.compile(r" [|·•] |^\W*(?:tel|phone|mobile?|fax|[tmof])\b\.?:? *[+(\d]", re.IGNORECASE)


def without_signature(text: str) -> str:
    """Addresses and office hours state nothing; a postscript under them does."""
    lines = [line.strip() for line in text.split("\n")]
    kept: list[str] = []
    begun = signed = False
    for line, following in zip(lines, _following(lines), strict=True):
        words = _Line(line)
        if words.opens_with("postscript") or (signed and words.opens_with("correction")):
            signed = False
        elif words.opens_with("footer") or (begun and not signed and _signs(words, _Line(following))):
            signed = True
        if not signed:
            kept.append(line)
            begun = begun or bool(words.tokens and not words.is_greeting(first=not any(kept[:-1])))
    return "\n".join(kept)


def _following(lines: list[str]) -> list[str]:
    """For each line, the next one that is not blank."""
    found = [""]
    for line in reversed(lines[1:]):
        found.append(line or found[-1])
    return found[::-1]


def _signs(line: "_Line", following: "_Line") -> bool:
    if line.is_sign_off():
        return (
            not following.tokens
            or following.is_name()
            or len(following.tokens) == 1
            and following.is_initial()
        )
    return line.is_name() or bool(_CONTACT.search(line.text) and not line.is_statement())


class _Line:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[Token] = [t for t in tokenize(text[:_SHORT_LINE]) if t.kind is not Kind.MARK]
        known = lexicons()
        language = language_of(self.tokens)
        candidates = [known[language]] if language else known.values()
        self._readings = [Sentence.of(self.tokens, lexicon) for lexicon in candidates] if self.tokens else []

    def opens_with(self, tag: str) -> bool:
        return any(tag in reading.marks[0] for reading in self._readings)

    def is_statement(self) -> bool:
        return any("yes" in reading.tags for reading in self._readings)

    def is_initial(self) -> bool:
        return len(self.tokens[0].text) == 1 and self.tokens[0].text not in "abc"

    def is_greeting(self, first: bool) -> bool:
        return len(self.text) < _SHORT_LINE and (self._is_only("greeting") or (first and self.is_name()))

    def is_sign_off(self) -> bool:
        return len(self.text) < _SHORT_LINE and self._is_only("sign_off")

    def is_name(self) -> bool:
        """A few capitalised words that say nothing, such as "A. Szelenyi"."""
        words = [token for token in self.tokens if len(token.text) > 1]
        return (
            0 < len(words) <= 4
            and self.text[-1] not in "?!.:"
            and all(t.kind is Kind.WORD and (t.raw[0].isupper() or t.text in _PARTICLES) for t in words)
            and any(all(t.text not in known.vocabulary for known in lexicons().values()) for t in words)
            and not any(reading.tags & (_MEANINGFUL | {"zone_word"}) for reading in self._readings[:1])
        )

    def _is_only(self, tag: str) -> bool:
        """Whether the line is such words, and at most a name."""
        for reading in self._readings:
            if mark := reading.marks[0].get(tag):
                rest = zip(reading.tokens[mark.end :], reading.marks[mark.end :], strict=True)
                if all(
                    t.kind is Kind.WORD and len(t.text) > 1 and not m.keys() & _MEANINGFUL for t, m in rest
                ):
                    return len(reading.tokens) - mark.end <= 3
        return False


_PARTICLES = {"van", "von", "de", "der", "del", "la", "da", "di", "bin"}
