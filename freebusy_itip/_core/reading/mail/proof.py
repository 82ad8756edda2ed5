"""What the owner's own mail server found out about a mail's From address (RFC 8601)."""

import re

from freebusy_itip._core.model.mail import Mail, Proof
from freebusy_itip._core.model.people import domain_of

_TOKEN = re.compile(r'\\.|[()";]|[^()";\\]+')
_DMARC_RESULT = re.compile(r"dmarc(?:/1)?=(\w+)")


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
