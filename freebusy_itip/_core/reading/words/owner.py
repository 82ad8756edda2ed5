"""What the owner wants: to hand a thread over, to take it back, or to answer a question."""

from freebusy_itip._core.model.reading import Doubt, Intent
from freebusy_itip._core.reading.words.clauses import Clause, Stance
from freebusy_itip._core.reading.words.message import Message

_ANSWER_WORDS = ("approve", "refuse", "offer")
_ABOUT_BOOKING = ("cancel", "move", "ask", "myself", "meet", "invite", "none_fit", "decline")


def owner_intent(message: Message, names_details: bool) -> Intent | Doubt:
    if message.saying("stop"):
        return Intent.STOP
    if message.saying("take") or (message.has("agent") and not _opens_with_answer(message)):
        return _handing_over(message)
    answer = _answer(message, names_details)
    if answer is not None:
        return answer
    present = [c for c in message.clauses if not c.has("past", "farewell")]
    if _has_wish(message) or names_details or any(_is_about_booking(clause) for clause in present):
        return Intent.ABOUT_BOOKING
    is_chat = (
        message.has("social", "past", "farewell") or sum(clause.strange for clause in message.clauses) >= 2
    )
    if message.has("approve", "hedge"):
        return Doubt.UNEXPLAINED
    return Intent.SOCIAL if is_chat else Doubt.NOTHING_KNOWN


def _is_about_booking(clause: Clause) -> bool:
    names_a_time = clause.stance in (Stance.YES, Stance.NO) and bool(clause.whens)
    return names_a_time or (clause.has(*_ABOUT_BOOKING) and (clause.has("meeting") or clause.strange < 3))


def _handing_over(message: Message) -> Intent | Doubt:
    if message.saying("cancel", "refuse_anywhere", "myself") or any(c.has("stop") for c in message.clauses):
        return Doubt.UNEXPLAINED if message.has("stop", "myself") else Intent.ABOUT_BOOKING
    if message.has("retraction") or any(
        clause.has("meeting", "meet") or not (clause.strange or clause.has("whereabouts"))
        for clause in message.unweighed
    ):
        return Doubt.UNEXPLAINED
    return message.found.doubt or Intent.TAKE


def _has_wish(message: Message) -> bool:
    found = message.found
    return bool(
        found.proposes or found.days or found.not_days or found.parts or found.doubt or message.minutes
    )


def _spoken(message: Message) -> list[Clause]:
    """The clauses after any greeting."""
    return [
        c
        for c in message.clauses
        if c.strange or c.phrases or not c.has("greeting", "agent") or c.has(*_ANSWER_WORDS)
    ]


def _opens_with_answer(message: Message) -> bool:
    spoken = _spoken(message)
    return bool(spoken) and spoken[0].has(*_ANSWER_WORDS) and not spoken[0].strange and len(spoken) == 1


def _answer(message: Message, names_details: bool) -> Intent | Doubt | None:
    """An answer to a question of ours. Only a bare yes approves."""
    spoken = _spoken(message)
    if not spoken:
        return None
    if message.saying("offer") and message.minutes:
        return Doubt.TENTATIVE if _is_qualified(message, "if") else Intent.OFFER_LENGTH
    first = spoken[0]
    if not (first.has("approve", "refuse") or message.has("refuse_anywhere")):
        return None
    if _has_wish(message) or names_details or any(c.whens and c.stance is not Stance.ASIDE for c in spoken):
        return Doubt.TENTATIVE if message.found.doubt else Intent.ABOUT_BOOKING
    if first.has("approve") and not message.has("refuse_anywhere"):
        return _approval(message, spoken)
    return _refusal(message, spoken)


def _is_qualified(message: Message, *links: str) -> bool:
    return message.has("hedge", "maybe", "unsure", "retraction") or any(
        clause.link in links or clause.sentence.is_question for clause in message.clauses
    )


def _approval(message: Message, spoken: list[Clause]) -> Intent | Doubt | None:
    if _is_qualified(message, "if", "but", "except", "or") or message.has(
        "only", "not_yet", *_ABOUT_BOOKING[:4]
    ):
        return Doubt.TENTATIVE
    if any(clause.negations or clause.has("no", "refuse") for clause in spoken):
        return Doubt.UNEXPLAINED
    if not (spoken[0].strange or any(map(_may_be_a_condition, spoken))):
        return Intent.APPROVE
    is_chat = message.has("social", "past") and not message.has("approve_outright")
    return Intent.SOCIAL if is_chat else Doubt.UNEXPLAINED


def _may_be_a_condition(clause: Clause) -> bool:
    if clause.has("social", "vouching") or (clause.has("approve", "good") and not clause.strange):
        return False
    return bool(clause.strange) or clause.end - clause.start > 3


def _refusal(message: Message, spoken: list[Clause]) -> Intent | Doubt | None:
    if _is_qualified(message, "if", "except", "or") or message.has("not_yet", "move", "ask", "myself"):
        return Doubt.TENTATIVE
    outright = [clause for clause in spoken if clause.has("refuse_anywhere")]
    if any(
        clause.negations and clause.cues["not"] < clause.cues["refuse_anywhere"] for clause in outright
    ) or message.saying("approve"):
        return Doubt.UNEXPLAINED
    return Intent.DECLINE if outright or not any(clause.strange for clause in spoken) else None
