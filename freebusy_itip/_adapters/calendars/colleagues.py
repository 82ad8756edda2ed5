"""Other people's busy time, from calendars and feeds that they share. Only ranges leave this module."""

import logging
from collections.abc import Callable
from datetime import datetime

from freebusy_itip._adapters.accounts import CalendarAccount
from freebusy_itip._adapters.calendars.busy_time import BusyReader
from freebusy_itip._adapters.calendars.dav import RemoteCalendar
from freebusy_itip._adapters.calendars.feeds import Feed
from freebusy_itip._core.availability.chances import Known, KnownBusy
from freebusy_itip._core.availability.events import BusyRules
from freebusy_itip._core.model.errors import BadSettings, TryLater
from freebusy_itip._core.model.spans import Span, intersect

log = logging.getLogger(__name__)


class Colleagues:
    def __init__(
        self, account: CalendarAccount, rules: BusyRules, find: Callable[[str], list[RemoteCalendar]]
    ) -> None:
        """`find` gives the calendars of a name or URL, with the owner's login."""
        self._account, self._rules, self._find = account, rules, find

    def busy(self, address: str, span: Span, now: datetime) -> KnownBusy:
        try:
            return self._read(address, span, now)
        except (TryLater, BadSettings):
            # The error would send the owner to the settings of their own calendars.
            log.warning(
                "The free/busy of %s cannot be read, and counts as unknown. See [colleagues].", address
            )
            return None

    def _read(self, address: str, span: Span, now: datetime) -> KnownBusy:
        # What they have declined is free, as the owner's own refusals are.
        account, rules = self._account, BusyRules(self._rules.zone, (address,), self._rules.all_day)
        if source := account.colleagues_feeds.get(address):
            return Feed(source, 1, rules, account.ca_file).busy_if_known(span, now)
        if name := account.colleagues_calendars.get(address):
            reader = BusyReader(account.mode, rules)
            found = (busy for one in self._find(name) for busy in reader.busy(one, span, (), exact=False))
            return Known(tuple(intersect(found, [span])), span)
        return None
