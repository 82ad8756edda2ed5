"""The mail that a reply quotes or a forward encloses: whose it is, what it said, and on which day."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from itertools import takewhile

from dateutil import parser  # type: ignore[import-untyped]

from freebusy_itip._core.model.people import Person
from freebusy_itip._core.reading.mail.body import split_body

_DATED = re.compile(
    r"^[>* ]*(?:date|sent|datum|gesendet|envoyé|enviado|fecha)\b[^\n]{0,80}|^[^\n]{0,200}:$", re.I | re.M
)
_DAY = re.compile(r"\d{4}-\d\d-\d\d|\d{1,2}\.? [A-Za-z]{3,9}\.?,? \d{4}|[A-Za-z]{3,9}\.? \d{1,2},? \d{4}")


@dataclass(frozen=True, slots=True)
class Earlier:
    sender: Person
    words: str


def quoted_from(text: str, people: tuple[Person, ...]) -> Earlier | None:
    """The first quotation, if its heading names one of these people."""
    if (block := split_body(text).forwarded) and block.sender:  # Outlook's headers above unmarked text
        return next((Earlier(one, block.text) for one in people if one.address == block.sender.address), None)
    lines = text.splitlines()
    first = next((number for number, line in enumerate(lines) if line.startswith(">")), 0)
    heading = " ".join([line for line in lines[:first] if line.strip()][-2:]).lower()
    quotation = "\n".join(
        line[1:].removeprefix(" ") for line in takewhile(lambda x: x.startswith(">"), lines[first:])
    )
    for person in people:
        if heading.endswith(":") and (
            person.address in heading or (person.name and person.name.lower() in heading)
        ):
            return Earlier(person, split_body(quotation).own_words)
    return None


def day_written(text: str) -> date | None:
    """From the first heading that has a date in a form that cannot be misread."""
    for heading in _DATED.findall(text):
        if found := _DAY.search(heading):
            with suppress(ValueError, OverflowError):
                written: datetime = parser.parse(found[0])
                return written.date()
    return None
