"""What a guest wants."""

from freebusy_itip._core.model.reading import Doubt, Intent
from freebusy_itip._core.reading.words.clauses import Clause, Stance
from freebusy_itip._core.reading.words.doubts import is_hedged
from freebusy_itip._core.reading.words.message import Message
from freebusy_itip._core.reading.words.phrases.rows import Group, Rows

Verdict = Intent | Doubt
_LONG_NOTICE = 15  # unknown words


def guest_intent(message: Message) -> Verdict:
    found = message.found
    if message.has("bulk") and not found.picks:
        return Intent.OTHER
    if message.saying("automatic") and not (found.picks or message.saying("ask")):
        return Intent.OTHER
    if found.doubt:
        return found.doubt
    verdict = _about_the_booking(message) if message.context.booked else _about_a_time(message)
    return verdict or _without_a_time(message)


def _about_a_time(message: Message) -> Verdict | None:
    found, offered = message.found, message.context.offered
    refusals = message.saying("decline")
    goes_on = found.picks or found.proposes or found.days
    if refusals and not (goes_on or (message.stated.zones and all(map(_gives_up_something_else, refusals)))):
        return _firmly(message, refusals, Intent.DECLINE)
    if refusals or _cancellations(message):
        return Doubt.UNEXPLAINED
    if found.picks:
        return Intent.PICK
    if found.proposes:
        return Intent.PROPOSE
    weighed = (c for c in message.clauses if c.stance is Stance.YES or _leans(c))
    if any(rows.letters for clause in weighed for rows in clause.all(Rows)):
        return Doubt.WHICH_ROW
    if offered and _refuses_the_offer(message):
        return Intent.NONE_FIT
    return _to_an_offer(message) if offered else None


def _leans(clause: Clause) -> bool:
    is_own_view = clause.stance is Stance.UNKNOWN and clause.has("speaker") and not clause.strange
    return is_own_view or clause.has("maybe", "unsure")


def _firmly(message: Message, acts: list[Clause], intent: Intent) -> Verdict:
    """Ending a meeting cannot be undone, so any sign of a wish to meet after all is a doubt."""
    conditions = (c for c in message.clauses if c.link == "if" and c.stance in (Stance.NO, Stance.UNKNOWN))
    if is_hedged(message.clauses, acts) or any(
        c.sentence is act.sentence for c in conditions for act in acts
    ):
        return Doubt.TENTATIVE
    is_mixed = (
        message.saying("ask", "still_wanted", "until_then", "invite")
        or _moves(message)
        or message.has("either_way")
    )
    is_mixed = is_mixed or any(c.has("retraction") for c in message.clauses[message.clauses.index(acts[0]) :])
    is_choice = any(act.link == "or" or (act.sentence.is_question and not act.has("request")) for act in acts)
    return Doubt.UNEXPLAINED if is_mixed or is_choice else intent


def _cancellations(message: Message) -> list[Clause]:
    return [
        clause for clause in message.saying("cancel") if _is_of_the_meeting(clause, clause.cues["cancel"])
    ]


def _moves(message: Message) -> list[Clause]:
    """People also move house, switch jobs and push code."""
    return [
        clause
        for clause in message.saying("move")
        if not (
            clause.has("business", "story", "farewell")
            or (clause.is_about_a_thing and not clause.has("meeting"))
        )
        and (clause.has("rebook") or clause.strange < 1 + 2 * clause.has("meeting") + clause.has("request"))
    ]


def _is_of_the_meeting(clause: Clause, verb: int) -> bool:
    """Not "cancel my order": the verb's object is the meeting, or nothing else is named."""
    if clause.has("business", "venue", "busy", "no") or clause.cues.get("decline", verb) < verb:
        return False
    has_other_object = any(verb < at <= verb + 2 + clause.has("otherwise") for at in clause.strange_at)
    if clause.has("meeting"):
        return not has_other_object or clause.cues["meeting"] <= verb + 4
    return not has_other_object and all(at > verb for at in clause.strange_at)


def _refuses_the_offer(message: Message) -> bool:
    found = message.found
    if message.saying("none_fit") or found.refused >= {row.letter for row in message.context.offered}:
        return True
    refusals = [c for c in message.clauses if c.stance is Stance.NO and not c.whens and c.link != "if"]
    plain = [c for c in refusals if c.has("no", "yes", "good") and (not c.strange or message.saying("ask"))]
    plain += [clause for clause in refusals if found.days and not (clause.strange or clause.start)]
    return bool(plain or message.saying("other_time")) and not message.minutes


