"""The line that introduces a quotation: "On Monday, Dana wrote:".

It is known by its shape (a date, a name or address, a verb, a colon), so it is also found in
languages whose verb is not listed. Left in, its date would read as a proposed time.
"""

import re
from collections.abc import Sequence

_MAX_LINES = 4
_MAX_LENGTH = 400
_VERBS = (
    r"wrote|writes|schrieb|schreibt|a écrit|escribió|escribiu|va escriure|ha scritto|escreveu|schreef"
    r"|geschreven|skrev|skreiv|skrifaði|kirjoitti|kirjutas|napisał|napisała|pisze|napsal|napsala|napísal"
    r"|napisao|írta|a scris|yazd\u0131|έγραψε|написал|написала|написав|написа|пишет"
    r"|пише|menulis|đã viết|כתב|كتب"
)
_VERB = rf"(?:\b(?:{_VERBS})\b(?:\(\w{{1,2}}\)|/\w)?|写道|寫道|書きました|작성|のメール|のメッセージ)"
_OPENERS = r"On|Am|Le|El|Il|Em|Op|Den|Dne|Dnia|W dniu|In data|Pada"
_COLONS = (":", "\uff1a")
_COLON = r"[:\uff1a]"
_ADDRESS = r"[\w.+-]@[\w-]+\.[\w.-]+"

DATE = re.compile(r"(?<!\d)(?:(?:19|20)\d\d|\d\d?[./-]\d\d?[./-]\d\d)(?!\d)")
CLOCK = re.compile(r"(?<!\d)\d\d?[:.h]\d\d")
_HAS_VERB = re.compile(_VERB, re.IGNORECASE)
_HAS_ADDRESS = re.compile(_ADDRESS)
_ENDS_WITH_VERB = re.compile(rf"{_VERB} ?(?:{_COLON}|-*)$", re.IGNORECASE)
_ENDS_WITH_ADDRESS = re.compile(rf"{_ADDRESS} ?[>)\]] ?[>)\]]? ?{_COLON}?$|{_ADDRESS} ?{_COLON}$")
_POSSIBLE_END = re.compile(rf"(?:{_COLON}|>|--|\b(?:{_VERBS}))$", re.IGNORECASE)
_OPENS = re.compile(rf"-* ?(?:{_OPENERS}) .{{0,25}}\d")
_OPENS_WITH_DATE = re.compile(r"(?:[^\W\d]{1,12}[.,]{0,2} ){0,2}\d")
_FIRST_PERSON = re.compile(r"\b(?:I|we|ich|wir)\b", re.IGNORECASE)
_SENTENCE = re.compile(
    r"[?!]|\b(?:I|we|works|fine|please|ich|wir|passt|je|nous|convient|bien)\b", re.IGNORECASE
)
_WORD = r"[^\W\d]{2,10}[.,]{0,2} "
_RUN_IN = re.compile(
    rf"(?:{_OPENERS}) (?:{_WORD}){{0,2}}\d[\d./,-]{{0,10}} (?:{_WORD}){{0,3}}"
    rf"(?:(?!(?:{_OPENERS}) (?:{_WORD}){{0,2}}\d).){{0,160}}?"
    rf"(?:(?:{_VERBS}) ?:|(?:schrieb|skrev|schreef) [^:]{{1,120}}:)"
)


def on_its_own_line(line: str) -> list[str]:
    """Some phones run the reply, the attribution and the quotation together in one line."""
    found = _RUN_IN.search(line) if ":" in line and _HAS_VERB.search(line) else None
    if not found or not (DATE.search(found[0]) or CLOCK.search(found[0])):
        return [line]
    pieces = (line[: found.start()], found[0], line[found.end() :])
    return [piece.strip() for piece in pieces if piece.strip(" -")]


def start_of_attribution(lines: Sequence[str], end: int, *, before_quote: bool) -> int | None:
    """Where the attribution starts that ends with `lines[end]`, if one does."""
    if len(lines[end]) > _MAX_LENGTH or not (before_quote or _POSSIBLE_END.search(lines[end])):
        return None
    start = _start_of_wrapping(lines, end)
    text = " ".join(lines[start : end + 1])
    if not (_is_attribution(text) or (before_quote and _introduces_quote(text))):
        return None
    return start - 1 if start and lines[start - 1].endswith("<") else start


def _is_attribution(text: str) -> bool:
    has_colon = text.endswith(_COLONS)
    has_date, has_clock, has_address = (bool(sign.search(text)) for sign in (DATE, CLOCK, _HAS_ADDRESS))
    if _ENDS_WITH_VERB.search(text):
        return has_date or has_clock or has_address or (has_colon and not _FIRST_PERSON.search(text))
    if not has_colon:
        return False
    if _HAS_VERB.search(text):
        return has_date or has_clock or has_address or bool(_OPENS.match(text))
    if _ENDS_WITH_ADDRESS.search(text):
        return has_date or has_clock
    return has_date and has_clock and has_address


def _introduces_quote(text: str) -> bool:
    """Less is enough right above a quotation, unless it reads like a person's sentence."""
    has_date, has_clock, has_address = (bool(sign.search(text)) for sign in (DATE, CLOCK, _HAS_ADDRESS))
    if has_date and (
        _ENDS_WITH_ADDRESS.search(text) or (has_clock and (has_address or _HAS_VERB.search(text)))
    ):
        return True
    if not text.endswith(_COLONS) or _SENTENCE.search(text):
        return False
    return has_address or bool(_HAS_VERB.search(text)) or (has_date and has_clock)


def _start_of_wrapping(lines: Sequence[str], end: int) -> int:
    """Go back until the attribution is whole, but never into a finished sentence."""
    for start in range(end, max(end - _MAX_LINES, -1), -1):
        line = lines[start]
        if start < end and not _may_be_wrapped(line):
            break
        if _OPENS.match(line):
            return start
        text = " ".join(lines[start : end + 1])
        is_whole = DATE.search(text) and (_HAS_VERB.search(text) or _HAS_ADDRESS.search(text))
        if is_whole and (start == end or _may_start(line)):
            above = lines[start - 1] if start else ""
            lacks_its_opening = _OPENS.match(above) and not DATE.search(above) and re.match(r"\d{4}", line)
            return start - 1 if lacks_its_opening else start
    return end


def _may_be_wrapped(line: str) -> bool:
    # A month is shortened to four letters at most, so a full stop after more ends a sentence.
    return 0 < len(line) <= _MAX_LENGTH and not re.search(r"^>|(?:\w{5}\.|[!?])$", line)


def _may_start(line: str) -> bool:
    if _HAS_VERB.search(line) or _HAS_ADDRESS.search(line):
        return True
    return bool(CLOCK.search(line) or _OPENS_WITH_DATE.match(line)) and not _SENTENCE.search(line)
