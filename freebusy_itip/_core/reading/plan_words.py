"""A friend's answer to a plan. Yes and no are read as for an offer of one row; the rest is read here."""

import re
from dataclasses import replace

from freebusy_itip._core.model.plan import LONGEST_NAME, MOST_ITEMS_EACH, Answer, PlanWords
from freebusy_itip._core.model.reading import Doubt, Intent, Language, Reading
from freebusy_itip._core.reading.words import Context, read_words
from freebusy_itip._core.reading.words.letter import without_signature
from freebusy_itip._core.reading.words.reader import LONGEST_TEXT

_THINGS = r"(?P<things>[^.!?;:\n]{1,120}?)"
_END = r"(?= ?(?:[.!;\n]|$))"
_BRINGS = {
    language: re.compile(rf"(?:^|(?<=[.!?,;\n])|\b(?:and|und|et|y) ) ?(?:{verb}) {_THINGS}{tail}{_END}", re.I)
    for language, verb, tail in (
        (Language.ENGLISH, r"(?:(?:I|we)(?:'ll| will| can|'m|'re| am| are) )(?:also )?bring(?:ing)?", ""),
        (Language.GERMAN, r"ich bringe?|wir bringen", " mit"),
        (Language.FRENCH, r"j'apporte(?:rai)?|j'am[eè]ne(?:rai)?|je (?:peux|vais) apporter", ""),
        (Language.SPANISH, r"(?:yo )?(?:llevo|llevaré|traigo|puedo llevar)", ""),
    )
}
_BETWEEN_THINGS = re.compile(r",| (?:and|und|et|y) ", re.I)
_ARTICLE = re.compile(r"^(?:some|the|an?|den|die|das|etwas|du|des|de la|le|la|les|el|los|las) ", re.I)
# A condition, or somebody who comes along, is for the owner to read.
_NO_THING = re.compile(
    r"\b(?:if|but|unless|not|nothing|it|that|my|our|friends?|next|wenn|falls|aber|nichts?|keine?n?"
    r"|meinen?|si|mais|rien|pas|mon|ma|mes|pero|nada|mis?|sin|días?|semanas?|mes(?:es)?|años?|tiempo)\b"
    r"| along$",
    re.I,
)
_MAYBE = re.compile(
    r"^\W*(?:(?:I'm a|put me down as a|it's a) )?(?:maybe|perhaps|possibly|probably|tentative(?:ly)?"
    r"|(?:I'm )?not sure(?: yet)?|I might(?: come| make it)?|vielleicht|eventuell|peut-être|quizás?"
    r"|tal vez|a lo mejor) ?(?:[.,!;\n]|$)",
    re.I | re.M,
)
_GREETING = re.compile(
    r"\A\s*(?:hi|hey|hello|dear|hallo|liebe[r]?|salut|bonjour|hola)(?: \w+){0,2}[,:!]", re.I
)
# To an offer a bare "no" is unclear, but it is the very word that a plan's mail asks for.
_BARE_NO = re.compile(
    r"\W*(?:no|nope|nein|non)(?:,? (?:sorry|thanks|thank you|danke|leider|merci|gracias))?\W*", re.I
)
_SAYS_SO = re.compile(
    r"\b(?:yes|yeah|yep|in|come|coming|there|join|make it|ja|dabei|kommen?|oui|viens|viendrai|serai"
    r"|sí|voy|iré|apunto)\b",
    re.I,
)
_NO = {Intent.NONE_FIT, Intent.DECLINE, Intent.CANCEL}
_SAYS_NOTHING = {Intent.SOCIAL, Intent.STATE_ZONE}


def read_plan_words(text: str, context: Context) -> PlanWords:
    """`context` offers the plan's time as its one row."""
    if len(text) > LONGEST_TEXT:
        return PlanWords(for_the_owner=True)
    text = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    rest, brings, language = _without_things(without_signature(text))
    if not brings:
        return _answer_in(text, context)
    said = _answer_in(rest, context) if re.search(r"\w", _GREETING.sub("", rest)) else PlanWords()
    if said.answer is None and not said.for_the_owner:
        said = replace(said, answer=Answer.YES, in_passing=True)
    return replace(said, brings=brings, language=said.language or language)


def _without_things(text: str) -> tuple[str, tuple[str, ...], Language | None]:
    for language, pattern in _BRINGS.items():
        if (found := pattern.search(text)) and not _NO_THING.search(found["things"]):
            things = [_ARTICLE.sub("", one.strip()) for one in _BETWEEN_THINGS.split(found["things"])]
            if len(things) <= MOST_ITEMS_EACH and all(0 < len(one) <= LONGEST_NAME for one in things):
                before, after = text[: found.start()].rstrip(" ,"), text[found.end() :]
                return before + after, tuple(things), language
    return text, (), None


def _answer_in(text: str, context: Context) -> PlanWords:
    reading = read_words(text, context)
    answer = _answer_of(reading, text)
    wants_another_time = bool(answer is not Answer.YES and (reading.times or reading.days))
    return PlanWords(
        answer,
        in_passing=answer is Answer.YES and not _SAYS_SO.search(text),
        zone=reading.zone if reading.zone_is_theirs and not reading.zone_is_implied else None,
        language=reading.language,
        for_the_owner=reading.has_question
        or wants_another_time
        or (answer is None and reading.intent not in _SAYS_NOTHING),
    )


def _answer_of(reading: Reading, text: str) -> Answer | None:
    if reading.intent in _NO or _BARE_NO.fullmatch(_GREETING.sub("", without_signature(text))):
        return Answer.NO
    if reading.doubt is Doubt.TENTATIVE or _MAYBE.search(text):
        return Answer.MAYBE
    return Answer.YES if reading.intent is Intent.PICK and reading.picks else None