def _to_an_offer(message: Message) -> Verdict | None:
    """An answer that names no row, and does not turn them all down."""
    found, offered = message.found, message.context.offered
    if message.stated.zones and message.saying("convert") and not (found.days or found.refused):
        return None
    if found.days or found.parts or found.not_days or (message.minutes and not _agreements(message)):
        return Intent.ASK_TIMES
    if found.refused:
        return Intent.NONE_FIT if message.saying("ask") else Doubt.WHICH_ROW
    agreements = _agreements(message)
    if not agreements or message.unweighed:
        return None
    if len(offered) > 1:
        return None if message.stated.zones or message.saying("invite") else Doubt.WHICH_ROW
    if is_hedged(message.clauses, agreements):
        return Doubt.TENTATIVE
    if any(clause.stance is Stance.NO or clause.link == "but" for clause in message.clauses):
        return Doubt.UNEXPLAINED
    found.picks.append(offered[0].letter)
    return Intent.PICK


def _agreements(message: Message) -> list[Clause]:
    return [
        clause
        for clause in message.saying("yes", "good", "confirm", "approve")
        if clause.stance is not Stance.ASIDE
        and not (clause.strange or clause.sentence.is_question or clause.has("ask", "request"))
        and all(rows.group is Group.THOSE for rows in clause.all(Rows))
    ]


def _about_the_booking(message: Message) -> Verdict | None:
    found = message.found
    endings = _cancellations(message) + [c for c in message.saying("decline") if not c.has("cancel", "move")]
    moves = _moves(message)
    if found.picks:
        return _picked_again(message, bool(endings))
    if found.proposes or found.days:  # "see you on Friday" is a slip, or about something else
        wanted = [clause for clause in message.clauses if clause.stance is Stance.YES and clause.whens]
        is_farewell = all(clause.has("farewell") for clause in wanted) and not moves
        return Doubt.WHICH_DAY if is_farewell else Intent.RESCHEDULE
    wants_times = _asks_for_times(message) or message.saying("still_wanted")
    if moves or (wants_times and (endings or _cannot_come(message))):
        asks = any(clause.has("request") for clause in message.saying("ask", "move"))
        beside = [c for c in message.clauses if not asks or any(c.sentence is m.sentence for m in moves)]
        return Doubt.TENTATIVE if is_hedged(beside, moves, firm=False) else Intent.RESCHEDULE
    if endings and all(map(_gives_up_something_else, endings)):
        return Doubt.UNEXPLAINED
    if endings:
        return (
            Doubt.UNEXPLAINED
            if found.keeps_booking and message.saying("confirm")
            else _firmly(message, endings, Intent.CANCEL)
        )
    if message.context.offered and _refuses_the_offer(message):
        return Intent.NONE_FIT
    if (refusals := _cannot_come(message)) and any(c.has("rebook") and c.negations for c in message.clauses):
        return _firmly(message, refusals, Intent.CANCEL) if message.has("for_good") else Doubt.UNEXPLAINED
    if refusals:
        return Doubt.TENTATIVE if is_hedged(message.clauses, refusals) else Intent.RESCHEDULE
    return _booking_stands(message)


def _asks_for_times(message: Message) -> list[Clause]:
    """Once a time is booked, a passing wish to talk is no wish for another."""
    asks = message.saying("ask")
    if message.context.booked is None:
        return asks
    is_kept = message.saying("until_then")
    return [c for c in asks if c.sentence.is_question or c.has("request") or not (c.strange > 1 or is_kept)]


def _gives_up_something_else(clause: Clause) -> bool:
    """ "We no longer need the warehouse" may or may not end the meeting."""
    verb = clause.cues.get("decline", clause.end)
    return not clause.has("meeting", "meet", "cancel") and any(at > verb for at in clause.strange_at)


def _picked_again(message: Message, ends_it: bool) -> Verdict:
    spans = {row.span.start for row in message.context.offered if row.letter in message.found.picks}
    if message.context.booked and spans == {message.context.booked.start} and not ends_it:
        message.found.picks.clear()
        return Intent.SOCIAL
    return Doubt.UNEXPLAINED if ends_it or message.has("as_planned") else Intent.PICK


def _cannot_come(message: Message) -> list[Clause]:
    refusals = [clause for clause in message.clauses if clause.stance is Stance.NO and clause.link != "if"]
    if message.found.refuses_booking:
        plain = [c for c in refusals if c.whens and (c.has("no", "busy") or not c.strange)]
        return [] if message.saying("confirm", "as_planned") else plain
    return [
        c
        for c in refusals
        if c.has("no", "yes")
        and not (c.whens or c.strange or c.has("move", "cancel", "business", "medium"))
        and (c.has("meeting") or not message.saying("confirm", "farewell"))
    ]


