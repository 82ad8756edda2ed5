"""What words do to a meeting that is already under way, apart from any time that they name."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Cues:
    moves: bool = False  # "let's push it", "Friday instead"
    cancels: bool = False
    keeps: bool = False  # "never mind", "as planned"
    adds_another: bool = False  # "could we also have a second call"
    objects: bool = False  # something is negated or turned down
    takes_over: bool = False  # "I'll handle this one myself"


NO_CUES = Cues()
