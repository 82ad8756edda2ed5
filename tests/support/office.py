"""Dana's office: the real service and store, a clock that stories move, and servers that may be fakes."""

import json
from datetime import timedelta
from itertools import count

import icalendar

from freebusy_itip._adapters.calendars.caldav_calendars import CalDavCalendars
from freebusy_itip._adapters.mail.smtp import SmtpSender
from freebusy_itip._adapters.store import Store
from freebusy_itip._service.desk import Desk
from freebusy_itip._service.settings import load_settings
from freebusy_itip._service.workplace import Workplace
from server_fixtures.fake_calendars import FakeCalendars
from server_fixtures.smtp import FakeSender
from tests.support.mail import AUTHSERV, Seen, written
from tests.support.people import AGENT, DANA, LUKAS, PACIFIC, jan, lasting, utc, vcalendar

PRIVATE_TITLE = "Zebrafinch scan"
INTRODUCTION = "Nice to meet you. My assistant, in copy, will find us a time."


def toml(tables):
    """From {"table": {"key": value}}. JSON's strings, numbers and lists are TOML's too."""
    lines = ['state_dir = "state"']
    for table, keys in tables.items():
        lines += [
            f"[{table}]",
            *(f"{json.dumps(k)} = {json.dumps(v)}" for k, v in keys.items() if v is not None),
        ]
    return "\n".join(lines) + "\n"


def usual_settings():
    return {
        "owner": {"name": "Dana Whitfield", "email": DANA, "zone": PACIFIC.key, "auto_book": True},
        "calendar": {"url": "http://127.0.0.1:1/", "password_env": "CALDAV_PASSWORD", "write": "Work"},
        "mail": {"smtp": "smtp://127.0.0.1:1", "trust_authserv": AUTHSERV},
        "groups.Work": {"tier": 2},
        "groups.Family": {"tier": 2, "domains": ["family.example"]},
    }