def _booking_stands(message: Message) -> Verdict | None:
    wanted = [clause for clause in message.clauses if clause.stance is Stance.YES]
    if message.minutes and any(clause.has("request", "length_wish") for clause in wanted):
        return Intent.RESCHEDULE
    if message.found.parts or any(c.whens and c.has("instead", "correction", "prefer") for c in wanted):
        return Intent.RESCHEDULE if message.found.parts else Doubt.UNEXPLAINED
    if message.saying("ask") and message.saying("rebook", "none_fit"):
        return Intent.RESCHEDULE
    if message.has("hedge") or any(
        c.has("cancel", "move")
        and not (c.negations or c.strange or c.has("past", "story", "business", "venue", "thing"))
        for c in message.clauses
    ):
        return None if message.has("manners") else Doubt.TENTATIVE
    is_plain = not (message.saying("invite", "ask") or message.stated.zones or asks_something_else(message))
    if any(clause.has("other_time") for clause in wanted):
        return Doubt.WHICH_TIME
    is_plain = is_plain and not message.has("business", "venue")
    return Intent.SOCIAL if is_plain and (message.found.keeps_booking or _agreements(message)) else None


def _without_a_time(message: Message) -> Verdict:
    found = message.found
    if message.saying("invite"):
        return Intent.WILL_SEND_INVITE
    is_open = not (message.context.offered or message.context.booked)
    asks = _asks_for_times(message) or (is_open and (message.saying("meet") or message.minutes))
    if message.stated.zones and message.stated.theirs and not (asks and is_open):
        return Intent.STATE_ZONE
    if asks or (is_open and (found.days or found.not_days or found.parts)):
        return Intent.RESCHEDULE if message.context.booked else Intent.ASK_TIMES
    if message.stated.unknown or (message.saying("rezone") and message.context.offered):
        return Doubt.WHICH_ZONE
    return _not_scheduling(message)


def _not_scheduling(message: Message) -> Verdict:
    if message.has("hedge"):
        return Doubt.TENTATIVE
    if any(clause.strange < 2 and not clause.has("business") for clause in message.saying("cancel")):
        return Doubt.UNEXPLAINED
    is_business = message.has("business", "booking_link") or asks_something_else(message)
    unweighed = [c for c in message.unweighed if message.context.offered or not c.is_about_a_thing]
    is_notice = _strange_words(message) >= _LONG_NOTICE and not message.has("meet", "meeting")
    if is_notice and not (message.context.offered or message.context.booked) and unweighed:
        return Intent.OTHER
    if unweighed and not (is_business or (message.context.booked and message.has("social"))):
        return Doubt.UNEXPLAINED
    if message.context.booked and message.has("social") and not _wants_something(message):
        is_business = False
    if is_business or (message.has("errand") and not message.has("social", "confirm")):
        return Intent.OTHER
    refusals = [c for c in message.clauses if c.stance in (Stance.NO, Stance.TORN) and not c.whens]
    is_negative = any(
        not (c.strange or c.has("move", "cancel", "busy") or c.link in ("and", "so")) for c in refusals
    )
    is_content = message.context.booked and message.saying("confirm", "good")
    if (message.has("social") or is_content) and not is_negative:
        return Intent.SOCIAL
    is_settled = message.context.booked and not refusals
    is_long = _strange_words(message) >= (2 if is_settled and _is_told(message) else 5)
    return Intent.OTHER if is_long and not message.context.offered else Doubt.UNEXPLAINED


def _strange_words(message: Message) -> int:
    return sum(clause.strange for clause in message.clauses)


def _is_told(message: Message) -> bool:
    """Whether it is in whole sentences, and so no shorthand that we fail to follow."""
    return message.has("narration") and not message.has("desist", "move", "cancel")


def _wants_something(message: Message) -> bool:
    """Whether the business in a friendly note is more than a passing mention."""
    topics = [clause for clause in message.clauses if clause.has("business", "booking_link")]
    return asks_something_else(message) or any(
        clause.strange < 2 and not clause.has("social") and clause.sentence.tags.isdisjoint(("past", "story"))
        for clause in topics
    )


def _asks_about_a_row(clause: Clause) -> bool:
    """ "How long is B?"."""
    is_only_rows = len(clause.all(Rows)) == len(clause.phrases)
    return is_only_rows and clause.stance is Stance.UNKNOWN and clause.has("query", "business")


def asks_something_else(message: Message) -> bool:
    """Whether some question or request is not about when to meet."""
    about_time = {
        id(clause.sentence)
        for clause in message.clauses
        if (clause.phrases and clause.stance is not Stance.ASIDE and not _asks_about_a_row(clause))
        or clause.has(
            "ask", "move", "cancel", "none_fit", "meet", "pleasantry", "convert", "invite", "other_time"
        )
        or (clause.has("yes", "good") and not (clause.strange or clause.has("errand", "business", "query")))
    }
    asking = (c for c in message.clauses if c.sentence.is_question or (c.has("request") and c.strange))
    return any(id(clause.sentence) not in about_time for clause in asking)
