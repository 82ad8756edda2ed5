"""What a mail offers as proof of its sender: its server's verdict (RFC 8601), and S/MIME (RFC 8551)."""

import re
from dataclasses import dataclass

from freebusy_itip._core.model.mail import Mail, Proof
from freebusy_itip._core.model.people import domain_of
from freebusy_itip._core.reading.mail.mime import Part, sections

_TOKEN = re.compile(r'\\.|[()";]|[^()";\\]+')
_DMARC_RESULT = re.compile(r"dmarc(?:/1)?=(\w+)")
_SIGNATURE_TYPES = {"application/pkcs7-signature", "application/x-pkcs7-signature"}
_OPAQUE_TYPES = {"application/pkcs7-mime", "application/x-pkcs7-mime", "multipart/encrypted"}


@dataclass(frozen=True, slots=True)
class Signed:
    content: bytes  # as it was signed, with CRLF
    signature: bytes
    mail: bytes  # the mail with nothing in it but that content


def signed_part(message: Part, raw: bytes) -> Signed | None:
    """Only of a mail that is signed as a whole: a signed part among others proves nothing about them."""
    signatures = [part for part in message.children[1:] if part.media_type in _SIGNATURE_TYPES]
    if message.media_type != "multipart/signed" or not signatures or not raw.endswith(message.encoded):
        return None
    boundary = message.parameter("boundary")
    content = bytes(next(sections(message.encoded, boundary)))
    head, line = raw[: -len(message.encoded)], b"\r\n--" + boundary.strip().encode(errors="replace")
    return Signed(
        content=content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"),
        signature=signatures[0].content(),
        mail=b"".join([head, line, b"\r\n", content, line, b"--\r\n"]),
    )


def is_opaque(message: Part) -> bool:
    """Gateways wrap such a mail to add their footer, which must not pass for the sender's words."""
    content = message.children[0] if message.is_multipart and message.children else message
    is_packed = content.media_type in _OPAQUE_TYPES or content.filename == "smime.p7m"
    return is_packed or message.media_type in _OPAQUE_TYPES


def proof_of(mail: Mail, trusted_authserv: str | None) -> Proof:
    if not trusted_authserv or not mail.authentication_results:
        return Proof.NONE
    server, *results = _clauses(mail.authentication_results.lower())
    if server[:1] != [trusted_authserv.strip().lower()]:
        return Proof.NONE
    verdicts = [
        (found[1], words) for words in results if words and (found := _DMARC_RESULT.fullmatch(words[0]))
    ]
    if any(verdict == "fail" for verdict, _ in verdicts):
        return Proof.FAILED
    if not verdicts or mail.sender is None:
        return Proof.NONE
    # Every verdict must agree: a second one may be the sender's text, which the server echoed unescaped.
    expected = [f"header.from={domain_of(mail.sender.address)}"]
    passed = all(
        verdict == "pass" and [word for word in words if word.startswith("header.from=")] == expected
        for verdict, words in verdicts
    )
    return Proof.PASSED if passed else Proof.NONE


def _clauses(header: str) -> list[list[str]]:
    """The words between semicolons, without comments. A header that does not balance says nothing."""
    clauses = [""]
    depth, quoted = 0, False
    for token in _TOKEN.findall(header):
        if token == '"' and not depth:
            quoted = not quoted
        elif quoted or (token.startswith("\\") and not depth):
            clauses[-1] += re.sub(r"[^\w.@-]", "?", token)  # a value, never syntax
        elif token in ("(", ")"):
            depth += 1 if token == "(" else -1
            if depth < 0:
                return [[]]
            clauses[-1] += " "
        elif token == ";" and not depth:
            clauses.append("")
        elif not depth:
            clauses[-1] += token
    if depth or quoted:
        return [[]]
    return [re.sub(r" ?= ?", "=", " ".join(clause.split())).split() for clause in clauses]
