"""A body, split into the sender's own words and the mail that they forward.

In doubt a line is not theirs. Words that are lost lead to a question, whereas a quoted "approve" or
date that is kept leads to a booking that nobody meant.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from freebusy_itip._core.model.mail import Forward
from freebusy_itip._core.model.people import Person
from freebusy_itip._core.reading.mail import attributions, header_blocks
from freebusy_itip._core.reading.mail.boilerplate import without_boilerplate
from freebusy_itip._core.reading.mail.decoding import decode_words, printable
from freebusy_itip._core.reading.mail.headers import addresses_in, instant_of, people_in
from freebusy_itip._core.reading.mail.html_text import html_to_text

MAX_CHARACTERS = 50_000

_FORWARD_SUBJECT = re.compile(
    r"(?:\[[^\]]{0,40}\] ?){0,3}\[?(?:fwd?|wg|tr|rv|enc|i|doorst|vb|vl|pd|İlt|пересл"
    r"|転送|转发|轉寄) ?[:\uff1a]"
    r"|.*\(fwd\)$",
    re.IGNORECASE,
)
_MAILTO = re.compile(r" ?<mailto:[^<>]*>")
# Gmail wraps an attribution before the address's closing bracket, which then looks like a quote mark.
_WRAPPED_BRACKET = re.compile(r"(<\n?[^\s<>@]{1,64}@[^\s<>]{1,255})\n>")
# Turning HTML into text can leave both brackets on lines of their own, after a gap.
_DETACHED_ADDRESS = re.compile(r"\n\n?<\n([^\n@]{1,200}@[^\n]{1,255})\n>")
_INITIALS_AS_QUOTE_MARK = re.compile(r"^[A-Z]{1,3}(?=>+(?: |$))", re.MULTILINE)  # The Bat! and Gnus
_NARROWEST_WRAP = 70


@dataclass(frozen=True, slots=True)
class Body:
    own_words: str
    text: str  # quotes included
    forwarded: Forward | None


def split_body(text: str, *, html: bool = False, subject: str = "") -> Body:
    """Under a subject, a block of headers is a forward only if that subject or a marker says so.

    A bare body has no subject to tell Outlook's forwards from its replies, so there the block is
    reported as a forward. It is never among the own words either way.
    """
    lines = _tidy_lines(html_to_text(text) if html else text)
    pieces = [piece for line in lines for piece in _pieces(line)]
    own_words, earlier = _split(pieces)
    return Body(own_words, _joined(lines), _forward(pieces[earlier:], subject))


def _tidy_lines(text: str) -> list[str]:
    # Without a cut at the line's end, "2:30" could become "2" and an attribution could lose its verb.
    if len(text) > MAX_CHARACTERS:
        text = text[:MAX_CHARACTERS].rpartition("\n")[0] or text[:MAX_CHARACTERS]
    lines = printable(text).replace("\r\r\n", "\n").splitlines()
    tidy = "\n".join(" ".join(line.split()) for line in lines)
    mended = _WRAPPED_BRACKET.sub(r"\1>", _DETACHED_ADDRESS.sub(r" <\1>", tidy))
    return _INITIALS_AS_QUOTE_MARK.sub("", mended).split("\n")


def _joined(lines: Sequence[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _is_quoted(line: str) -> bool:
    return line.startswith((">", "\uff1e", "| "))


def _unquoted(line: str) -> str:
    return line[1:].lstrip() if _is_quoted(line) else line


def _pieces(line: str) -> list[str]:
    if _is_quoted(line):
        return [f"> {piece}".strip() for piece in header_blocks.on_their_own_lines(_unquoted(line))]
    parts = header_blocks.on_their_own_lines(line)
    return [piece for part in parts for piece in attributions.on_its_own_line(part)]


def _split(lines: Sequence[str]) -> tuple[str, int]:
    """The own words, and the first line that comes from an earlier mail."""
    history = _start_of_history(lines)
    foreign = _foreign_lines(lines, history)
    stretches = groupby(range(history), key=foreign.__contains__)
    own = [
        without_boilerplate([lines[n] for n in stretch])
        for is_foreign, stretch in stretches
        if not is_foreign
    ]
    return _joined([line for stretch in own for line in (*stretch, "")]), min([history, *foreign])


def _foreign_lines(lines: Sequence[str], history: int) -> set[int]:
    """The quotations and attributions above the history."""
    foreign = {index for index in range(history) if _is_quoted(lines[index]) or _is_overflow(lines, index)}
    for index in range(history):
        if index in foreign or not lines[index]:
            continue
        before_quote = _is_quoted(next((lines[n] for n in range(index + 1, len(lines)) if lines[n]), ""))
        start = attributions.start_of_attribution(lines, index, before_quote=before_quote)
        if start is None:
            continue
        if not before_quote:  # nothing marks where this quotation ends
            return foreign.union(range(start, history))
        foreign.update(range(start, index + 1))
    return foreign


def _start_of_history(lines: Sequence[str]) -> int:
    """The line from which everything belongs to an earlier mail, whether marked with ">" or not."""
    for is_quoted, run in groupby(range(len(lines)), key=lambda index: _is_quoted(lines[index])):
        indexes = list(run)
        if is_quoted and _heads_history([_unquoted(lines[index]) for index in indexes]):
            return indexes[0]
        for index in () if is_quoted else indexes:
            if header_blocks.is_marker(lines[index]) or header_blocks.header_block_at(lines, index):
                return index
    return len(lines)


def _heads_history(quotation: Sequence[str]) -> bool:
    """Whether it starts a forward, or is only the heading of a mail whose text follows unmarked."""
    lines = [line for line in quotation if line]
    if not lines:
        return False
    if header_blocks.is_forward_marker(lines[0]):
        return True
    start = int(header_blocks.is_marker(lines[0]))
    block = header_blocks.header_block_at(lines, start)
    if (block.end if block else start) == len(lines):
        return True
    return attributions.start_of_attribution(lines, len(lines) - 1, before_quote=False) == 0


def _is_overflow(lines: Sequence[str], index: int) -> bool:
    """Whether this is the end of a quoted line, wrapped by a program that added no ">"."""
    line, above = lines[index], lines[index - 1] if index else ""
    if not line or not _is_quoted(above) or len(above) > 80 or above.endswith(("?", ":")):
        return False
    if len(above) + 1 + len(line.split()[0]) <= _NARROWEST_WRAP or len(above) < 40:
        return False
    quote_resumes = index + 1 < len(lines) and _is_quoted(lines[index + 1])
    return quote_resumes or not above.endswith((".", "!"))


def _forward(earlier: Sequence[str], subject: str) -> Forward | None:
    """The first earlier mail, if it is forwarded and not merely answered."""
    lines = _opened(earlier)
    if not lines:
        return None
    is_forward = bool(_FORWARD_SUBJECT.match(subject.strip())) or header_blocks.is_forward_marker(lines[0])
    if header_blocks.is_marker(lines[0]):
        lines = _opened(lines[1:])
    block = header_blocks.header_block_at(lines, 0)
    if block and (is_forward or not subject):
        date = block.fields.get("date", "")
        return Forward(
            sender=_person(block.fields["from"]),
            subject=decode_words(block.fields.get("subject", "")),
            text=_words_of(lines[block.end :]),
            sent=instant_of(date) if re.search(r":\d\d [+-]\d{4}\b", date) else None,  # else no zone is known
        )
    return _forward_without_headers(lines) if is_forward else None


def _forward_without_headers(lines: Sequence[str]) -> Forward:
    for end in range(min(len(lines), 3)):
        if attributions.start_of_attribution(lines, end, before_quote=True) == 0:
            addresses = addresses_in(" ".join(lines[: end + 1]))
            return Forward(Person(addresses[0]) if addresses else None, "", _words_of(lines[end + 1 :]))
    return Forward(None, "", _words_of(lines))


def _opened(lines: Sequence[str]) -> list[str]:
    """From the first line with text. If that starts a quotation: the quotation, less one level."""
    start = next((index for index, line in enumerate(lines) if _unquoted(line)), len(lines))
    rest = list(lines[start:])
    if rest and _is_quoted(rest[0]):
        return [_unquoted(line) for line in takewhile(lambda line: not line or _is_quoted(line), rest)]
    return rest


def _words_of(lines: Sequence[str]) -> str:
    is_all_quoted = all(_is_quoted(line) for line in without_boilerplate(lines) if line)
    inner = _opened(lines) if is_all_quoted else lines
    return _split([piece for line in inner for piece in _pieces(line)])[0]


def _person(field: str) -> Person | None:
    """Reads `Name <address>`, and Outlook's `Name [mailto:address]` and `Name<mailto:address>`."""
    if "@" in _MAILTO.sub("", field):
        field = _MAILTO.sub("", field)
    field = field.replace("[", "<").replace("]", ">").replace("mailto:", "").replace("*", "")
    if people := people_in([field]):
        return people[0]
    addresses = addresses_in(field)
    return Person(addresses[0]) if addresses else None
