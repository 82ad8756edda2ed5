"""Which parts of a mail are its body, as opposed to attachments and other versions of the same text."""

from freebusy_itip._core.reading.mail.body import MAX_CHARACTERS
from freebusy_itip._core.reading.mail.html_text import html_to_text
from freebusy_itip._core.reading.mail.mime import Part


def body_text(part: Part) -> str:
    """The body as plain text. Empty when the part has none."""
    if part.media_type == "multipart/alternative":
        plain_first = sorted(part.children, key=lambda child: child.media_type != "text/plain")
        return next((text for text in map(_inline_text, plain_first) if text.strip()), "")
    if part.is_multipart:
        return _first_text(part)
    if part.media_type == "text/html":
        return html_to_text(part.text())
    if part.media_type != "text/plain":
        return ""
    text = part.text()[: 2 * MAX_CHARACTERS]
    if text.lstrip().startswith("BEGIN:VCALENDAR"):
        return ""
    if part.parameter("format").lower() == "flowed":
        return _unflowed(text, delete_space=part.parameter("delsp").lower() == "yes")
    return text


def _inline_text(part: Part) -> str:
    return "" if part.is_attachment else body_text(part)


def _first_text(container: Part) -> str:
    """Later text parts are list footers and pasted files, and nothing tells them from the sender's words."""
    for child in container.children:
        is_text = child.is_multipart or child.media_type in ("text/plain", "text/html")
        if is_text and not child.is_attachment:
            return body_text(child)
    return ""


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
