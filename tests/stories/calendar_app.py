"""What the owner does in a calendar app, and what comes of it."""

from datetime import timedelta

import icalendar

from tests.support.people import jan

BOOKED, LATER, LATEST = jan(14, "16:30"), jan(20, "11:00"), jan(21, "14:00")


def noticed(office):
    """What is sent once the watch has looked twice."""
    before = len(office.sent)
    office.wait(minutes=1)
    office.wait(minutes=1)
    return office.sent[before:]


def summary(mails):
    return [(mail.to[0], mail.method) for mail in mails]


def save(office, event, calendar="Work"):
    office.app.put(calendar, event.uid, icalendar.Calendar.new(subcomponents=[event]).to_ical().decode())


def drag_on(office, calendar, start):
    (event,) = office.ours(calendar=calendar)
    event.start, event.end = start, start + timedelta(minutes=30)
    save(office, event, calendar)


def bring_back(office):
    (event,) = office.ours(calendar="Personal")
    office.app.delete("Personal", event.uid)
    save(office, event)


def remove(office, uid, how="deleted"):
    if how == "deleted":
        office.app.delete("Work", uid)
    else:
        office.edit(uid, status="CANCELLED")
