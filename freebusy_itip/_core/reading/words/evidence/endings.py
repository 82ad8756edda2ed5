"""Whether a guest really ends this meeting, which cannot be undone."""

from freebusy_itip._core.reading.words.acts import ENDINGS
from freebusy_itip._core.reading.words.clauses import Clause, Stance
from freebusy_itip._core.reading.words.evidence.afterthoughts import is_overturned
from freebusy_itip._core.reading.words.findings import is_the_booking
from freebusy_itip._core.reading.words.message import Message
from freebusy_itip._core.reading.words.phrases.days import Days
from freebusy_itip._core.reading.words.phrases.rows import Rows
from freebusy_itip._core.reading.words.slots import Slot


def is_safe_to_end(message: Message) -> bool:
    endings = message.saying(*ENDINGS)
    if not endings:
        return True
    last = endings[-1]
    later = message.after(last)
    return (
        any(_is_their_own_ending(ending, message) for ending in endings)
        and not is_overturned(last, message)
        and not any(c.sentence.is_question and c.sentence is not last.sentence for c in later)
        and not any(slot.clause in later and _may_be_another_day(slot, message) for slot in message.slots)
    )


def _is_their_own_ending(clause: Clause, message: Message) -> bool:
    """Not "Sam said to cancel", nor "cancel container booking 55120"."""
    lead = message.before(clause)[-1:] if clause.link in (",", ":") else []
    is_reported = any(c.has("reported", "habitual") for c in [*lead, clause])
    if message.context.booked:
        return not (is_reported or _may_end_something_else(clause, message))
    is_away = any(c.stance is Stance.NO and c.names(Days) for c in message.before(clause))
    return not (is_reported or is_away or clause.names(Rows))  # "I must say no to these"


def _may_end_something_else(clause: Clause, message: Message) -> bool:
    """What is given up must be the meeting, or else the message must speak of no other thing."""
    tag = next(tag for tag in ENDINGS if clause.has(tag))
    end = clause.sentence.marks[clause.cues[tag]][tag].end
    noun = min((clause.cues[each] for each in ("meeting", "meet") if clause.has(each)), default=clause.end)
    if noun < end:
        return False
    timed = {at for phrase in clause.phrases for at in range(phrase.start, phrase.end)}
    is_named = end < noun and end not in timed and clause.sentence.tokens[end].is_capitalised
    is_other = end in clause.strange_at or (end + 1 in clause.strange_at and tag != "cancel")
    is_bare = tag == "decline" and noun == clause.end and not message.has("meet", "meeting")
    return is_named or is_other or clause.has("nth") or (is_bare and message.has("business"))


def _may_be_another_day(slot: Slot, message: Message) -> bool:
    """ "Cancel Friday and find me something on Monday"."""
    is_coming = slot.days is not None and not (slot.days.past or slot.days.wide)
    return is_coming and slot.stance is Stance.UNKNOWN and not is_the_booking(slot, message.scene)
