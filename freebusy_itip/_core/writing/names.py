"""What to call people."""

from collections.abc import Sequence

from freebusy_itip._core.model.people import Person
from freebusy_itip._core.writing.phrasebook import phrasebook

MOST_NAMED = 4
_TITLES = {"dr", "prof", "professor", "mr", "mrs", "ms", "mx", "sir", "herr", "frau", "mme", "sr", "sra"}


def full_name(person: Person) -> str:
    """Empty when there is none: many mail apps repeat the address as the name."""
    name = person.name.partition("(")[0].partition("|")[0].strip()
    family, comma, given = name.partition(",")
    if comma:
        # "Brunner, Lukas" is a name turned round; in "Lukas Brunner, PhD" the rest is no part of it.
        name = family if " " in family.strip() else f"{given.strip()} {family}"
    return "" if "@" in name else name.strip()


def first_name(person: Person) -> str:
    name = full_name(person)
    first = name.partition(" ")[0]
    return name if first.endswith(".") or len(first) < 2 or first.lower() in _TITLES else first


def label(person: Person) -> str:
    return full_name(person) or person.address


def listed(people: Sequence[Person]) -> str:
    """For the owner, and short enough for a subject."""
    labels = [label(person) for person in people[:MOST_NAMED]]
    if people[MOST_NAMED:]:
        labels[-1] = f"{len(people) - MOST_NAMED + 1} others"
    return phrasebook().join("both", labels) if labels else ""
