"""A guest at their keyboard: what they have said so far, and how they send the next thing."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from freebusy_itip._core.model.spans import Span
from month.cast import AGENT
from month.mail import Draft, Mail
from month.record import Case
from month.replies import Mind, Reply, gloss
from month.scenario import Role
from month.town import Deed, Town, after_a_while
from month.voice import Voice

_PATIENCE = timedelta(days=3)


class Correspondent:
    def __init__(self, town: Town, case: Case, role: Role) -> None:
        self.town, self.case, self.role, self.writer = town, case, role, role.person
        self.chance = town.chance_for(role.person.address)
        self.mind = Mind(case.meeting, role, Voice(town.wording, role.person, self.chance), self.chance)
        self.meant: set[Span] = set()
        self.last_reply = Reply("", "")
        self.last_heard: Mail | None = None
        self.unanswered: Mail | None = None
        self.has_given_up = self.has_side_question = self._has_nudged = False
        self._handover: tuple[Mail, Mail] | None = None

    def later(self, hours: float, deed: Deed) -> None:
        self.town.plan(after_a_while(self.town.now, hours, self.role.person.place.zone, self.chance), deed)

    def give_up(self) -> None:
        self.has_given_up, self.meant = True, set()
        self.case.unwanted = self.case.unwanted or self.town.now

    def hand_over(self, handover: Mail, offer: Mail) -> None:
        """The helper has the offer only as it is quoted in the handover, so that is what they answer."""
        assert self.role.helper
        self.writer, self._handover = self.role.helper, (offer, handover)
        self.mind.voice = Voice(self.town.wording, self.writer, self.chance)

    def write(self, reply: Reply, answering: Mail, before: str = "", after: str = "") -> None:
        if self._handover and answering is self._handover[0]:
            answering = self._handover[1]
        copied = [] if self.writer is self.role.person else [self.role.person]
        words = self.mind.voice.letter(before, reply.words, after)
        self.send(Draft(self.writer, [AGENT], words, cc=copied, answers=answering), reply)
        if reply.meant and not (self.case.meeting.is_group or self.case.landings):
            when = self.town.now + _PATIENCE
            self.town.plan(when, partial(self.later, 1, partial(self._nudge, self.last_heard, reply)))

    def send(self, draft: Draft, reply: Reply) -> Mail:
        """In a group a yes stands until the end. Otherwise the last word counts."""
        self.meant = {*reply.meant, *(self.meant if self.case.meeting.is_group else ())}
        self.last_reply = reply
        self.mind.has_told_zone |= reply.states_zone
        return self.town.send(self.case, draft, gloss(reply, self.role))

    def _nudge(self, heard: Mail | None, reply: Reply) -> None:
        if heard and heard is self.last_heard and reply is self.last_reply and not self._has_nudged:
            self._has_nudged = True
            self.write(
                replace(reply, words=self.mind.voice.say("nudge"), gist="has heard nothing since"), heard
            )
