"""A mail's tree of parts, checked against the limits before anything is decoded.

The standard parser recurses without bound and keeps an object per line. Here a part is a view of
the original bytes, so an attachment that nobody asks for costs one search for the next boundary.
"""

import binascii
import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message
from email.utils import collapse_rfc2231_value

from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.reading.mail.decoding import decode_text, decode_words, from_base64

MAX_BYTES = 50 * 1024 * 1024
MAX_LEVELS = 30
MAX_PARTS = 1000
MAX_HEADER_BYTES = 32 * 1024
MAX_SHORT_HEADER_BYTES = 4 * 1024
MAX_BYTES_OF_ALL_HEADERS = 256 * 1024

_SHORT_HEADERS = {"subject", "content-type"}
_SIGNS_OF_MAIL = {"from", "to", "subject", "date", "message-id", "received", "content-type"}
_ATTACHED_MAIL_TYPES = {"message/rfc822", "message/global"}
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:>?From (?!\s*:)[^\n]*\n)?")
_FIELD_NAME = rb"([!-9;-~]{1,100})[ \t]*:"
_STARTS_WITH_FIELD = re.compile(_FIELD_NAME)
_FIELD = re.compile(rb"^" + _FIELD_NAME + rb"(.*(?:\n[ \t].*)*)", re.MULTILINE)
_BLANK_LINE = re.compile(rb"\n\r*\n")
_LINE_BREAK = re.compile(rb"(?:\r*\n)?")
_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+")


@dataclass(slots=True)
class Part:
    headers: dict[str, list[str]]  # by lower-case name, unfolded, topmost first
    encoded: memoryview
    media_type: str
    children: list["Part"] = field(default_factory=list)

    def header(self, name: str) -> str:
        return self.headers.get(name, [""])[0]

    def parameter(self, name: str, header: str = "content-type") -> str:
        if name not in self.header(header).lower():
            return ""
        holder = Message()
        holder[header] = self.header(header)[:MAX_SHORT_HEADER_BYTES]
        try:
            value = holder.get_param(name, "", header)
            return collapse_rfc2231_value(value) if isinstance(value, tuple) else value
        except (ValueError, TypeError):  # malformed RFC 2231 continuations and charsets
            return ""

    @property
    def filename(self) -> str:
        """In lower case."""
        return decode_words(
            self.parameter("filename", "content-disposition") or self.parameter("name")
        ).lower()

    @property
    def is_multipart(self) -> bool:
        return self.media_type.startswith("multipart/")

    @property
    def is_attachment(self) -> bool:
        return self.header("content-disposition").lower().startswith("attachment") or bool(self.filename)

    @property
    def transfer_encoding(self) -> str:
        return self.header("content-transfer-encoding").lower().strip('"; ')

    def content(self) -> bytes:
        if self.transfer_encoding == "base64":
            return from_base64(bytes(self.encoded))
        if self.transfer_encoding == "quoted-printable":
            return binascii.a2b_qp(self.encoded)
        return bytes(self.encoded)

    def text(self) -> str:
        return decode_text(self.content(), self.parameter("charset"))

    def leaves(self) -> Iterator["Part"]:
        """The parts with content, in order. An attached mail is one leaf: its parts are not ours."""
        if not self.is_multipart:
            yield self
            return
        for child in self.children:
            yield from child.leaves()

    def attached_mail(self) -> "Part | None":
        if self.media_type not in _ATTACHED_MAIL_TYPES and not self.filename.endswith(".eml"):
            return None
        return self.children[0] if self.children else _Parser().mail(memoryview(self.content()))


def parse(raw: bytes) -> Part:
    if len(raw) > MAX_BYTES:
        raise BadInput("The mail is larger than the limit of 50 MB. Send it again without its attachments.")
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = decode_text(raw).encode()
    if b"\n" not in raw:
        raw = raw.replace(b"\r", b"\n")
    mail = _Parser().mail(memoryview(raw))
    if _SIGNS_OF_MAIL.isdisjoint(mail.headers):
        raise BadInput(
            "This is not a mail: it does not start with headers such as From and Subject. "
            "Give the whole message, as saved in an .eml file."
        )
    return mail


