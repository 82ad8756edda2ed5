"""An owner, as a front end that serves other people reaches them."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from freebusy_itip._adapters.store import Store
from freebusy_itip._adapters.store.snapshot import snapshot
from freebusy_itip._core.model.links import Links
from freebusy_itip._service.desk import Desk
from freebusy_itip._service.settings import Settings
from freebusy_itip._service.workplace import Clock


class Host(Protocol):
    settings: Settings
    clock: Clock

    def visit(self) -> AbstractContextManager[Desk]:
        """The desk under its lock. It blocks."""


FindHost = Callable[[bytes], Host | None]  # by the owner's tag in a token


@dataclass(frozen=True, slots=True)
class Look:
    """What a page may read."""

    settings: Settings
    store: Store
    now: datetime

    @classmethod
    def over(cls, desk: Desk) -> "Look":
        return cls(desk.workplace.settings, desk.workplace.store, desk.workplace.now())

    @property
    def links(self) -> Links | None:
        return self.settings.links(self.store.database.secret)


@contextmanager
def look_at(host: Host) -> Iterator[Look]:
    """Waits for no lock, and changes nothing."""
    settings = host.settings
    with snapshot(settings.state_dir) as store:
        yield Look(settings, store, host.clock())
