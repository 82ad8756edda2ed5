"""A guest and their calendar: invitations that come and go, and second thoughts about a booking."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from freebusy_itip._core.model.spans import Span
from month import calendar_app
from month.cast import AGENT, OWNER
from month.correspondent import Correspondent
from month.days import day_of
from month.mail import Mail
from month.record import Landing
from month.replies import Reply
from month.scenario import Sequel

_LEAST_NOTICE = timedelta(hours=30)  # of a change, so that the owner has time to answer
_LAST_MOMENT = timedelta(hours=2)


class Attendance:
    def __init__(self, me: Correspondent) -> None:
        self._me, self._town, self._case, self._person = me, me.town, me.case, me.role.person
        self._calendar = me.case.calendars.setdefault(self._person.address, {})
        self._sequel = me.case.meeting.sequel
        self._sequences: dict[str, int] = {}
        self._invitation: Mail | None = None
        self._own_sequence = 0
        self.is_content = False  # with a time that is booked

    def receive(self, mail: Mail) -> None:
        assert mail.event
        uid, sequence = mail.event.uid, mail.event.sequence
        if mail.method == "REQUEST":
            self._case.invitations += [(address, uid, sequence) for address in mail.to]
        if self._person.address not in mail.to or sequence < self._sequences.get(uid, 0):
            return
        self._sequences[uid] = sequence
        if mail.method == "REQUEST":
            self._invited(mail)
        elif mail.method == "CANCEL":
            self._strike(uid)
        elif mail.method == "COUNTER":
            self._me.later(2, partial(self._weigh_counter, mail))
        elif mail.method == "REPLY" and uid in self._calendar:
            if any(one.params.get("PARTSTAT") == "DECLINED" for one in mail.event.attendees):
                self._strike(uid)
            else:
                self._land(self._calendar[uid])

    def invite(self, span: Span) -> None:
        """Unless the assistant's invitation has come first."""
        if self._invitation:
            return
        to = [OWNER, AGENT] if self._me.chance.random() < 0.4 else [OWNER]
        draft = calendar_app.invitation(self._person, to, span, self._own_sequence, self._town.now)
        self._calendar[calendar_app.own_uid(self._person)] = span
        self._own_sequence += 1
        self._me.send(draft, Reply("", "invites the owner", (span,)))

    def _weigh_counter(self, mail: Mail) -> None:
        assert mail.event
        span, mind = calendar_app.span_of(mail.event), self._me.mind
        others = [span] if mind.diary.allows(span) else mind.favourites(self._town.now, 1)
        if others and self._own_sequence < 4:
            self.invite(others[0])

    def _strike(self, uid: str) -> None:
        self._calendar.pop(uid, None)
        if not self._calendar:
            self._case.called_off = self._case.called_off or self._town.now
            self._me.unanswered = self._invitation = None

    def _invited(self, mail: Mail) -> None:
        assert mail.event
        uid, span = mail.event.uid, calendar_app.span_of(mail.event)
        is_news, self._invitation = self._calendar.get(uid) != span, mail
        self._calendar[uid] = span
        if is_news:
            self._land(span)
            self._me.later(1, partial(self._acknowledge, mail))

    def _land(self, span: Span) -> None:
        me = self._me
        can_make, busy = me.mind.diary.allows(span), self._town.owner_busy(but_for=self._case)
        self._case.landings.append(
            Landing(self._town.now, self._person.address, span, frozenset(me.meant), can_make, busy)
        )
        self.is_content, me.unanswered = can_make and not me.has_given_up, None

    def _acknowledge(self, mail: Mail) -> None:
        me, last = self._me, self._me.last_reply
        if mail is not self._invitation:
            return
        coming = [span for span in last.meant if span.start > self._town.now]
        if self.is_content:
            if me.chance.random() < 0.75:
                self._answer(mail, "ACCEPTED")
            if me.chance.random() < 0.3:
                me.write(
                    Reply(me.mind.voice.say("thanks"), "only thanks", tuple(me.meant), is_vague=True), mail
                )
            self._plan_sequel(mail)
        elif self._case.meeting.is_group or me.has_given_up:
            self._decline(mail)
        elif better := coming or me.mind.favourites(self._town.now, 1):
            self._want_change(mail)
            me.write(
                me.mind.restatement(better[0], "wrong_time" if coming and not last.is_vague else "move_to"),
                mail,
            )
        else:
            self._decline(mail)

    def _plan_sequel(self, mail: Mail) -> None:
        assert mail.event
        room = mail.event.start - _LEAST_NOTICE - self._town.now
        if self._sequel is not Sequel.NONE and room > timedelta():
            when = self._town.now + room * self._me.chance.uniform(0.1, 0.5)
            self._town.plan(when, partial(self._me.later, 0.5, partial(self._think_again, mail)))

    def _think_again(self, mail: Mail) -> None:
        assert mail.event
        me, sequel, span = self._me, self._sequel, calendar_app.span_of(mail.event)
        if mail is not self._invitation or span.start - self._town.now < _LEAST_NOTICE:
            return
        self._sequel, mind = Sequel.NONE, me.mind
        lost = Span.day(day_of(span.start, mind.diary.zone), mind.diary.zone)
        mind.diary = replace(mind.diary, busy=(*mind.diary.busy, lost))
        self._want_change(mail)
        if sequel is Sequel.DECLINES:
            self._decline(mail)
        elif sequel is Sequel.CANCELS:
            me.give_up()
            self._calendar.clear()
            me.write(Reply(mind.voice.say("cancel"), "calls the meeting off"), mail)
        else:
            self._ask_to_move(mail, by_counter=sequel is Sequel.COUNTERS)

    def _ask_to_move(self, mail: Mail, *, by_counter: bool) -> None:
        assert mail.event
        me, mind, now = self._me, self._me.mind, self._town.now
        better = mind.favourites(now, 1)
        if better and by_counter:
            draft = calendar_app.counter(
                self._person, mail.event, better[0], mind.voice.say("counter_note"), now
            )
            me.send(draft, Reply("", "wants it moved, by COUNTER", tuple(better)))
        elif better and me.chance.random() < 0.5:
            me.write(replace(mind.proposal(now, "move_to", ""), gist="wants it moved"), mail)
        else:
            me.write(Reply(mind.voice.say("move"), "wants it moved, and names no time"), mail)

    def _want_change(self, mail: Mail) -> None:
        """If it has not moved when it is about to start, they say that they will not come."""
        assert mail.event
        self.is_content, self._case.change_asked = False, self._case.change_asked or self._town.now
        self._town.plan(mail.event.start - _LAST_MOMENT, partial(self._decline, mail))

    def _decline(self, mail: Mail) -> None:
        assert mail.event
        if mail is self._invitation and self._calendar.pop(mail.event.uid, None):
            if self._case.meeting.is_group:
                self._case.excused.add(self._person.address)
            else:
                self._case.unwanted = self._case.unwanted or self._town.now
            self._answer(mail, "DECLINED")

    def _answer(self, mail: Mail, partstat: str) -> None:
        assert mail.event
        draft = calendar_app.answer(self._person, mail.event, partstat, self._town.now)
        self._town.send(self._case, draft, f"{partstat.lower()}, in their calendar app")
