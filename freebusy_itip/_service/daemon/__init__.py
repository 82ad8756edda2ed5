"""`freebusy run`, for one owner or a thousand. See docs/many-owners.md.

`Daemon` listens and keeps time, `Roster` knows the owners, `Turns` says whose pass runs when, and each
`Owner` makes their own `Rounds`. Another front end reaches an owner by `Roster.find` and `Owner.visit`.
"""

from freebusy_itip._service.daemon.logs import log_to
from freebusy_itip._service.daemon.roster import Roster
from freebusy_itip._service.daemon.serving import Daemon

__all__ = ["Daemon", "Roster", "log_to"]
