"""Dana and Lukas both use freebusy, on Radicale, and their assistants' mail passes over SMTP."""

import secrets
from datetime import timedelta

import pytest

from freebusy_itip._adapters.calendars.caldav_calendars import CalDavCalendars
from freebusy_itip._adapters.mail.smtp import SmtpSender
from freebusy_itip._adapters.store import Store
from freebusy_itip._core.model.people import domain_of, mailbox_of
from freebusy_itip._service.desk import Desk
from freebusy_itip._service.settings import load_settings
from freebusy_itip._service.workplace import Workplace
from server_fixtures.radicale import PASSWORD
from tests.support.mail import AUTHSERV
from tests.support.office import INTRODUCTION, Office, toml
from tests.support.people import DANA, LUKAS, NAMES, jan

pytestmark = pytest.mark.slow

LUKAS_AGENT = "lukas+agent@alpen.example"
LATER, LATEST = jan(20, "11:00"), jan(21, "10:00")
MOST_MAILS = 40


class OwnersOffice(Office):
    def __init__(self, owner, zone, folder, radicale, smtp_server):
        self.owner, self._zone = owner, zone
        folder.mkdir()
        super().__init__(folder, radicale, smtp_server)

    def restart(self):
        self.close()
        self.settings["owner"] |= {"name": NAMES[self.owner], "email": self.owner, "zone": self._zone}
        self.settings["groups.Work"]["tier"] = 3
        path = self.folder / "freebusy.toml"
        path.write_text(toml(self.settings), encoding="utf-8")
        settings = load_settings(path)
        calendars = CalDavCalendars(self.app.account, settings.rules.zone, [self.owner])
        store, sender = Store(settings.state_dir), SmtpSender(self.post.server)
        self.desk = Desk(Workplace(settings, store, calendars, sender, lambda: self.now))


class Pair:
    """Both offices share one SMTP server, and `relay` does what each owner's mail server would."""

    def __init__(self, folder, server, smtp_server):
        def office(owner, zone):
            user = server.add_user(f"owner-{secrets.token_hex(4)}", PASSWORD).furnished()
            return OwnersOffice(owner, zone, folder / owner, user, smtp_server)

        self.dana, self.lukas = office(DANA, "America/Los_Angeles"), office(LUKAS, "America/New_York")
        self.offices, self._post, self._relayed = (self.dana, self.lukas), smtp_server, 0

    def relay(self):
        while self._relayed < len(self._post.received):
            assert self._relayed < MOST_MAILS, "the assistants keep answering each other"
            received = self._post.received[self._relayed]
            self._relayed += 1
            verdict = f"{AUTHSERV}; dmarc=pass header.from={domain_of(received.sender)}"
            raw = f"Authentication-Results: {verdict}\r\n".encode() + received.raw
            self.wait(seconds=1)
            for office in self.offices:
                if office.owner in map(mailbox_of, received.recipients):
                    office.desk.deliver(raw)

    def wait(self, **how_long):
        now = max(office.now for office in self.offices) + timedelta(**how_long)
        for office in self.offices:
            office.now = now

    def tick(self):
        for _ in range(2):
            self.wait(minutes=1)
            for office in self.offices:
                office.desk.tick()
            self.relay()

    def between(self):
        """The method of each mail from one assistant to the other side; None for prose."""
        sent = self.dana.sent
        return [m.method for m in sent if mailbox_of(m["From"].addresses[0].addr_spec) not in m.to]

    def agree_on(self, *starts):
        self.tick()
        assert [office.booked() for office in self.offices] == [list(starts)] * 2
        assert [event.uid for event in self.dana.ours()] == [event.uid for event in self.lukas.ours()]
        assert [(office.held(), office.waiting()) for office in self.offices] == [([], [])] * 2


@pytest.fixture
def pair(tmp_path, shared_radicale, smtp_server):
    """Each has introduced the other, and Lukas has picked a row of Dana's offer in person."""
    pair = Pair(tmp_path, shared_radicale, smtp_server)
    offer = pair.dana.introduce()
    pair.lukas.writes(LUKAS, [DANA], INTRODUCTION, cc=[LUKAS_AGENT], subject="Our call")
    pair.relay()
    assert pair.between() == [None, None]
    pair.first = pair.dana.held()[0]
    pair.dana.replies(LUKAS, offer, "A works for me.")
    pair.relay()
    yield pair
    for office in pair.offices:
        office.close()


def test_a_booking_a_move_by_each_and_a_cancellation_reach_both_calendars(pair):
    pair.agree_on(pair.first)
    pair.dana.desk.move(pair.dana.thread, LATER)
    pair.agree_on(LATER)
    pair.lukas.desk.move(pair.lukas.thread, LATEST)
    pair.agree_on(LATEST)
    pair.dana.desk.cancel(pair.dana.thread)
    pair.agree_on()
    agreeing = ["REQUEST", "REPLY"]
    assert pair.between() == [None, None, *agreeing, *agreeing, "COUNTER", *agreeing, "CANCEL"]


def test_the_attendees_calendar_app_moves_and_cancels_for_both(pair):
    (event,) = pair.lukas.ours()
    pair.lukas.edit(event.uid, start=LATER)
    pair.agree_on(LATER)
    pair.lukas.app.delete("Work", event.uid)
    pair.agree_on()


def test_a_move_that_clashes_for_the_attendee_ends_at_a_time_that_suits_both(pair):
    pair.lukas.busy(LATER, 30)
    pair.dana.desk.move(pair.dana.thread, LATER)
    pair.relay()
    (agreed,) = pair.dana.booked()
    assert agreed != LATER
    pair.agree_on(agreed)


def test_a_move_that_clashes_for_the_organizer_is_settled_by_a_pick_in_person(pair):
    pair.dana.busy(LATER, 30)
    pair.lukas.desk.move(pair.lukas.thread, LATER)
    pair.relay()
    assert pair.between()[-2:] == ["COUNTER", "DECLINECOUNTER"]
    assert (pair.dana.booked(), pair.lukas.booked()) == ([pair.first], [pair.first])
    assert (len(pair.lukas.waiting()), pair.lukas.held()) == (1, [])
    wanted = pair.dana.held()[0]
    pair.dana.replies(LUKAS, pair.dana.sent_to(LUKAS, "DECLINECOUNTER")[0], "A")
    pair.relay()
    pair.agree_on(wanted)
