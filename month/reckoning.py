"""Whether the rules allow a meeting to be booked with no word from the owner.

It goes by the scenario and the default rules, at the moment of the cc, and uses none of the product's search.
"""

from collections.abc import Sequence
from datetime import timedelta

from freebusy_itip._core.model.spans import Span
from month.days import is_clear, is_within, slots
from month.scenario import Meeting, Plot

_BUFFER = timedelta(minutes=15)
_WIDEST_OFFER = (7.0, 20.0)  # in a guest's own day
_BY_PLOT = {
    Plot.SILENT: "the guest never answers",
    Plot.GROUP_WITH_SILENT: "a required guest never answers",
    Plot.DECLINES: "the guest does not want to meet",
    Plot.LONGER: "the guest asks for 60 minutes or more",
    Plot.EARLY: "the guest proposes a time outside the owner's windows",
}


def reckon(meeting: Meeting, owner_busy: Sequence[Span]) -> tuple[str | None, int]:
    """Why not, if not; and how many starts would suit everyone."""
    if meeting.plot in _BY_PLOT:
        return _BY_PLOT[meeting.plot], 0
    every = slots(meeting.wish.days, meeting.wish.minutes)
    theirs = [span for span in every if all(role.diary.allows(span) for role in meeting.roles)]
    free = [span for span in theirs if is_clear(span.padded(_BUFFER), owner_busy)]
    if not free:
        return "no slot in the owner's windows is free for all", 0
    zones = [role.diary.zone for role in meeting.roles]
    may_be_offered = any(all(is_within(span, _WIDEST_OFFER, zone) for zone in zones) for span in free)
    if not may_be_offered and meeting.plot is not Plot.PROPOSES:
        return "every slot is outside the guest's 7:00 to 20:00, where none may be offered", len(free)
    return None, len(free)
