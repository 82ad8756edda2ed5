"""How much the daemon takes on at once, given how many files it may open."""

import logging
import resource
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from freebusy_itip._service.daemon.owner import Owner

log = logging.getLogger(__name__)

_FILES_WANTED = 65_536
_FILES_SPARE = 128  # for listeners, their connections, and imports
_FILES_FOR_A_DESK = 12  # SQLite's three, the lock, six calendar connections, and IMAP's two
_MOST_PASSES = 256
_FEW_OWNERS = 16


@dataclass(frozen=True, slots=True)
class Room:
    passes: int  # at once, including those that hang
    open_desks: int  # between passes

    @classmethod
    def claim(cls) -> Self:
        """Raises the soft limit on open files, which is often 1,024, as far as the hard one allows."""
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _FILES_WANTED if hard == resource.RLIM_INFINITY else min(hard, _FILES_WANTED)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                soft = wanted
        desks = max(
            3, ((wanted if soft == resource.RLIM_INFINITY else soft) - _FILES_SPARE) // _FILES_FOR_A_DESK
        )
        passes = min(desks * 2 // 3, _MOST_PASSES)
        return cls(passes, desks - passes)

    def who_stays_open(self, owners: Collection[Owner]) -> set[Owner]:
        """Everyone, if they are few. Otherwise those who need it for IMAP IDLE."""
        if len(owners) <= min(_FEW_OWNERS, self.open_desks):
            return set(owners)
        with_imap = [owner for owner in owners if owner.settings.imap]
        if len(with_imap) > self.open_desks:
            log.warning(
                "%d owners have IMAP, and there are files enough for %d to use IDLE. The others are polled."
                " Raise the hard limit on open files.",
                len(with_imap),
                self.open_desks,
            )
        return set(with_imap[: self.open_desks])
