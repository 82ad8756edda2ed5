"""The last check on a guest's words: what would be acted on must have been plainly said.

No list holds every way to hedge, correct oneself or tell a story. So these rules look at where the words
that we cannot follow stand, and not at which they are.
"""

from itertools import pairwise, takewhile

from freebusy_itip._core.model.reading import Doubt, Intent
from freebusy_itip._core.reading.words.acts import Verdict
from freebusy_itip._core.reading.words.clauses import Clause, Stance
from freebusy_itip._core.reading.words.findings import is_the_booking
from freebusy_itip._core.reading.words.message import Message
from freebusy_itip._core.reading.words.phrases.clocks import Clock, SameTime
from freebusy_itip._core.reading.words.phrases.days import Days
from freebusy_itip._core.reading.words.phrases.lengths import Length, Shift
from freebusy_itip._core.reading.words.phrases.rows import Rows
from freebusy_itip._core.reading.words.phrases.scan import Stray
from freebusy_itip._core.reading.words.phrases.zones import Said, Zone
from freebusy_itip._core.reading.words.places import shared
from freebusy_itip._core.reading.words.sentences import Cursor
from freebusy_itip._core.reading.words.slots import Slot

_MOST_UNKNOWN = 2  # words, in a clause that takes a row or names a time
_CHATTY = 5  # unknown words, in the whole message
_LABEL = 3  # words and marks beside a zone
_PARTIES = ("speaker", "you", "here", "request", "meet", "meeting")
_ENDINGS = ("cancel", "decline", "without_me", "for_good")
_ADDING = ("also", "likewise", "prefer", "or", "otherwise")


def if_borne_out(verdict: Verdict, message: Message) -> Verdict:
    """The verdict, or else why it is not safe to act on."""
    if isinstance(verdict, Doubt) or verdict is Intent.OTHER:
        return verdict
    if verdict in (Intent.CANCEL, Intent.DECLINE):
        return verdict if _is_safe_to_end(message) else Doubt.UNEXPLAINED
    if _is_zone_in_doubt(message):
        return Doubt.WHICH_ZONE
    return verdict if _is_safe_to_take(message) else Doubt.UNEXPLAINED


def _before(clause: Clause, message: Message) -> list[Clause]:
    """The earlier clauses of its sentence."""
    return [c for c in message.clauses if c.sentence is clause.sentence and c.start < clause.start]


def _after(clause: Clause, message: Message) -> list[Clause]:
    return message.clauses[message.clauses.index(clause) + 1 :]


def _is_safe_to_take(message: Message) -> bool:
    found = message.found
    kinds = (Rows, Clock, SameTime, Shift, *([Days] if found.picks else []))
    answers = [clause for clause in message.clauses if clause.stance is Stance.YES and clause.names(*kinds)]
    if not (answers and (found.picks or found.times)):
        return True
    is_single = len(set(found.picks)) < 2 and len(set(found.times)) < 2
    return (
        all(_is_an_answer(answer, message) for answer in answers)
        and (is_single or _are_alternatives(answers, message))
        and not _is_overturned(answers[-1], message)
        and not any(map(_may_be_a_correction, _after(answers[-1], message)))
    )


def _is_an_answer(clause: Clause, message: Message) -> bool:
    """Whether the writer says this of the meeting, and does not just tell or wonder."""
    before = _before(clause, message)
    if (
        clause.strange > _MOST_UNKNOWN
        or _is_of_something_else(clause)
        or _hangs_on_unknown_words(clause, before)
    ):
        return False
    if clause.names(Rows) or not clause.names(Clock, SameTime, Shift):
        return _takes_a_row(clause, message)
    return clause.sentence.is_question or _offers_a_time(clause, before, message)


def _is_of_something_else(clause: Clause) -> bool:
    """ "Normally B works", "why does B work?", "have the report ready at 3"."""
    if clause.names(Rows):
        return clause.has("habitual") or (clause.has("query") and clause.sentence.is_question)
    return clause.has("habitual") or (clause.has("business") and not clause.has("meet", "meeting", "scruple"))


def _hangs_on_unknown_words(clause: Clause, before: list[Clause]) -> bool:
    """ "Do you know if B works?", "he is in court (as a witness) during B"."""
    if not before or before[-1].stance is Stance.YES:
        return False
    opening = clause.sentence.marks[before[-1].start]
    is_inverted = "inquiry" in opening and not clause.sentence.is_question  # "should it rain, B"
    is_condition = ("if" in opening or is_inverted) and before[-1].strange > 0
    if (is_condition and clause.link == ",") or (clause.link == "if" and before[-1].has("reported")):
        return True
    is_fragment = clause.is_assumed and clause.link in (",", "and", "or", "if")
    return is_fragment and not clause.sentence.is_question and any(c.strange for c in before)


