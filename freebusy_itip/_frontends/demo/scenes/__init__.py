"""The scenes, in the order in which they are played."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._frontends.demo.scenes import assistants, booking, hours, owner, reminders, several
from freebusy_itip._frontends.demo.stage import Tables
from freebusy_itip._frontends.demo.telling import Telling


@dataclass(frozen=True, slots=True)
class Scene:
    name: str
    title: str
    play: Callable[[Telling], None]
    settings: Tables = field(default_factory=dict)
    continues: bool = False  # it goes on from the scene before, and not from a clean Monday morning

    @property
    def number(self) -> int:
        return SCENES.index(self) + 1

    @property
    def follows(self) -> "Scene | None":
        return SCENES[SCENES.index(self) - 1] if self.continues else None


SCENES = (
    Scene("offer", "A sponsor in Zurich gives no zone", booking.no_zone),
    Scene("booking", '"B, CET", and the booking', booking.pick, continues=True),
    Scene("their-invitation", "The other side's assistant sends the invitation", booking.their_invitation),
    Scene("same-time", "Two threads want the same time", booking.same_time),
    Scene("gate", "The gate blocks a zone that nobody stated", owner.gate),
    Scene("notes", "The owner's three notes", owner.notes),
    Scene("introduction", "A fresh introduction", booking.introduction),
    Scene("long-meeting", "A request for 60 minutes waits", owner.long_meeting),
    Scene("trial", "Trial, on day one", owner.trial, {"groups": {"Work": {"tier": "trial"}}}),
    Scene("family", "Family sees evenings and weekends", hours.family, hours.FAMILY),
    Scene("travel", "Travel pushes an offer to the afternoon", hours.travel, hours.TRAVEL),
    Scene("reminders", "Reminders are made at booking", reminders.reminders),
    Scene("briefing", "The briefing", reminders.briefing, continues=True),
    Scene("counter", "A COUNTER moves a meeting", booking.counter),
    Scene("cancellation", "A cancellation", booking.cancellation, continues=True),
    Scene("three-zones", "Three guests in three zones", several.three_zones, several.EARLY_START),
    Scene("two-assistants", "Two assistants agree a time by A2A", assistants.two_assistants),
)


def scenes_named(names: Sequence[str]) -> Sequence[Scene]:
    """By name or number. No names means all."""
    known = {key: scene for scene in SCENES for key in (scene.name, str(scene.number))}
    for name in names:
        if name.lower() not in known:
            hint = "".join(f" Did you mean {near}?" for near in get_close_matches(name.lower(), known, 1))
            raise BadInput(f"There is no scene {name!r}.{hint} `freebusy demo --list` names them.")
    return [known[name.lower()] for name in names] or SCENES
