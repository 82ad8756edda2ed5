"""Which parts of a mail are its body, as opposed to attachments and other versions of the same text."""

from dataclasses import replace

from freebusy_itip._core.reading.mail.body import MAX_CHARACTERS
from freebusy_itip._core.reading.mail.decoding import one_line
from freebusy_itip._core.reading.mail.html_text import html_to_text
from freebusy_itip._core.reading.mail.mime import Part

_TEXT_TYPES = ("text/plain", "text/html")
_MAX_ENCODED_BYTES = 5_000_000  # far more than the text that is read: HTML may hold its pictures


def body_text(mail: Part) -> str:
    """The body as plain text. Empty when the mail has none."""
    if mail.header("content-disposition").lower().startswith("attachment"):
        return ""
    budget = _MAX_ENCODED_BYTES
    texts = []
    for part in _body_parts(mail):
        texts.append(_plain_text(replace(part, encoded=part.encoded[:budget])))
        budget = max(budget - len(part.encoded), 0)
    return "\n".join(texts)


def _body_parts(part: Part) -> list[Part]:
    if part.media_type == "multipart/alternative":
        plain_first = sorted(part.children, key=lambda child: child.media_type != "text/plain")
        versions = (_body_parts(child) for child in plain_first if not child.is_attachment)
        return next(filter(None, versions), [])
    if part.is_multipart:
        return _parts_around_attachments(part)
    return [part] if part.media_type in _TEXT_TYPES and not _is_blank(part) else []


def _parts_around_attachments(container: Part) -> list[Part]:
    """The first text, and what goes on after a picture or a file, as Apple Mail writes it.

    Text that directly follows text is a list's footer or a pasted file, and not the sender's words.
    """
    parts: list[Part] = []
    may_go_on = True
    for child in container.children:
        is_text = child.is_multipart or child.media_type in _TEXT_TYPES
        if is_text and may_go_on and not child.is_attachment:
            parts += _body_parts(child)
            may_go_on = False
        elif not child.media_type.startswith(("multipart/", "message/", "text/")):
            may_go_on = may_go_on or container.media_type == "multipart/mixed"
    return parts


def _is_blank(part: Part) -> bool:
    return len(part.encoded) < 1000 and not one_line(part.text())


def _plain_text(part: Part) -> str:
    if part.media_type == "text/html":
        return html_to_text(part.text())
    text = part.text()[: 2 * MAX_CHARACTERS]
    if text.lstrip().startswith("BEGIN:VCALENDAR"):
        return ""
    if part.parameter("format").lower() == "flowed":
        return _unflowed(text, delete_space=part.parameter("delsp").lower() == "yes")
    return text


def _unflowed(text: str, *, delete_space: bool) -> str:
    """Joins the lines that RFC 3676 marks as wrapped."""
    pieces: list[str] = []
    flowing_at: int | None = None  # the quote depth of the line that goes on
    for line in text.splitlines():
        depth = len(line) - len(line.lstrip(">"))
        content = line[depth:].removeprefix(" ")
        is_signature = content == "-- "
        if depth != flowing_at or is_signature:
            pieces.append("\n" + (">" * depth + " " if depth else ""))
        flows = content.endswith(" ") and bool(content.strip()) and not is_signature
        pieces.append(content[:-1] if flows and delete_space else content)
        flowing_at = depth if flows else None
    return "".join(pieces)
