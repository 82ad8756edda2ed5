"""A body, split into the sender's own words and the mail that they forward.

In doubt a line is not theirs. Words that are lost lead to a question, whereas a quoted "approve" or
date that is kept leads to a booking that nobody meant.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from freebusy_itip._core.model.mail import Forward
from freebusy_itip._core.model.people import Person
from freebusy_itip._core.reading.mail import attributions, header_blocks
from freebusy_itip._core.reading.mail.boilerplate import without_boilerplate
from freebusy_itip._core.reading.mail.decoding import printable
from freebusy_itip._core.reading.mail.headers import addresses_in, instant_of, people_in
from freebusy_itip._core.reading.mail.html_text import html_to_text

MAX_CHARACTERS = 50_000

_FORWARD_SUBJECT = re.compile(
    r"(?:\[[^\]]{0,40}\] ?){0,3}\[?(?:fwd?|wg|tr|rv|enc|i|doorst|vb|vl|pd|İlt|пересл|転送|转发|轉寄) ?[:\uff1a]"
    r"|.*\(fwd\)$",
    re.IGNORECASE,
)
_MAILTO = re.compile(r" ?<mailto:[^<>]*>")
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
    return [" ".join(line.split()) for line in lines]


def _joined(lines: Sequence[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _is_quoted(line: str) -> bool:
    return line.startswith((">", "\uff1e", "| ")) and line != ">:"  # the end of a wrapped attribution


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
    foreign = {index for index in range(history) if _is_quoted(lines[index]) or _is_overflow(lines, index)}
    for index in range(history):
        if index in foreign or not lines[index]:
            continue
        following = next((lines[n] for n in range(index + 1, len(lines)) if lines[n]), "")
        start = attributions.start_of_attribution(lines, index, before_quote=_is_quoted(following))
        if start is not None:
            foreign.update(range(start, index + 1))
            if not _is_quoted(following):  # nothing marks where this quotation ends
                history = index + 1
                break
    stretches: list[list[str]] = [[]]
    for index in range(history):
        if index not in foreign:
            stretches[-1].append(lines[index])
        elif stretches[-1]:
            stretches.append([])
    own_words = _joined([line for stretch in stretches for line in (*without_boilerplate(stretch), "")])
    return own_words, min([history, *foreign])


def _start_of_history(lines: Sequence[str]) -> int:
    """The line from which everything belongs to an earlier mail, whether marked with ">" or not."""
    after_quote = False
    for index, line in enumerate(lines):
        if _is_quoted(line):
            if not after_quote and header_blocks.is_forward_marker(_unquoted(line)):
                return index
            after_quote = after_quote or bool(_unquoted(line))
        elif header_blocks.is_marker(line) or header_blocks.header_block_at(lines, index):
            return index
    return len(lines)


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
            subject=block.fields.get("subject", ""),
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