class Office:
    """`app` is Dana's calendar app, and `post` the mail server. Pass real ones, or get fakes."""

    def __init__(self, folder, radicale=None, smtp_server=None):
        self.folder, self.now, self.settings = folder, jan(11, "9:00"), usual_settings()
        self.app = radicale or FakeCalendars(PACIFIC, [DANA])
        self.post = smtp_server or FakeSender()
        self.desk, self._seen, self._numbers = None, [], count(1)
        self.restart()
        self.desk.loop.adopt()  # as setup does, so that a story may begin with the calendar down
        if not radicale:
            self.app.requests = 0

    def configure(self, tables=None, **work):
        """Keywords are the Work group's."""
        for table, keys in {**(tables or {}), "groups.Work": work}.items():
            self.settings.setdefault(table, {}).update(keys)
        self.restart()

    def restart(self):
        self.close()
        path = self.folder / "freebusy.toml"
        path.write_text(toml(self.settings), encoding="utf-8")
        settings = load_settings(path)
        fake = isinstance(self.app, FakeCalendars)
        calendars = self.app if fake else CalDavCalendars(self.app.account, settings.rules.zone, [DANA])
        sender = self.post if isinstance(self.post, FakeSender) else SmtpSender(self.post.server)
        self.desk = Desk(Workplace(settings, Store(settings.state_dir), calendars, sender, lambda: self.now))

    def close(self):
        if self.desk:
            self.desk.close()

    def wait(self, **how_long):
        self.now += timedelta(**how_long)
        self.desk.tick()

    # Mail in

    def mail(self, sender, to, text, **more):
        self.now += timedelta(minutes=5)
        return written(sender, to, text, **{"sent": self.now, **more})

    def deliver(self, mail):
        """Returns what we sent in answer."""
        before = len(self.sent)
        self.desk.deliver(mail.as_bytes())
        return self.sent[before:]

    def writes(self, sender, to, text, **more):
        return self.deliver(self.mail(sender, to, text, **more))

    def reply(self, sender, after, text, **more):
        quote = "".join(f"> {line}\n" for line in after.text.splitlines())
        body = f"{text}\n\nOn Mon, 11 Jan 2027 at 09:05, {after['From']} wrote:\n{quote}"
        return self.mail(sender, [AGENT], body, after=after, **more)

    def replies(self, sender, after, text, **more):
        return self.deliver(self.reply(sender, after, text, **more))

    def itip(self, sender, method, *events, **more):
        """Each event is a list of lines. Like a calendar app's, the mail cites no other."""
        stamp = f"DTSTAMP:{utc(self.now + timedelta(minutes=5))}"
        stamped = [
            event if any(line.startswith("DTSTAMP") for line in event) else [stamp, *event]
            for event in events
        ]
        return self.mail(
            sender, more.pop("to", [AGENT]), "", calendar=vcalendar(*stamped, method=method), **more
        )

    def rsvp(self, sender, request, partstat, *lines, method="REPLY", **more):
        about = [
            f"UID:{request.event.uid}",
            f"SEQUENCE:{request.event.sequence}",
            f"ORGANIZER:mailto:{AGENT}",
        ]
        return self.itip(
            sender, method, [*about, f"ATTENDEE;PARTSTAT={partstat}:mailto:{sender}", *lines], **more
        )

    def counter(self, sender, request, start, minutes=30, **more):
        return self.rsvp(sender, request, "TENTATIVE", *lasting(start, minutes), method="COUNTER", **more)

    def invitation(
        self, start, *lines, sequence=0, method="REQUEST", sender=LUKAS, uid="theirs", minutes=30, **more
    ):
        people = [f"ORGANIZER:mailto:{sender}", f"ATTENDEE;RSVP=TRUE:mailto:{DANA}"]
        event = [
            f"UID:{uid}",
            f"SEQUENCE:{sequence}",
            "SUMMARY:Sponsorship",
            *lasting(start, minutes),
            *people,
            *lines,
        ]
        return self.itip(sender, method, event, **more)

    def introduce(self, guest=LUKAS, text=INTRODUCTION, cc=()):
        """Returns the offer."""
        (offer,) = self.writes(DANA, [guest], text, cc=[AGENT, *cc])
        assert offer.rows, offer
        return offer

    def book(self, guest=LUKAS):
        """Returns the invitation."""
        request, _note = self.replies(guest, self.introduce(guest), "B suits me.")
        assert request.method == "REQUEST", request
        return request

    # Mail out

    @property
    def sent(self):
        self._seen += map(Seen, self.post.received[len(self._seen) :])
        return list(self._seen)

    def sent_to(self, address, method=None):
        return [mail for mail in self.sent if address in mail.to and method in (None, mail.method)]

    def waiting(self):
        return self.desk.views.waiting()

    def approve(self):
        return self._answer(self.desk.approve)

    def decline(self):
        return self._answer(self.desk.decline)

    def _answer(self, answer):
        before = len(self.sent)
        answer(self.waiting()[0].thread)
        return self.sent[before:]

    @property
    def thread(self):
        """The id of the only thread with a guest."""
        (thread,) = [one.id for one in self.desk.workplace.store.journal.all_threads() if one.guests]
        return thread

    def history(self):
        return "\n".join(line for _, line in self.desk.views.history(self.thread))

    def exported(self, uid):
        return next(e for e in icalendar.Calendar.from_ical(self.desk.views.export()).events if e.uid == uid)

    # The calendar

    def busy(self, start, minutes, *lines, calendar="Personal"):
        uid = f"private-{next(self._numbers)}"
        event = [
            f"UID:{uid}",
            f"DTSTAMP:{utc(self.now)}",
            f"SUMMARY:{PRIVATE_TITLE}",
            *lasting(start, minutes),
            *lines,
        ]
        self.app.put(calendar, uid, vcalendar(event))
        return uid

    def ours(self, status=None, calendar="Work"):
        events = [event for event in self.app.events(calendar) if not event.uid.startswith("private-")]
        return sorted((e for e in events if status in (None, e.get("STATUS"))), key=lambda event: event.start)

    def held(self):
        return [event.start.astimezone(PACIFIC) for event in self.ours("TENTATIVE")]

    def booked(self):
        return [event.start.astimezone(PACIFIC) for event in self.ours("CONFIRMED")]

    def edit(self, uid, calendar="Work", start=None, **properties):
        """Save an event as a calendar app does: dragged, with other values, or on another calendar."""
        event = next(event for event in self.ours() if event.uid == uid)
        if start:
            event.start, event.end = start, start + (event.end - event.start)
        for name, value in properties.items():
            event.pop(name.upper(), None)
            event.add(name, value)
        whole = icalendar.Calendar.new(subcomponents=[event])
        if calendar != "Work":
            self.app.delete("Work", uid)
        self.app.put(calendar, uid, whole.to_ical().decode())
