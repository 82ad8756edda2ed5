"""Bytes to text, whatever the labels claim. Nothing here raises."""

import binascii
import codecs
import re
from itertools import groupby

_BYTE_ORDER_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Mail programs label text with the standard charset and then use the vendor's larger one.
_SUPERSETS = {
    "ascii": "utf-8",
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "iso2022_jp": "iso2022_jp_ext",
}
_NOT_CHARSETS = {"idna", "punycode", "raw-unicode-escape", "unicode-escape", "undefined"}
_NOT_BASE64 = bytes(b for b in range(256) if not re.match(rb"[A-Za-z0-9+/]", bytes([b])))
_ENCODED_WORD = re.compile(r"=\?([\w.:-]{1,40})(?:\*[\w-]{1,20})?\?([bBqQ])\?([^?]*)\?=")
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD.pattern}(?:\s*{_ENCODED_WORD.pattern})*")
# Controls, lone surrogates, and the marks that reorder or hide text. Joiners stay: scripts need them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffc\ufffe\uffff\U000e0000-\U000e007f]"
)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def from_base64(data: bytes) -> bytes:
    """Tolerates stray characters, wrong padding and a cut-off end."""
    digits = data.translate(None, _NOT_BASE64)
    return binascii.a2b_base64((digits[:-1] if len(digits) % 4 == 1 else digits) + b"==")


def decode_text(data: bytes, charset: str = "") -> str:
    if data.startswith(_BYTE_ORDER_MARKS):
        return data.decode("utf-16", "replace")
    codec = _codec(charset)
    if codec.startswith(("utf-16", "utf-32")) and b"\0" not in data:
        codec = "utf-8"
    # Text in another charset is hardly ever valid UTF-8 by chance, so validity outranks the label.
    for attempt in (codec,) if data.isascii() else ("utf-8-sig", codec):
        try:
            return data.decode(attempt)
        except (ValueError, RuntimeError):
            continue
    if codec == "utf-8" and data.decode(codec, "ignore").isascii():
        codec = "cp1252"
    try:
        return data.decode(codec, "replace")
    except (ValueError, RuntimeError):  # the ISO 2022 codecs can fail even when told to replace
        return data.decode("cp1252", "replace")


def _codec(charset: str) -> str:
    try:
        name = codecs.lookup(charset[:40]).name
        b"a".decode(name, "ignore")  # refuses codecs such as zlib, which do not make text
    except (LookupError, ValueError):
        return "utf-8"
    return "utf-8" if name in _NOT_CHARSETS else _SUPERSETS.get(name, name)


def decode_words(header: str) -> str:
    """A header's text as one line, with its RFC 2047 encoded words decoded."""
    # A word that was encoded twice would be decoded again by whatever writes the reply's header.
    return one_line(_ENCODED_WORDS.sub(_decode_run, header)).replace("=?", "= ?")


def _decode_run(run: re.Match[str]) -> str:
    # Senders split a character across two words, so neighbours are joined before they are decoded.
    by_charset = groupby(_ENCODED_WORD.finditer(run[0]), key=lambda word: word[1].lower())
    return "".join(decode_text(b"".join(map(_word_bytes, words)), charset) for charset, words in by_charset)


def _word_bytes(word: re.Match[str]) -> bytes:
    data = word[3].encode(errors="replace")
    return from_base64(data) if word[2] in "bB" else binascii.a2b_qp(data, header=True)
