"""From a cc to a meeting, and on to its move and its end."""

from datetime import UTC, time, timedelta

from icalendar import Event

from freebusy_itip._core.model.booking import Method
from freebusy_itip._core.model.people import Person
from freebusy_itip._core.model.spans import Span
from freebusy_itip._core.writing.times import moment_text
from freebusy_itip._frontends.demo.cast import ASSISTANT, DANA, LUKAS, OMAR, PRIYA, ROSA, THU, ZONE
from freebusy_itip._frontends.demo.telling import Telling

SPONSORING = "Sponsoring the spring workshop"


def introduce_lukas(tell: Telling, *cc: Person) -> None:
    words = "Good to meet you, Lukas. My assistant, cc'd, will find us a time this week."
    tell.introduce(LUKAS, SPONSORING, words, cc)


def book_lukas(tell: Telling) -> None:
    introduce_lukas(tell)
    tell.reply(LUKAS, "B, CET")


def no_zone(tell: Telling) -> None:
    tell.say("Dana writes to Lukas, a sponsor in Zurich, and puts the assistant on Cc.")
    introduce_lukas(tell)
    tell.say(
        "Lukas has named no time zone, so none is guessed. Each row is now a hold on Dana's calendar,"
        " where the assistant sees when Dana is busy, and never with what."
    )
    tell.show_week()


def pick(tell: Telling) -> None:
    tell.say("Lukas answers with a letter and a zone.")
    tell.reply(LUKAS, "B, CET")
    tell.say("That hold has become the event, and the other two are gone.")
    tell.show_week()


def their_invitation(tell: Telling) -> None:
    with tell.offstage():
        introduce_lukas(tell, ROSA)
    tell.say("Lukas has three times to choose from. Rosa, who runs his calendar, answers.")
    tell.reply(ROSA, "B works for Lukas. I'll send the invite.", to=tell.last_to[LUKAS.address])
    tell.say("The assistant sends no invitation of its own. It accepts Rosa's.")
    mail = tell.stage.write(ROSA, [DANA], f"Invitation: {SPONSORING}", "Here it is.")
    event = _event(tell, "workshop@alpen.example", tell.held_for(LUKAS)[0], ROSA, LUKAS, DANA)
    tell.send_itip(mail, Method.REQUEST, event)


def same_time(tell: Telling) -> None:
    with tell.offstage():
        introduce_lukas(tell)
        tell.introduce(PRIYA, "Your keynote", "Priya, my assistant will find us a time this week.")
    tell.say("Lukas and Priya each have three times held, and no two overlap.")
    tell.show_week()
    tell.say("Priya asks for one of Lukas's. She is offered another, and is not told why.")
    tell.reply(PRIYA, f"Could we do {moment_text(tell.held_for(LUKAS)[1].start, ZONE)} instead?")
    with tell.offstage():
        tell.reply(LUKAS, "B, CET")
    tell.say("So when Lukas picks it, it is still his.")
    tell.show_mail(tell.last_to[DANA.address])


def introduction(tell: Telling) -> None:
    tell.say(
        "Omar has put Priya in touch with Dana. Priya has asked for nothing yet, so the assistant goes"
        " first, with the length and the week that Dana names. Omar is only copied."
    )
    words = "Thanks for the introduction, Omar! Priya, my assistant will find us 20 minutes next week."
    tell.introduce(PRIYA, "Re: Dana, meet Priya", words, cc=[OMAR])


def counter(tell: Telling) -> None:
    with tell.offstage():
        book_lukas(tell)
    (booked,), invitation = tell.stage.desk.views.taken(), tell.event_sent_to(LUKAS)
    wanted = Span.of(tell.stage.at(THU, time(9)), timedelta(minutes=30))
    tell.say(
        f"Lukas is booked for {moment_text(booked.span.start, ZONE)}."
        ' He clicks "Propose a new time" in his calendar app. It fits, so the same event moves.'
    )
    mail = tell.stage.write(
        LUKAS, [ASSISTANT], f"New time proposed: {SPONSORING}", "Thursday is easier for me."
    )
    tell.send_itip(mail, Method.COUNTER, _event(tell, invitation.uid, wanted, ASSISTANT, LUKAS))


def cancellation(tell: Telling) -> None:
    tell.say("Plain words work as well as buttons.")
    tell.reply(LUKAS, "I'm sorry, I have to cancel.")
    tell.say("The time is free again, and its reminders are gone.")


def _event(tell: Telling, uid: str, span: Span, organizer: Person, *attendees: Person) -> Event:
    """As the other side's calendar app writes it."""
    start, end, stamp = (moment.astimezone(UTC) for moment in (span.start, span.end, tell.stage.now))
    event = Event.new(uid=uid, summary=SPONSORING, start=start, end=end, stamp=stamp, sequence=0)
    event.add("ORGANIZER", f"mailto:{organizer.address}")
    for attendee in attendees:
        event.add("ATTENDEE", f"mailto:{attendee.address}")
    return event
