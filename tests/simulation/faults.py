"""The fake servers and the real store, made to fail when the dice say so."""

from contextlib import contextmanager

from freebusy_itip import TryLater
from freebusy_itip._adapters.mail import smtp
from server_fixtures.fake_calendars import WRITE, FakeCalendars
from tests.simulation.papers import Sent, event_in
from tests.support.people import DANA, PACIFIC

_ERRORS = ["The server said 429.", "The server said 500.", "No reply came."]


class Crash(BaseException):
    """Like `kill -9`: nothing in the service catches it."""


class Faults:
    def __init__(self, dice, note, tally):
        self.rate = 0
        self.chances_to_crash, self.sure_crash = 0, None  # the number of the one chance that is surely taken
        self.unrecorded, self.may_repeat = None, set()  # Message-IDs that the service cannot know to be sent
        self._dice, self._note, self._tally = dice, note, tally

    def strikes(self, kind, moment, share):
        return self._dice.random() < self.rate * share and self._strike(kind, moment)

    def crash(self, moment):
        self.chances_to_crash += 1
        is_sure = self.chances_to_crash == self.sure_crash
        if self._strike("crashes", moment) if is_sure else self.strikes("crashes", moment, share=0.3):
            raise Crash

    def error(self, moment, share=0.5):
        if self.strikes("server errors", moment, share):
            raise TryLater(self._dice.choice(_ERRORS))

    @contextmanager
    def around(self, write):
        """A write can fail before it takes effect, or after: then it is the reply that is lost."""
        self.crash(f"before {write}")
        self.error(f"before {write}")
        yield
        self.crash(f"after {write}")
        self.error(f"after {write}")

    def infect(self, database, committed):
        transaction, depth = database.transaction, 0

        @contextmanager
        def crashing():
            nonlocal depth
            with transaction():
                depth += 1
                try:
                    yield
                finally:
                    depth -= 1
                self.crash("before a commit")
            if not depth:
                self.unrecorded = None
                committed()
                self.crash("after a commit")

        database.transaction = crashing

    def _strike(self, kind, moment):
        self._note(f"  fault ({kind}) {moment}")
        self._tally[kind] += 1
        self.may_repeat.add(self.unrecorded)
        return True


class FaultyCalendars(FakeCalendars):
    def __init__(self, faults):
        super().__init__(PACIFIC, [DANA])
        self._faults = faults

    def shown(self):
        """What the owner sees, on every calendar."""
        items = (item for calendar in self._calendars.values() for item in calendar.values())
        return [event_in(item.stored.ical) for item in items]

    def text_of(self, uid):
        return self._calendars[WRITE][uid].stored.ical

    def create(self, uid, ical):
        with self._faults.around(f"creating {uid}"):
            super().create(uid, ical)

    def replace(self, event, ical):
        self._race(event)
        with self._faults.around(f"replacing {event.href}"):
            super().replace(event, ical)

    def delete(self, event, uid=""):
        if uid:  # the owner's app
            return super().delete(event, uid)
        self._race(event)
        with self._faults.around(f"deleting {event.href}"):
            return super().delete(event)

    def _race(self, event):
        """The owner's app saves the event between our read and our write."""
        if self._faults.strikes("412s", f"for {event.href}", share=1):
            self.put(WRITE, event.href, event.ical)

    def _request(self):
        super()._request()
        self._faults.error("in a request", share=0.3)


class FaultySender:
    def __init__(self, faults, calendars, thread_of):
        self.down, self.sent = False, []
        self._faults, self._calendars, self._thread_of = faults, calendars, thread_of

    def send(self, mail, now):
        if self.down:
            raise TryLater("The SMTP server refused the connection.")
        with self._faults.around(f"sending “{mail.subject}”"):
            self.sent.append(Sent(mail, self._calendars.shown(), self._thread_of))
            self._faults.unrecorded = mail.message_id
        return smtp.Sent(())
