"""What a guest wants."""

from freebusy_itip._core.model.reading import Doubt, Intent
from freebusy_itip._core.reading.words.acts import (
    Verdict,
    agreements_in,
    cancellations_in,
    firmly,
    gives_up_something_else,
    refuses_the_offer,
    requests_for_times,
    withdrawals_in,
)
from freebusy_itip._core.reading.words.booked import about_the_booking
from freebusy_itip._core.reading.words.chat import not_scheduling
from freebusy_itip._core.reading.words.clauses import Clause, Stance
from freebusy_itip._core.reading.words.doubts import is_hedged
from freebusy_itip._core.reading.words.message import Message
from freebusy_itip._core.reading.words.phrases.rows import Rows


def guest_intent(message: Message) -> Verdict:
    found = message.found
    if message.has("bulk") and not found.picks:
        return Intent.OTHER
    if message.saying("automatic") and not (found.picks or message.saying("ask")):
        return Intent.OTHER
    if found.doubt:
        return found.doubt
    if verdict := _bare_answer(message):
        return verdict
    verdict = about_the_booking(message) if message.context.booked else _about_a_time(message)
    return verdict or _without_a_time(message)


def _about_a_time(message: Message) -> Verdict | None:
    found, offered = message.found, message.context.offered
    wants_others = message.saying("none_fit", "ask")  # "I must decline all three. Any others?"
    refusals = [clause for clause in message.saying("decline") if not (clause.whens and wants_others)]
    refusals += [clause for clause in cancellations_in(message) if offered and not clause.whens]
    refusals += withdrawals_in(message)
    goes_on = found.picks or found.proposes or found.days
    if refusals and not (goes_on or (message.stated.zones and all(map(gives_up_something_else, refusals)))):
        return firmly(message, refusals, Intent.DECLINE)
    if refusals or cancellations_in(message):
        return Doubt.UNEXPLAINED
    if found.picks:
        return Intent.PICK
    if found.proposes:
        return Intent.PROPOSE
    weighed = (c for c in message.clauses if c.stance is Stance.YES or _leans(c))
    if any(rows.letters for clause in weighed for rows in clause.all(Rows)):
        return Doubt.WHICH_ROW
    if offered and refuses_the_offer(message):
        return Intent.NONE_FIT
    return _to_an_offer(message) if offered else None


def _leans(clause: Clause) -> bool:
    is_own_view = clause.stance is Stance.UNKNOWN and clause.has("speaker") and not clause.strange
    is_conditional = clause.stance is Stance.UNKNOWN and clause.link == "if" and clause.has("yes", "good")
    return is_own_view or is_conditional or clause.has("maybe", "unsure")


def _to_an_offer(message: Message) -> Verdict | None:
    """An answer that names no row, and does not turn them all down."""
    found, offered = message.found, message.context.offered
    is_of_zones = message.context.asked_zone or message.saying("convert")
    if message.stated.zones and is_of_zones and not (found.days or found.refused):
        return None
    if found.days and set(found.days).isdisjoint(message.scene.row_days) and not message.minutes:
        return Intent.NONE_FIT
    if found.days or found.parts or found.not_days or (message.minutes and not agreements_in(message)):
        return Intent.ASK_TIMES
    if found.refused:
        return Intent.NONE_FIT if message.saying("ask") else Doubt.WHICH_ROW
    agreements = agreements_in(message)
    if not agreements or message.unweighed:
        return None
    if len(offered) > 1:
        return None if message.stated.zones or message.saying("invite") else Doubt.WHICH_ROW
    if is_hedged(message.clauses, agreements):
        found.maybes.append(offered[0].letter)
        return Doubt.TENTATIVE
    if any(clause.stance is Stance.NO or clause.link == "but" for clause in message.clauses):
        return Doubt.UNEXPLAINED
    found.picks.append(offered[0].letter)
    return Intent.PICK


def _bare_answer(message: Message) -> Verdict | None:
    """A mere "no" or "maybe" to the only row."""
    offered = message.context.offered
    if len(offered) != 1 or offered[0].span == message.context.booked or message.has("cancel", "decline"):
        return None
    spoken = [c for c in message.clauses if not c.has("greeting", "social", "sign_off")]
    if not spoken or any(c.strange or c.phrases or c.sentence.is_question for c in spoken):
        return None
    if all(clause.has("maybe", "unsure") for clause in spoken):
        message.found.maybes.append(offered[0].letter)
        return Doubt.TENTATIVE
    is_no = all(clause.stance is Stance.NO and not clause.has("narration") for clause in spoken)
    return Intent.NONE_FIT if is_no else None


def _wants_to_meet(message: Message) -> bool:
    wishes = [clause for clause in message.saying("meeting") if clause.stance is Stance.YES]
    is_wished = any(c.has("yes") and c.strange < 2 for c in wishes) and not message.has("business")
    is_wished = is_wished or any(c.has("request") and c.strange < 2 for c in message.saying("take"))
    return bool(message.saying("meet") or message.minutes or is_wished)


def _without_a_time(message: Message) -> Verdict:
    found = message.found
    if message.saying("invite"):
        return Intent.WILL_SEND_INVITE
    is_open = not (message.context.offered or message.context.booked)
    asks = requests_for_times(message) or (is_open and _wants_to_meet(message))
    states_one = message.context.asked_zone or (message.stated.theirs and not (asks and is_open))
    if message.stated.zones and states_one:
        return Intent.STATE_ZONE
    if asks or (is_open and (found.days or found.not_days or found.parts)):
        return Intent.RESCHEDULE if message.context.booked else Intent.ASK_TIMES
    if message.stated.unknown or (message.saying("rezone") and message.context.offered):
        return Doubt.WHICH_ZONE
    return not_scheduling(message)
