"""What the engine is given besides a thread and its inputs, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime

from freebusy_itip._core.availability.busy import BusyTime
from freebusy_itip._core.model.effects import Effect
from freebusy_itip._core.model.links import Links
from freebusy_itip._core.model.people import Acquaintance
from freebusy_itip._core.model.rules import Rules
from freebusy_itip._core.model.thread import Commitment, Thread


@dataclass(frozen=True, slots=True)
class Facts:
    now: datetime
    rules: Rules
    busy: BusyTime
    commitments: tuple[Commitment, ...]  # other threads', whether or not they have reached the calendar
    people: Mapping[str, Acquaintance]
    mint: Callable[[str], str]  # a name for a purpose: unguessable, and the same when deciding twice
    rationed_open: int = 0  # other threads on which a stranger's or an agent's question is open
    links: Links | None = None  # with a public address


@dataclass(frozen=True, slots=True)
class Step:
    thread: Thread
    effects: tuple[Effect, ...]  # calendar writes first
    wake_at: datetime | None
    story: tuple[str, ...]  # what happened and why, in words
