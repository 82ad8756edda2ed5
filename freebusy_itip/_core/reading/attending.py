"""Whom the owner names as attending, as optional, or as no longer invited."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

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
_ADDRESS = re.compile(r"(?<![\w.+-])\w[\w.+-]{0,63}@(?:[\w-]{1,63}\.){1,8}\w{2,63}")

# The patterns below see each person's name as a number between two NUL characters.
_ONE = r"\0\d+\0"
_MANY = rf"{_ONE}(?:(?:,? (?:and|und|et|y)(?: a)?|,| &) {_ONE})*"
_GREETING = re.compile(rf"^(?:hi|hello|hey|dear|thanks|hallo|liebe\w?|bonjour|salut|hola),? {_ONE}[,:!] ?")
_PLEASE = r"^(?:@?agent[,:]? )?(?:(?:please|also|and|can you|could you|bitte|por favor|merci de),? )*"
_THANKS = r"(?:,? (?:please|too|as well|instead|thanks|bitte|por favor|s['\u2019]il (?:te|vous) plaît))*$"
_MEETING = r"(?:the|this|our) (?:meeting|call|invite|invitation|guest list)"
_OPTIONAL = r"(?:optional|optionnel\w*|facultati\w+|opcional\w*)\b"
_UNSURE = re.compile(r"\b(?:if|unless|whether|maybe|falls|wenn|ob|si|not sure|don['\u2019]t think)\b")


def _patterns(*forms: str) -> list[re.Pattern[str]]:
    return [re.compile(form) for form in forms]


_IS_OPTIONAL = _patterns(
    rf"({_ONE})(?: is| ist| est| es|['\u2019]s|, you are|, you['\u2019]re) (?:only |just |nur )?{_OPTIONAL}",
    rf"({_MANY}) (?:are|sind|sont|son) (?:only |just |both |nur )?{_OPTIONAL}",
    rf"({_ONE}) ?\({_OPTIONAL}\)",
    rf"(?:^|[,(] ?)({_ONE}) {_OPTIONAL}\)?$",
    rf"\b{_OPTIONAL}(?: guests?| attendees?)? ?: ({_MANY})",
    rf"{_PLEASE}(?:make|mark|add|invite|include) ({_MANY})(?: to {_MEETING})?(?: as)?(?: an)? {_OPTIONAL}",
)
_IS_INVITED = _patterns(
    rf"{_PLEASE}(?:invite|invitez|inviter|invita a|invite a) ({_MANY})"
    rf"(?: to {_MEETING}| aussi| también)?{_THANKS}",
    rf"{_PLEASE}add ({_MANY}) to {_MEETING}{_THANKS}",
    rf"{_PLEASE}(?:lade? )?(?:bitte )?(?:auch )?({_MANY}) (?:auch )?ein(?:laden)?{_THANKS}",
    rf"({_ONE}) (?:is|ist|est|es) (?:required|erforderlich|obligatoire|imprescindible)\b",
)
_IS_LEAVING = _patterns(
    rf"{_PLEASE}(?:remove|uninvite|disinvite) ({_MANY})(?: from {_MEETING})?{_THANKS}",
    rf"{_PLEASE}(?:drop|take) ({_MANY}) (?:from|off|out of) {_MEETING}{_THANKS}",
    rf"^({_MANY}) (?:(?:is|are) no longer (?:needed|invited)|no longer needs? to (?:attend|join|come))$",
    rf"{_PLEASE}(?:lade? )?(?:bitte )?({_MANY}) (?:wieder )?aus(?:laden)?{_THANKS}",
    rf"{_PLEASE}(?:retire[zr]?|désinvite[zr]?) ({_MANY})"
    rf"(?: de la réunion| de l['\u2019]invitation)?{_THANKS}",
    rf"{_PLEASE}(?:quita|quite|desinvita) a ({_MANY})(?: de la reunión| de la invitación)?{_THANKS}",
)


def named_as_attending(words: str, people: Sequence[Person]) -> tuple[Person, ...]:
    clauses = [part for part in _CLAUSE_END.split(words) if _JOINS.search(part) and not _DOUBTS.search(part)]
    return tuple(person for person in people if any(_names(clause, person) for clause in clauses))


def named_as_invited(words: str, people: Sequence[Person]) -> tuple[Person, ...]:
    """Only by a plain order, so these may be people whom the mail does not go to."""
    return _named_by(_IS_INVITED, words, people)


def named_as_optional(words: str, people: Sequence[Person]) -> tuple[Person, ...]:
    return _named_by(_IS_OPTIONAL, words, people)


def named_as_leaving(words: str, people: Sequence[Person]) -> tuple[Person, ...]:
    return _named_by(_IS_LEAVING, words, people)


def addresses_in(words: str) -> tuple[Person, ...]:
    return tuple(Person(address) for address in _ADDRESS.findall(words.lower()))


def _names(clause: str, person: Person) -> bool:
    pattern = "|".join(map(re.escape, _forms(person)))
    return re.search(rf"(?<![\w.@])(?:{pattern})\b(?!['\u2019]s)", clause, re.IGNORECASE) is not None


def _forms(person: Person) -> set[str]:
    local, name = re.split(r"[.@+_]", person.address)[0], person.name.lower()
    return {form for form in (person.address, local, name, *re.findall(r"\w{3,}", name)) if len(form) > 2}


def _named_by(
    patterns: Sequence[re.Pattern[str]], words: str, people: Sequence[Person]
) -> tuple[Person, ...]:
    numbers = {
        int(number)
        for clause in _numbered_clauses(words, people)
        for pattern in patterns
        for names in pattern.findall(clause)
        for number in re.findall(r"\d+", names)
    }
    return tuple(people[number] for number in sorted(numbers))


def _numbered_clauses(words: str, people: Sequence[Person]) -> Iterator[str]:
    """A name that two people share names neither."""
    bearers = defaultdict(list)
    for number, person in enumerate(people):
        for form in _forms(person):
            bearers[form].append(number)
    if not bearers:
        return
    forms = "|".join(map(re.escape, sorted(bearers, key=len, reverse=True)))
    numbered = re.sub(
        rf"(?<![\w.@+-])(?:{forms})(?![\w@+-]|\.\w)",
        lambda found: found[0] if bearers[found[0]][1:] else f"\0{bearers[found[0]][0]}\0",
        words.lower().replace("\0", " "),
    )
    for clause in _CLAUSE_END.split(numbered):
        if not _UNSURE.search(clause):
            yield _GREETING.sub("", " ".join(clause.split()))
