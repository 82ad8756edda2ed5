"""A guest's side of the conversation, until a time is booked or while it is being moved."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from month import understanding
from month.attendance import Attendance
from month.cast import AGENT, OWNER
from month.correspondent import Correspondent
from month.mail import Draft, Mail
from month.record import Case
from month.replies import Reply
from month.scenario import Plot, Role
from month.town import Town
from month.understanding import Asked, Row

_MOST_ANSWERS = 7  # then they give up


class Guest:
    def __init__(self, town: Town, case: Case, role: Role) -> None:
        self.me = me = Correspondent(town, case, role)
        self._town, self._case, self._role, self._plot = town, case, role, role.plot
        self._mind, self._chance, self._attendance = me.mind, me.chance, Attendance(me)
        self._introduction: Mail | None = None
        self._rows: list[Row] = []
        self._offers = self._answers = 0

    def request(self, subject: str) -> Mail:
        """To the owner alone, before the assistant is brought in."""
        if self._plot is Plot.PROPOSES and not self._case.meeting.wish.act:
            reply = self._mind.proposal(self._town.now, "request_times", "request_times")
        else:
            reply = Reply(self._mind.voice.say("request"), "asks for a meeting")
        draft = Draft(self._role.person, [OWNER], self._mind.voice.letter(reply.words), subject=subject)
        return self.me.send(draft, reply)

    def receive(self, mail: Mail) -> None:
        if mail.sender == OWNER.address:
            self._introduction = mail if self._chance.random() < 0.1 else None
            return
        self.me.last_heard = mail
        if mail.method:
            self._attendance.receive(mail)
        if understanding.is_refusal(mail.text):
            self._case.called_off = self._case.called_off or self._town.now
            self.me.unanswered = None
        elif rows := understanding.rows_in(mail.text):
            self._rows, self._offers = rows, self._offers + 1
            if self._plot is not Plot.LATE or self._offers > 1:
                self._answer_later(mail)
        elif not mail.method and understanding.question_in(mail.text):
            self._answer_later(mail)

    def _answer_later(self, mail: Mail, hours: float = 3) -> None:
        if self._plot is not Plot.SILENT:
            self.me.unanswered = mail
            self.me.later(hours / 2 if self._answers else hours, partial(self._answer, mail))

    def _answer(self, mail: Mail) -> None:
        if mail is not self.me.unanswered or self._answers >= _MOST_ANSWERS or self._delays(mail):
            return
        self.me.unanswered, self._answers = None, self._answers + 1
        if self._plot is Plot.DECLINES:
            self.me.give_up()
            self.me.write(Reply(self._mind.voice.say("decline"), "does not want to meet"), mail)
        elif self.me.has_given_up:
            self.me.write(Reply(self._mind.voice.say("cancel"), "still wants it off"), mail)
        elif self._attendance.is_content and not self._case.meeting.is_group:
            self.me.write(Reply(self._mind.voice.say("keep"), "wants no change", is_vague=True), mail)
        elif understanding.rows_in(mail.text):
            self._answer_offer(mail, self._rows)
        else:
            self._answer_question(mail)
        self._mind.is_forgetful = False

    def _delays(self, mail: Mail) -> bool:
        """Some write something else first."""
        say, person, helper = self._mind.voice.say, self._role.person, self._role.helper
        if helper and self.me.writer is person:
            words = self._mind.voice.letter(say("handover", helper=helper.first))
            draft = Draft(person, [AGENT], words, cc=[helper], answers=mail)
            self.me.hand_over(self.me.send(draft, Reply("", f"hands over to {helper.name}")), mail)
            self._answer_later(mail, 1)
            return True
        if self._introduction and self._plot is not Plot.DECLINES:
            words = self._mind.voice.letter(say("pleasantry"))
            draft = Draft(person, [OWNER], words, cc=[AGENT], answers=self._introduction)
            self._town.send(self._case, draft, "only being polite")
            self._introduction = None
            self._answer_later(mail, 0.5)
            return True
        return False

    def _answer_question(self, mail: Mail) -> None:
        asked, last = understanding.question_in(mail.text), self.me.last_reply
        if asked is not Asked.WHAT_THEY_MEANT:
            act = "zone_answer" if asked is Asked.WHICH_ZONE else "zone_spelled_out"
            self.me.write(replace(self._mind.zone(act), meant=last.meant, is_vague=last.is_vague), mail)
        elif last.meant and not last.is_vague and last.meant[0].start > self._town.now:
            self.me.write(self._mind.restatement(last.meant[0]), mail)
        else:
            self.me.write(self._mind.proposal(self._town.now), mail)

    def _answer_offer(self, mail: Mail, rows: Sequence[Row]) -> None:
        mind, is_first = self._mind, self._answers == 1
        workable = sorted(mind.workable(rows, self._town.now), key=lambda row: row.span not in self.me.meant)
        if workable and self._acts_on(workable[0], rows, mail):
            return
        reply = self._reply_to(rows, workable, is_first)
        if mind.is_foreign(rows[0]) or understanding.asks_for_zone(mail.text):
            reply = mind.with_zone(reply, "helper.zone" if self._role.helper else "zone_aside")
        before = mind.voice.say("ramble") if self._plot is Plot.RAMBLES and is_first else ""
        asks = self._plot is Plot.ASKS and bool(workable) and not self.me.has_side_question
        self.me.has_side_question |= asks
        reply = replace(reply, gist=f"{reply.gist}; has a question for the owner") if asks else reply
        self.me.write(reply, mail, before, mind.voice.say("side_question") if asks else "")

    def _reply_to(self, rows: Sequence[Row], workable: Sequence[Row], is_first: bool) -> Reply:
        mind, now = self._mind, self._town.now
        if self._plot is Plot.LONGER and is_first:
            mind.minutes = 90
            return Reply(mind.voice.say("ask_longer", minutes=90), "wants 90 minutes")
        if self._plot in {Plot.PROPOSES, Plot.EARLY} and is_first and not self.me.meant:
            return mind.proposal(now)
        if self._role.helper:
            return self._helpers_reply(rows, workable)
        if not workable:
            return mind.refusal(rows, now)
        return (
            mind.vote(rows, workable)
            if self._case.meeting.is_group
            else mind.pick(workable[0], rows, workable)
        )

    def _helpers_reply(self, rows: Sequence[Row], workable: Sequence[Row]) -> Reply:
        say, boss = self._mind.voice.say, self._role.person.first
        if workable:
            row = workable[0]
            words = say("helper.pick", boss=boss, letter=row.letter, when=self._mind.as_shown(row, rows))
            return Reply(words, f"takes {row.letter} for {boss}", (row.span,))
        if self._chance.random() < 0.25:
            return Reply(say("helper.none", boss=boss), f"{boss} can make none of these")
        return self._mind.proposal(self._town.now, "helper.propose", "helper.propose")

    def _acts_on(self, row: Row, rows: Sequence[Row], mail: Mail) -> bool:
        """The ways of taking a row that are more than one ordinary mail. Each happens once."""
        say, taken = self._mind.voice.say, Reply("", f"takes {row.letter}", (row.span,))
        plot, others = self._plot, [one for one in rows if one != row]
        if plot is Plot.INVITES:
            if self._chance.random() < 0.7:
                words = say("will_invite", letter=row.letter, when=self._mind.as_shown(row, rows))
                self.me.write(replace(taken, words=words, gist=f"{taken.gist}, and will invite"), mail)
            self.me.later(0.3, partial(self._attendance.invite, row.span))
        elif plot is Plot.CORRECTS and others:
            self._correct(taken, row, self._chance.choice(others), mail)
        elif (
            plot is Plot.PLAIN
            and self._chance.random() < 0.12
            and (words := understanding.tapped(mail.html, row.letter))
        ):
            draft = Draft(self._role.person, [AGENT], words, subject=mail.subject)
            self.me.send(draft, replace(taken, gist=f"taps {row.letter}, in an app that drops In-Reply-To"))
        else:
            return False
        self._plot = Plot.PLAIN
        return True

    def _correct(self, taken: Reply, row: Row, wrong: Row, mail: Mail) -> None:
        say, letters = self._mind.voice.say, {"letter": row.letter, "other": wrong.letter}
        if self._chance.random() < 0.4:
            self.me.write(replace(taken, words=say("pick_corrected", **letters)), mail)
            return
        self.me.write(
            Reply(say("pick_letter", letter=wrong.letter), f"slips, and writes {wrong.letter}"), mail
        )
        correction = replace(taken, words=say("correction", **letters))
        soon = self._town.now + timedelta(seconds=self._chance.randint(30, 150))
        self._town.plan(soon, partial(self.me.write, correction, mail))
