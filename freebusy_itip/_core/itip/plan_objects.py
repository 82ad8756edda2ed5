"""A plan as iCalendar: for the log and the export in full, and for a feed without anybody's address."""

from datetime import datetime
from hashlib import sha256

from icalendar import Component, Event, Journal, Todo

from freebusy_itip._core.itip.components import new_event
from freebusy_itip._core.itip.people import attendee_value
from freebusy_itip._core.itip.text import Text, one_line
from freebusy_itip._core.itip.write_times import TimeWriter, utc_value
from freebusy_itip._core.model.booking import Attendee, Partstat, Timing
from freebusy_itip._core.model.plan import Answer, Item, PlanState
from freebusy_itip._core.model.thread import Thread

PARTSTATS = {Answer.YES: Partstat.ACCEPTED, Answer.MAYBE: Partstat.TENTATIVE, Answer.NO: Partstat.DECLINED}
ANSWERS = {partstat: answer for answer, partstat in PARTSTATS.items()}
_EVENT_STATUS = {PlanState.PROPOSED: "TENTATIVE", PlanState.CONFIRMED: "CONFIRMED"}
_RECORD_STATUS = {PlanState.PROPOSED: "DRAFT", PlanState.CONFIRMED: "FINAL"}


def state_of(thread: Thread) -> PlanState:
    if thread.live_booking:
        return PlanState.CONFIRMED
    if thread.holds:
        return PlanState.PROPOSED
    called_off = thread.booking or (thread.plan and thread.plan.cancelled)
    return PlanState.CANCELLED if called_off else PlanState.LAPSED


def plan_components(thread: Thread, now: datetime) -> list[Component]:
    """A VJOURNAL with every answer, and a VTODO for each thing to bring. The hold or booking is apart."""
    if not (plan := thread.plan):
        return []
    record = Journal()
    _describe(record, _uid(thread), now, plan.title)
    record.add("DTSTART", utc_value(plan.span.start))
    record.add("STATUS", _RECORD_STATUS.get(state_of(thread), "CANCELLED"))
    record.add("X-FREEBUSY-MIN-YES", Text(str(plan.min_yes)))
    for words in filter(None, [plan.place, plan.note]):
        record.add("DESCRIPTION", Text(words))
    for friend in thread.guests:
        answer = plan.answer_of(friend.address)
        partstat = PARTSTATS[answer] if answer else Partstat.NEEDS_ACTION
        record.add(
            "ATTENDEE", attendee_value(Attendee(friend.address, friend.person.name, partstat=partstat))
        )
    for visitor in plan.visitors:
        record.add("COMMENT", Text(f"{visitor.name}, by link: {plan.answer_of(visitor.key) or 'no answer'}"))
    for uid in sorted(thread.event_uids):
        record.add("RELATED-TO", Text(uid))
    return [record, *(_todo(thread, item, now) for item in plan.items)]


def feed_event(thread: Thread, changed: datetime, description: str) -> Event:
    """One UID for the plan's whole life, so that a subscriber sees one event change."""
    plan = thread.plan
    assert plan
    event = new_event(_uid(thread), changed)
    TimeWriter().add_span(event, Timing(plan.span))
    event.add("SEQUENCE", thread.revision)
    event.add("SUMMARY", Text(one_line(plan.title)))
    event.add("STATUS", _EVENT_STATUS.get(state_of(thread), "CANCELLED"))
    for name, words in (("LOCATION", plan.place), ("DESCRIPTION", description)):
        if words:
            event.add(name, Text(words))
    return event


def _todo(thread: Thread, item: Item, now: datetime) -> Todo:
    assert thread.plan
    todo, name = Todo(), sha256(item.what.casefold().encode()).hexdigest()[:12]
    _describe(todo, f"{_uid(thread)}-{name}", now, item.what)
    todo.add("DUE", utc_value(thread.plan.span.start))
    todo.add("STATUS", "IN-PROCESS" if item.who else "NEEDS-ACTION")
    todo.add("RELATED-TO", Text(_uid(thread)))
    if item.who and (visitor := thread.plan.visitor(item.who)):
        todo.add("CONTACT", Text(visitor.name))
    elif item.who:
        todo.add("ATTENDEE", attendee_value(Attendee(item.who, partstat=Partstat.ACCEPTED)))
    return todo


def _describe(component: Component, uid: str, now: datetime, summary: str) -> None:
    component.add("UID", Text(uid))
    component.add("DTSTAMP", utc_value(now))
    component.add("SUMMARY", Text(one_line(summary)))


def _uid(thread: Thread) -> str:
    return f"plan-{thread.id}"
