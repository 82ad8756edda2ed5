"""What no two owners may share: a state folder, or an address."""

import os
from collections.abc import Mapping

from freebusy_itip._service.settings import Settings


def addresses_of(settings: Settings) -> list[str]:
    rules = settings.rules
    return [rules.assistant.address, rules.owner.address, *sorted(rules.owner_aliases)]


def clashes(served: Mapping[str, Settings], wanted: Mapping[str, Settings]) -> dict[str, str]:
    """Why each of `wanted` is refused, by name.

    Whoever is served keeps what they have until their new settings are taken. Of two newcomers neither
    wins, since the wrong one would get the other's mail or meetings.
    """
    claims = {name: _claims(settings) for name, settings in wanted.items()}
    holders = {claim: name for name, settings in served.items() for claim in _claims(settings)}
    rivals: dict[str, list[str]] = {}
    for name, theirs in claims.items():
        for claim in theirs:
            rivals.setdefault(claim, []).append(name)
    return {
        name: f"{other}.toml has {claim} too, and owners share nothing. Change it in one of them."
        for name, theirs in claims.items()
        for claim in reversed(theirs)
        for other in ([holders[claim]] if claim in holders else rivals[claim])
        if other != name
    }


def _claims(settings: Settings) -> list[str]:
    folder = f"the state folder {os.path.realpath(settings.state_dir)}"
    return [*(f"the address {address}" for address in addresses_of(settings)), folder]
