"""Who is on a thread, and who may speak for whom."""

from collections.abc import Sequence
from dataclasses import replace

from freebusy_itip._core.engine.turn import Turn
from freebusy_itip._core.model.people import Person, Route, share_organisation
from freebusy_itip._core.model.thread import Guest


def add_guests(turn: Turn, people: Sequence[Person], references: tuple[str, ...]) -> None:
    first_ones = not turn.thread.guests
    for person in people:
        if not turn.thread.guest_for(person.address):
            known = turn.facts.people.get(person.address)
            turn.set_guest(Guest(person, Route(person, references), zone=known.zone if known else None))
    groups = {turn.rules.group_of(guest.address).name for guest in turn.thread.guests}
    # Mixed company gets the default group, so that a colleague is never shown the family's hours.
    if first_ones or len(groups) > 1:
        turn.thread = replace(
            turn.thread, group=groups.pop() if len(groups) == 1 else turn.rules.default_group
        )


def add_copied(turn: Turn, people: Sequence[Person], added_by: Guest | None = None) -> None:
    """They stay copied and are not invited. A guest's colleague, or someone the guest adds, may answer."""
    for person in people:
        thread = turn.thread
        if thread.guest_for(person.address) or any(
            person.address == known.address for known in thread.copied
        ):
            continue
        turn.thread = replace(thread, copied=(*thread.copied, person))
        colleagues = [guest for guest in thread.guests if share_organisation(guest.address, person.address)]
        if helped := turn.thread.guest_for(added_by.address) if added_by else _only(colleagues):
            turn.set_guest(replace(helped, helpers=(*helped.helpers, person.address)))


def _only(guests: Sequence[Guest]) -> Guest | None:
    return guests[0] if len(guests) == 1 else None
