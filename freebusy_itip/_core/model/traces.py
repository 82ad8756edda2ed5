"""What our events keep of a thread's mail, so that it is known again after the state is lost."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from freebusy_itip._core.model.spans import Span

MOST_HANDLED = 50


@dataclass(frozen=True, slots=True)
class Shown:
    """An offer as its one reader saw it."""

    rows: tuple[tuple[str, Span], ...]  # each with its letter
    length: timedelta
    mails: tuple[str, ...]  # traces
    zone: str | None = None


def trace(text: str) -> str:
    """Others may read the calendar, and citing a Message-ID of ours is proof, so none is kept there."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]
