"""Which of the people on Cc the owner names as attending."""

import re
from collections.abc import Sequence

from freebusy_itip._core.model.people import Person

_CLAUSE_END = re.compile(r"[.!?;](?:\s|$)|\n\s*\n|\b(?:but|aber|mais|pero)\b", re.IGNORECASE)
_JOINS = re.compile(
    r"\b(?:join(?:s|ing)?|attend(?:s|ing)?|sit(?:s|ting)? in|be (?:there|on the call)|com(?:es?|ing) along"
    r"|invite|include|dabei|teilnehmen|nimmt .{0,20}teil|particip\w+|se joindra|asistir\w*|se unir\w+)\b",
    re.IGNORECASE,
)
# "Priya joined us in May" and "Priya may join" invite nobody, and an invitation cannot be taken back quietly.
_DOUBTS = re.compile(
    r"n['\u2019]t\b|\b(?:not|no|never|cannot|may|might|maybe|if|unless|optional|fyi|team|company|board"
    r"|nicht|vielleicht|falls|pas|peut-être|si|quizás?)\b|\bthe invite\b",
    re.IGNORECASE,
)


def named_as_attending(words: str, people: Sequence[Person]) -> tuple[Person, ...]:
    clauses = [part for part in _CLAUSE_END.split(words) if _JOINS.search(part) and not _DOUBTS.search(part)]
    return tuple(person for person in people if any(_names(clause, person) for clause in clauses))


def _names(clause: str, person: Person) -> bool:
    forms = {person.address, re.split(r"[.@+_]", person.address)[0], *re.findall(r"\w{3,}", person.name)}
    pattern = "|".join(re.escape(form) for form in forms if len(form) > 2)
    return re.search(rf"(?<![\w.@])(?:{pattern})\b(?!['\u2019]s)", clause, re.IGNORECASE) is not None