def _takes_a_row(clause: Clause, message: Message) -> bool:
    """Without its letter, a row must be taken wholly in words that we know."""
    if any(days.past for days in clause.all(Days)) or _is_one_more_excuse(clause, message):
        return False
    if not (_is_lettered(clause) or clause.names(Clock, Shift, SameTime)):
        return not clause.strange or clause.has("meeting")
    is_led_up_to = any(at < clause.whens[0].start for at in clause.strange_at)
    return not (is_led_up_to and clause.has("inquiry"))  # "should we berth in time, then B"


def _is_one_more_excuse(clause: Clause, message: Message) -> bool:
    """ "A is out. C, school play": with no yes, the unknown words beside a row may be a reason."""
    beside = [c for c in _after(clause, message)[:1] if c.sentence is clause.sentence and c.link != "so"]
    is_glossed = any(c.stance is Stance.UNKNOWN and c.strange and not c.has("request") for c in beside)
    return clause.is_assumed and is_glossed and bool(message.found.refused)


def _is_lettered(clause: Clause) -> bool:
    return any(rows.letters and not rows.by_place for rows in clause.all(Rows))


def _offers_a_time(clause: Clause, before: list[Clause], message: Message) -> bool:
    """A time stands bare, or beside a yes. Among unknown words, it also needs one of us in its sentence."""
    first = clause.whens[0].start
    lead = first - clause.start - bool(clause.link)  # the words before the time
    has_words = lead > 1 and any(at < first for at in clause.cues.values())
    if clause.is_assumed and has_words and clause.link not in ("if", "or"):  # "need it by noon"
        return clause.has("meet", "meeting")
    if not clause.sentence.tags.isdisjoint(_PARTIES) or message.has("asks_assent", "prefer"):
        return True
    is_told = lead > 1 and clause.link != "so" and any(c.strange for c in before)
    is_its_subject = lead == 0 and not clause.is_assumed
    has_a_topic = any(at > 0 for at in clause.strange_at) or clause.has("venue")
    return not (is_told or (has_a_topic and _is_chatty(message) and not is_its_subject))


def _is_chatty(message: Message) -> bool:
    return sum(clause.strange for clause in message.clauses) > _CHATTY


def _are_alternatives(answers: list[Clause], message: Message) -> bool:
    """A second answer must be joined to the first, or it may be instead of it."""
    if any(len(c.all(Clock)) > max(len(c.all(Days)), len(c.all(Zone)), 1) for c in answers):
        return False
    return all(
        _is_joined(one, other, message)
        for one, other in pairwise(answers)
        if any(one.names(kind) and other.names(kind) for kind in (Rows, Clock))
    )


def _is_joined(one: Clause, other: Clause, message: Message) -> bool:
    if other.link in ("or", "and") or one.has("prefer") or not other.sentence.tags.isdisjoint(_ADDING):
        return True
    between = takewhile(lambda clause: clause is not other, _after(one, message))
    if not all(clause.stance is Stance.YES and clause.phrases for clause in between):
        return False
    if one.sentence is other.sentence:
        return other.link != "so"
    is_hasty = "dismay" in other.sentence.marks[0] or other.has("length_wish")  # "Sorry, B", "make it B"
    return one.sentence.tokens[-1].text == "\n" or (other.is_assumed == one.is_assumed and not is_hasty)


def _may_be_a_correction(clause: Clause) -> bool:
    """A row, or an hour with no day of its own, that is neither taken nor plainly refused."""
    if clause.link == "except" or clause.stance is Stance.ASIDE or clause.has("busy", "counted"):
        return False
    if _is_lettered(clause):
        return clause.stance is Stance.UNKNOWN
    is_refused = clause.stance is Stance.NO and not (clause.has("yes") or clause.strange)
    return clause.names(Clock, Stray) and not (is_refused or clause.names(Days) or clause.is_about_a_thing)


