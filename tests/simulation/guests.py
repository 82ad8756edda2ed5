"""Guests, who know only the mail that reaches them and what they sent themselves."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from tests.support.people import AGENT, DANA, PACIFIC

ZONES = {PACIFIC: "Pacific time", ZoneInfo("Europe/Zurich"): "Zurich time"}


@dataclass
class OwnInvitation:
    uid: str
    sequence: int
    start: datetime
    cancelled: bool = False


class Guest:
    def __init__(self, world, address):
        self.address, self._world, self._dice = address, world, world.dice
        self.zone = self._dice.choices(list(ZONES), [4, 1])[0]
        self.is_one_of_several = False
        self._own = None
        self._promised_to_invite = False

    def ask_for_a_meeting(self):
        text = "Do you have time for a call?"
        self._world.post_in(self._world.mail(self.address, [AGENT], text, subject=f"Call {self.address}"))

    def read(self, mail):
        """Each habit has a weight. Whatever is left of 100 is silence."""
        if mail.rows and self.is_one_of_several:
            habits = {self._answer_each: 40, self._take_all: 36, self._propose: 5, self._refuse: 4}
            habits |= {self._rule_out: 4, self._cancel_in_words: 3, self._invite: 2}
        elif mail.rows:
            habits = {self._pick: 58, self._propose: 10, self._refuse: 7, self._promise: 6, self._invite: 11}
            habits |= {self._cancel_in_words: 2}
        elif mail.method == "REQUEST":
            habits = {self._accept: 25, self._counter: 28, self._move_in_words: 14, self._decline: 8}
            habits |= {self._cancel_in_words: 7, self._refresh: 3}
        elif mail.method == "COUNTER":
            habits = {
                self._take_counter: 60,
                self._decline_counter: 15,
                self._move_own: 10,
                self._cancel_own: 5,
            }
        elif mail.method == "REPLY":
            habits = {self._move_own: 40, self._cancel_own: 20, self._move_in_words: 10}
        elif mail.method is None:
            habits = {self._invite: 70} if self._promised_to_invite else {self._propose: 40}
        else:
            return
        while habit := self._dice.choices([*habits, None], [*habits.values(), 100 - sum(habits.values())])[0]:
            self._world.soon(partial(habit, mail))
            if self._dice.random() > 0.15:  # otherwise they think again
                break

    def _say(self, mail, text):
        self._world.post_in(self._world.reply(self.address, mail, text), text)

    def _pick(self, mail):
        self._say(mail, f"{self._dice.choice(mail.rows)[0]} suits me.")

    def _take_all(self, mail):
        self._say(mail, f"{' or '.join(row[0] for row in mail.rows)} works for me.")

    def _answer_each(self, mail):
        answers = self._dice.choices(["yes", "maybe", "no"], [5, 3, 2], k=len(mail.rows))
        self._say(mail, ", ".join(f"{row[0]} {word}" for row, word in zip(mail.rows, answers, strict=True)))

    def _rule_out(self, mail):
        self._say(mail, f"I can't do {self._dice.choice(mail.rows)[0]} any more.")

    def _promise(self, mail):
        self._promised_to_invite = True
        self._say(mail, f"{self._dice.choice(mail.rows)[0]}, I'll send the invite.")

    def _propose(self, mail):
        start = self._world.some_time().astimezone(self.zone)
        self._say(mail, f"How about {start:%A} {start.day} {start:%B at %H:%M} {ZONES[self.zone]}?")

    def _refuse(self, mail):
        self._say(mail, "None of those work for me.")

    def _move_in_words(self, mail):
        self._say(mail, "Can we move it to another time?")

    def _cancel_in_words(self, mail):
        self._say(mail, "I have to cancel, sorry.")

    def _accept(self, mail):
        self._world.post_in(self._world.rsvp(self.address, mail, "ACCEPTED"), "ACCEPTED")

    def _decline(self, mail):
        self._world.post_in(self._world.rsvp(self.address, mail, "DECLINED"), "DECLINED")

    def _refresh(self, mail):
        self._world.post_in(self._world.rsvp(self.address, mail, "ACCEPTED", method="REFRESH"), "REFRESH")

    def _counter(self, mail):
        start = self._world.some_time()
        self._world.post_in(self._world.counter(self.address, mail, start), f"COUNTER {start}")

    def _invite(self, _):
        if not self._own or self._own.cancelled:
            uid = f"{self.address}-{self._dice.getrandbits(16)}"
            self._own = OwnInvitation(uid, 0, self._world.some_time())
            self._send_own("REQUEST")

    def _move_own(self, _):
        self._update(self._world.some_time())

    def _take_counter(self, mail):
        self._update(mail.event.start)

    def _update(self, start):
        if not self._own.cancelled:
            self._own.sequence, self._own.start = self._own.sequence + 1, start
            self._send_own("REQUEST")

    def _decline_counter(self, _):
        self._send_own("DECLINECOUNTER")

    def _cancel_own(self, _):
        self._own.sequence, self._own.cancelled = self._own.sequence + 1, True
        self._send_own("CANCEL", "STATUS:CANCELLED")

    def _send_own(self, method, *lines):
        own = self._own
        about = {"sequence": own.sequence, "method": method, "sender": self.address, "uid": own.uid}
        mail = self._world.invitation(own.start, *lines, **about, to=[DANA, AGENT])
        self._world.post_in(mail, f"{method} {own.uid} #{own.sequence} {own.start}")
