"""Plays a conversation vector through the real service."""

import re
from datetime import datetime

import icalendar
import recurring_ical_events

from freebusy_itip._core.model.ignored import Ignored
from tests.support.mail import answers_in
from tests.support.people import AGENT, DANA, LUKAS, PACIFIC, PRIYA, ROSA, SAM, jan, lasting, utc, vcalendar
from tests.vectors.constraints import check_constraints
from tests.vectors.formats import Step

CAST = {"owner": DANA, "assistant": AGENT, "lukas": LUKAS, "rosa": ROSA, "priya": PRIYA, "sam": SAM}
MEETING = "20 Jan 10:00"
WEEKLY = "RRULE:FREQ=WEEKLY;COUNT=4"
_FROM_ATTENDEES = {"REPLY", "COUNTER", "REFRESH"}


def address(name):
    return name if "@" in name else CAST[name]


def moment(written):
    return datetime.strptime(f"2027 {written}", "%Y %d %b %H:%M").replace(tzinfo=PACIFIC)


def booked_times(office):
    """Of every occurrence, as the owner's calendar app would work them out."""
    calendar = icalendar.Calendar.new(subcomponents=office.ours("CONFIRMED"))
    starts = [event.start for event in recurring_ical_events.of(calendar).between(jan(1), (2027, 6, 1))]
    return [
        f"{start.day} {start:%b %H:%M}" if isinstance(start, datetime) else f"{start.day} {start:%b}"
        for start in sorted(s.astimezone(PACIFIC) if isinstance(s, datetime) else s for s in starts)
    ]


class Stage:
    def __init__(self, office, tier, given, guests=("lukas",)):
        self.office, self.our_uid, self.uid = office, None, "theirs"
        office.configure(tier=tier)
        words = "My assistant will find us a time."
        if given == "booking":
            words = "20 January at 10am, please send the invite."
        if given != "nothing":
            office.writes(DANA, [address(guest) for guest in guests], words, cc=[AGENT])
        if given == "booking":
            self.uid = self.our_uid = office.ours("CONFIRMED")[0].uid
        if given.startswith("their-"):
            lines = [WEEKLY] if given == "their-series" else []
            self.act(Step(**{"from": "lukas"}, method="REQUEST", time=MEETING, lines=lines))
            if office.waiting():
                office.approve()
        assert booked_times(office)[:1] == ([] if given in {"nothing", "offer"} else [MEETING])

    def act(self, step):
        office = self.office
        if step.owner:
            getattr(office, step.owner)()
        elif step.days_pass:
            office.wait(days=step.days_pass)
        else:
            event, dmarc = self._event(step), None if step.dmarc == "none" else step.dmarc
            if step.filed_on:
                office.app.put(
                    step.filed_on, self._uid(step), vcalendar([f"DTSTAMP:{utc(office.now)}", *event])
                )
            sender, to = address(step.sender), [address(step.to)]
            office.deliver(office.itip(sender, step.method, event, to=to, dmarc=dmarc, subject="Sponsorship"))

    def play(self, step):
        sent, history = len(self.office.sent), self._history()
        self.act(step)
        self._check_mail(step, self.office.sent[sent:])
        added = "\n".join(
            line for source, old in zip(self._history(), history, strict=True) for line in source[len(old) :]
        )
        reasons = {reason.name.lower() for reason in Ignored if reason.value in added}
        assert reasons == ({step.ignored} if step.ignored else set())
        self._check_state(step)

    def _uid(self, step):
        return self.our_uid if step.uid == "ours" else step.uid or self.uid

    def _event(self, step):
        sender = address(step.sender)
        lines = [f"UID:{self._uid(step)}", f"SEQUENCE:{step.sequence}", "SUMMARY:Sponsorship"]
        if step.method in _FROM_ATTENDEES:
            answer = f";PARTSTAT={step.partstat}" if step.partstat else ""
            lines += [f"ORGANIZER:mailto:{AGENT}", f"ATTENDEE{answer}:mailto:{sender}"]
        else:
            lines += [f"ORGANIZER:mailto:{sender}", f"ATTENDEE;RSVP=TRUE:mailto:{DANA}"]
        if step.stamp:
            lines.append(f"DTSTAMP:{utc(moment(step.stamp))}")
        if step.time:
            lines += lasting(
                self.office.held()[0] if step.time == "held" else moment(step.time), step.minutes
            )
        if step.occurrence:
            reach = ";RANGE=THISANDFUTURE" if step.and_future else ""
            lines.append(f"RECURRENCE-ID{reach}:{utc(moment(step.occurrence))}")
        replaced = {*step.without, *map(_name, step.lines)}
        return [*(line for line in lines if _name(line) not in replaced), *step.lines]

    def _threads(self):
        return list(self.office.desk.workplace.store.journal.all_threads())

    def _history(self):
        """A mail that belongs to no thread is in the audit log alone."""
        views = self.office.desk.views
        told = [line for thread in self._threads() for _, line in views.history(thread.id)]
        return told, [str(line.reason) for line in views.audit() if line.thread is None]

    def _check_mail(self, step, mails):
        names = {address: name for name, address in CAST.items()}
        seen = [f"{mail.method or 'mail'} to {names.get(mail.to[0], mail.to[0])}" for mail in mails]
        assert seen == step.mail, mails
        messages = [mail for mail in mails if mail.method]
        for mail in messages:
            check_constraints(mail)
            if step.method and step.method != "REQUEST":
                assert mail.event.uid == self._uid(step)
            unfolded = re.sub(r"\r?\n[ \t]", "", mail.ical)
            assert [part for part in step.sent if part not in unfolded] == [], unfolded
        assert messages or not step.sent
        words = "\n".join(f"{mail.subject}\n{mail.text}" for mail in mails)
        assert [part for part in step.says if part not in words] == [], words
        assert "Zebrafinch" not in words

    def _check_state(self, step):
        office = self.office
        if step.booked is not None:
            assert booked_times(office) == step.booked
        if step.holds is not None:
            assert len(office.held()) == step.holds
        if step.answers is not None:
            answers = answers_in(office.exported(self.uid))
            assert answers == {DANA: "ACCEPTED"} | {address(who): said for who, said in step.answers.items()}
        if step.waiting is not None:
            assert [asked.reason for thread in self._threads() for asked in thread.questions] == step.waiting


def _name(line):
    return re.split("[;:]", line)[0]