def _is_overturned(act: Clause, message: Message) -> bool:
    """Whether the rest of its sentence, or the next, may take it back."""
    later = _after(act, message)
    near = [c for c in later if c.sentence is act.sentence or c.sentence is later[0].sentence]
    wavers = any(clause.has("unsure", "maybe") and clause.has("speaker") for clause in near[:2])
    awaits = any(clause.link == "so" and clause.has("awaiting") and clause.strange for clause in near[:1])
    return (
        (wavers and not message.found.maybes)
        or awaits
        or any(map(_may_be_a_catch, near))
        or _has_second_thoughts(act, message)
    )


def _may_be_a_catch(clause: Clause) -> bool:
    """A "but" that leads to nothing that we can follow."""
    is_followed = clause.names(Length, Zone) or clause.has("request", "social", "meet")
    is_followed = is_followed or (clause.stance is Stance.NO and bool(clause.whens))
    is_plain = clause.stance is Stance.YES or not (clause.strange or clause.has("past", "story", "not"))
    return clause.link == "but" and not (is_followed or is_plain)


def _has_second_thoughts(act: Clause, message: Message) -> bool:
    """An "oops" or a "wait" comes after it, and we did not see what was put right."""
    if any(clause.has("correction") for clause in [*_before(act, message), act]):
        return False
    turns = (c for c in _after(act, message) if c.sentence is not act.sentence and not c.whens)
    return any(clause.has("correction") or "dismay" in clause.sentence.marks[0] for clause in turns)


def _is_safe_to_end(message: Message) -> bool:
    """Ending a meeting cannot be undone."""
    endings = message.saying(*_ENDINGS)
    if not endings:
        return True
    last = endings[-1]
    later = _after(last, message)
    return (
        any(_is_their_own_ending(ending, message) for ending in endings)
        and not _is_overturned(last, message)
        and not any(c.sentence.is_question and c.sentence is not last.sentence for c in later)
        and not any(slot.clause in later and _may_be_another_day(slot, message) for slot in message.slots)
    )


def _is_their_own_ending(clause: Clause, message: Message) -> bool:
    """Not "Sam said to cancel", nor "cancel container booking 55120"."""
    lead = _before(clause, message)[-1:] if clause.link in (",", ":") else []
    is_reported = any(c.has("reported", "habitual") for c in [*lead, clause])
    return not (is_reported or (message.context.booked and _may_end_something_else(clause, message)))


def _may_end_something_else(clause: Clause, message: Message) -> bool:
    """What is given up must be the meeting, or else the message must speak of no other thing."""
    tag = next(tag for tag in _ENDINGS if clause.has(tag))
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


def _is_zone_in_doubt(message: Message) -> bool:
    """We passed over a time in another zone, or took the zone from a remark."""
    stated, sent = message.stated, message.context.sent
    named = [(clause, zone) for clause in message.clauses for zone in clause.all(Zone) if zone.zones]
    taken = [clause for clause, zone in named if shared(zone.zones, stated.zones, sent)]
    rivals = [(clause, zone) for clause, zone in named if not shared(zone.zones, stated.zones, sent)]
    labelled = (clause for clause, zone in rivals if zone.said is Said.LABEL and clause.names(Clock))
    if message.found.times and any(clause.stance is not Stance.YES for clause in labelled):
        return True
    if not stated.zones:
        return bool(message.found.times) and any(_follows_a_time(clause, message) for clause, _ in rivals)
    return bool(stated.zone) and not stated.on_clock and not any(_claims_its_zone(c, message) for c in taken)


def _follows_a_time(clause: Clause, message: Message) -> bool:
    """ "At 3, which is in my part of the world, Adelaide"."""
    is_addressee = clause.sentence.is_question and clause.link == ","  # "at 3, Charlotte?"
    return not is_addressee and any(
        c.stance is Stance.YES and c.names(Clock) for c in _before(clause, message)
    )


def _claims_its_zone(clause: Clause, message: Message) -> bool:
    """It is the writer's, or asked for, or a mere label such as "(all Central)"."""
    ends = (phrase.end for phrase in clause.phrases if isinstance(phrase.meaning, Zone))
    following = [Cursor(clause.sentence, end) for end in ends]
    if all(word.token().is_capitalised or word.sees("counted") for word in following):
        return False  # "Boston Consulting", "Singapore dollars"
    if clause.is_about_a_thing and not clause.has("whereabouts", "convert"):
        return False
    other_tokens = clause.end - clause.start - sum(phrase.end - phrase.start for phrase in clause.phrases)
    is_theirs = clause.has("whereabouts", "convert", "speaker", "request", "here", "own")
    return is_theirs or other_tokens <= _LABEL or not _is_chatty(message)
