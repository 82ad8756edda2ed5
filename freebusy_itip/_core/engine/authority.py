"""How far the assistant may go alone on a thread."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from freebusy_itip._core.engine.turn import Turn
from freebusy_itip._core.model.people import Acquaintance
from freebusy_itip._core.model.rules import Rules, Tier
from freebusy_itip._core.model.spans import Span
from freebusy_itip._core.model.thread import Thread


def tier_of(thread: Thread, rules: Rules, people: Mapping[str, Acquaintance]) -> Tier | None:
    """None for someone whom nobody introduced."""
    if thread.plan:  # proposing it approved what follows, and the gate has rules of its own for that
        return Tier.MANAGE
    if not thread.guests:
        return None
    tier = _tier_of_first_guest(thread, rules, people)
    listed = [
        rules.allowlist[guest.address] for guest in thread.attending if guest.address in rules.allowlist
    ]
    return None if tier is None else min([tier, *listed])


def _tier_of_first_guest(thread: Thread, rules: Rules, people: Mapping[str, Acquaintance]) -> Tier | None:
    first = thread.guests[0].address  # whoever they add counts as introduced on this thread
    if first in rules.allowlist:
        return rules.allowlist[first]
    if not (thread.introduced or ((known := people.get(first)) and known.introduced)):
        return None
    tier = rules.group(thread.group).tier
    return tier if tier is Tier.MANAGE else min(tier, Tier.BOOK if rules.auto_book else Tier.OFFER)


def tier_to_move(thread: Thread) -> Tier:
    """Once the owner has agreed to look for a new time, taking one is no more than a booking."""
    return Tier.BOOK if thread.search and thread.search.may_move else Tier.MANAGE


def is_stranger(turn: Turn) -> bool:
    return tier_of(turn.thread, turn.rules, turn.facts.people) is None


def may(turn: Turn, needed: Tier) -> bool:
    tier = tier_of(turn.thread, turn.rules, turn.facts.people)
    return turn.approved or (tier is not None and tier >= needed)


def may_with_each(turn: Turn, needed: Tier) -> bool:
    """For an agent, which cannot bring a stranger in behind someone who is known."""
    alone = (replace(turn.thread, guests=(guest,)) for guest in turn.thread.attending)
    tiers = [
        tier_of(replace(thread, group=group), turn.rules, turn.facts.people)
        for thread in alone
        for group in (thread.group, turn.rules.group_of(thread.guests[0].address).name)
    ]
    return all(tier is not None and tier >= needed for tier in tiers)


def heed_go(turn: Turn, spans: Sequence[Span]) -> None:
    """The owner's go to a check-in is their yes to the move that follows it."""
    if turn.proven and len(spans) == 1 and turn.thread.has_owners_go(spans[0], turn.now):
        turn.approved = True


def may_offer(turn: Turn) -> bool:
    return may(turn, Tier.TRIAL if turn.thread.introduced else Tier.OFFER)


def may_move(turn: Turn) -> bool:
    """Booked time changes only on the word of someone who is known to have sent it, and speaks for all."""
    attending = [guest.person for guest in turn.thread.attending]
    for_all = (len(attending) == 1 and turn.speaker in (None, *attending)) or turn.search.may_move
    return turn.approved or (turn.proven and for_all and may(turn, tier_to_move(turn.thread)))


def may_cancel(turn: Turn) -> bool:
    return turn.approved or (turn.proven and may(turn, Tier.MANAGE))


def may_last(turn: Turn, length: timedelta) -> bool:
    """A length that the owner set, in their words or in the group, is already approved."""
    wished = turn.thread.wishes.minutes
    agreed = max(timedelta(minutes=wished) if wished else turn.group.length, turn.length)
    return turn.approved or length <= agreed or (not wished and length < turn.rules.long_meeting)
