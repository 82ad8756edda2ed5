"""The last check on a guest's words: what would be acted on must have been plainly said.

No list holds every way to hedge, correct oneself or tell a story. So these rules look at where the words
that we cannot follow stand, and not at which they are.
"""

from freebusy_itip._core.model.reading import Doubt, Intent
from freebusy_itip._core.reading.words.acts import Verdict
from freebusy_itip._core.reading.words.evidence.answers import is_safe_to_take
from freebusy_itip._core.reading.words.evidence.endings import is_safe_to_end
from freebusy_itip._core.reading.words.evidence.zones import is_zone_in_doubt
from freebusy_itip._core.reading.words.message import Message


def if_borne_out(verdict: Verdict, message: Message) -> Verdict:
    """The verdict, or else why it is not safe to act on."""
    if isinstance(verdict, Doubt) or verdict is Intent.OTHER:
        return verdict
    if verdict in (Intent.CANCEL, Intent.DECLINE):
        return verdict if is_safe_to_end(message) else Doubt.UNEXPLAINED
    if is_zone_in_doubt(message):
        return Doubt.WHICH_ZONE
    return verdict if is_safe_to_take(message) else Doubt.UNEXPLAINED
