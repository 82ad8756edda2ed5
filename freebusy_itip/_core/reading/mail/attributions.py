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
    r"|napisao|írta|a scris|yazdı|έγραψε|написал|написала|написав|написа|пишет|пише|menulis|đã viết|כתב|كتب"
)
_VERB = rf"(?:\b(?:{_VERBS})\b(?:\(\w{{1,2}}\)|/\w)?|写道|寫道|書きました|작성|のメール|のメッセージ)"
_OPENERS = r"On|Am|Le|El|Il|Em|Op|Den|Dne|Dnia|W dniu|In data|Pada"
_COLON = r"[:\uff1a]"
_ADDRESS = r"[\w.+-]@[\w-]+\.[\w.-]+"

DATE = re.compile(r"(?<!\d)(?:(?:19|20)\d\d|\d\d?[./-]\d\d?[./-]\d\d)(?!\d)")
CLOCK = re.compile(r"(?<!\d)\d\d?[:.h]\d\d")
_HAS_VERB = re.compile(_VERB, re.IGNORECASE)
_HAS_ADDRESS = re.compile(_ADDRESS)
_ENDS_WITH_VERB = re.compile(rf"{_VERB} ?(?:{_COLON}|-*)$", re.IGNORECASE)
_ENDS_WITH_ADDRESS = re.compile(rf"{_ADDRESS} ?[>)\]] ?[>)\]]? ?{_COLON}?$|{_ADDRESS} ?{_COLON}$")
_POSSIBLE_END = re.compile(rf"(?:{_COLON}|>|--|\b(?:{_VERBS}))$", re.IGNORECASE)
_OPENS = re.compile(rf"-* ?(?:{_OPENERS})\b.{{0,25}}\d")
_OPENS_WITH_DATE = re.compile(r"(?:[^\W\d]{1,12}[.,]{0,2} ){0,2}\d")
_FIRST_PERSON = re.compile(r"\b(?:I|we|ich|wir)\b", re.IGNORECASE)
_WORD = r"[^\W\d]{2,10}[.,]{0,2} "
_RUN_IN = re.compile(
    rf"(?:{_OPENERS}) (?:{_WORD}){{0,2}}\d[\d./,-]{{0,10}} (?:{_WORD}){{0,3}}"
    rf"(?:(?! (?:{_OPENERS}) (?:{_WORD}){{0,2}}\d).){{0,160}}?"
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
    """Where the attribution starts that ends with `lines[end]`, if one does.

    One past `end` means that the line announces a quotation but is the sender's own sentence.
    """
    if len(lines[end]) > _MAX_LENGTH or not _POSSIBLE_END.search(lines[end]):
        return None
    start = _start_of_wrapping(lines, end)
    text = " ".join(lines[start : end + 1])
    has_colon = text.endswith((":", "\uff1a"))
    has_date, has_clock = bool(DATE.search(text)), bool(CLOCK.search(text))
    has_address = bool(_HAS_ADDRESS.search(text))
    if _ENDS_WITH_VERB.search(text) or (has_colon and _HAS_VERB.search(text) and (has_date or before_quote)):
        if has_date or has_clock or has_address or _OPENS.match(text):
            return start
        if has_colon and not _FIRST_PERSON.search(text):
            return start if len(text.split()) <= 4 else end + 1
    if _ENDS_WITH_ADDRESS.search(text) and (has_date or has_clock):
        return start if before_quote or has_colon else None
    if has_colon and has_date and has_clock and has_address:
        return start
    is_stamp = has_date and has_clock and bool(_OPENS_WITH_DATE.match(text))
    return start if before_quote and has_colon and (has_address or is_stamp) and not _asks(text) else None


def _asks(text: str) -> bool:
    return "?" in text or bool(_FIRST_PERSON.search(text))


def _start_of_wrapping(lines: Sequence[str], end: int) -> int:
    """Go back to the line with the date, but never into a finished sentence."""
    if _OPENS.match(lines[end]) or (DATE.search(lines[end]) and _OPENS_WITH_DATE.match(lines[end])):
        return end
    for start in range(end - 1, max(end - _MAX_LINES, -1), -1):
        line = lines[start]
        if (
            not line
            or len(line) > _MAX_LENGTH
            or line.startswith(">")
            or re.search(r"(?:\w{3}\.|[!?])$", line)
        ):
            break
        if _OPENS.match(line) or (DATE.search(line) and (_OPENS_WITH_DATE.match(line) or CLOCK.search(line))):
            return start
    is_split_address = end > 0 and (lines[end - 1].endswith("<") or lines[end] in (">:", "wrote:"))
    return end - 1 if is_split_address else end