class _Parser:
    """Counts parts and header bytes over one mail."""

    def __init__(self) -> None:
        self._parts = 0
        self._header_bytes = 0

    def mail(self, data: memoryview, level: int = 0) -> Part:
        return self._part(_after(_PREAMBLE, data), level, "text/plain")

    def _part(self, data: memoryview, level: int, default_type: str) -> Part:
        if level > MAX_LEVELS:
            raise BadInput(
                f"The mail is nested deeper than the limit of {MAX_LEVELS} levels. Send it as a new mail."
            )
        headers, body = self._split_headers(data)
        named_type = _MEDIA_TYPE.match(headers.get("content-type", [""])[0].lower())
        part = Part(headers, body, named_type[0] if named_type else default_type)
        if part.is_multipart:
            self._add_children(part, level + 1)
        elif part.media_type in _ATTACHED_MAIL_TYPES and part.transfer_encoding in ("", "7bit", "8bit"):
            part.children.append(self.mail(body, level + 1))
        return part

    def _add_children(self, part: Part, level: int) -> None:
        default_type = "message/rfc822" if part.media_type == "multipart/digest" else "text/plain"
        for section in sections(part.encoded, part.parameter("boundary")):
            self._parts += 1
            if self._parts > MAX_PARTS:
                raise BadInput(
                    f"The mail has more than the limit of {MAX_PARTS:,} parts. Send fewer attachments."
                )
            part.children.append(self._part(section, level, default_type))
        if not part.children and not re.search(rb"(?i)\ncontent-type:", part.encoded):
            part.media_type = "text/plain"  # a gateway flattened the body and kept the label

    def _split_headers(self, data: memoryview) -> tuple[dict[str, list[str]], memoryview]:
        if not _STARTS_WITH_FIELD.match(data):
            return {}, _after(_LINE_BREAK, data)
        blank = _BLANK_LINE.search(data)
        block = data[: blank.start()] if blank else data
        self._header_bytes += len(block)
        if self._header_bytes > MAX_BYTES_OF_ALL_HEADERS:
            raise BadInput("The mail's headers are larger than the limit of 256 kB. Send it as a new mail.")
        headers: dict[str, list[str]] = {}
        end = 0
        for found in _FIELD.finditer(block):
            name, end = found[1].decode().lower(), found.end()
            headers.setdefault(name, []).append(_header_value(name, found[2]))
        # Lines after the last header are the body of a mail that lacks its blank line.
        return headers, data[blank.end() if blank and end == len(block) else end :]


def _header_value(name: str, folded: bytes) -> str:
    value = folded.replace(b"\r", b"").replace(b"\n", b"").strip()
    limit = MAX_SHORT_HEADER_BYTES if name in _SHORT_HEADERS else MAX_HEADER_BYTES
    if len(value) > limit:
        raise BadInput(
            f"The mail's {name.title()} header is longer than the limit of {limit // 1024} kB. "
            "Shorten it and send the mail again."
        )
    return decode_text(value, "iso-2022-jp" if b"\x1b$" in value else "")


def _after(prefix: re.Pattern[bytes], data: memoryview) -> memoryview:
    found = prefix.match(data)
    return data[found.end() :] if found else data


def sections(body: memoryview, boundary: str) -> Iterator[memoryview]:
    if not boundary:
        return
    delimiter = re.escape(b"--" + boundary.strip().encode(errors="replace")) + rb"(--)?[ \t\r]*(?=\n|\Z)"
    opening = re.match(delimiter, body)
    start = opening.end() + 1 if opening else None
    for line in re.finditer(rb"\n" + delimiter, body):
        if start is not None:
            section = body[start : line.start()]
            yield section[:-1] if bytes(section[-1:]) == b"\r" else section
        if line[1]:
            return
        start = line.end() + 1
    if start is not None:
        yield body[start:]
