"""Noticing what the owner has done to our events in their calendar app."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from freebusy_itip._adapters.calendars.port import StoredEvent
from freebusy_itip._core.engine.turn import coming_times
from freebusy_itip._core.itip.calendar_copy import read_event
from freebusy_itip._core.model.booking import Booking
from freebusy_itip._core.model.inputs import CalendarEdit, EventChanged, EventDeleted
from freebusy_itip._core.model.questions import Reason
from freebusy_itip._core.model.spans import Span
from freebusy_itip._core.model.thread import Thread
from freebusy_itip._service.workplace import Workplace

# An app that moves an event deletes it first, so one sighting of its absence proves nothing.
SECOND_LOOK_AFTER = timedelta(seconds=30)


class Watch:
    def __init__(self, workplace: Workplace) -> None:
        self._place, self._calendars, self._notebook = (
            workplace,
            workplace.calendars,
            workplace.store.database,
        )

    def edits(self, threads: Sequence[Thread], *, elsewhere_too: bool) -> dict[str, list[CalendarEdit]]:
        """By thread. Looking on other calendars takes several requests, so it need not be done each time."""
        bookings = {thread.id: booking for thread in threads if (booking := self._watched_booking(thread))}
        here = [booking.uid for booking in bookings.values() if not booking.elsewhere]
        polled = self._calendars.poll([*here, *(hold.uid for thread in threads for hold in thread.holds)])
        found: dict[str, list[CalendarEdit | None]] = {}
        for thread in threads:
            holds = [hold for hold in thread.holds if hold.uid in polled]
            found[thread.id] = [self.edit_to(hold.uid, polled[hold.uid], {hold.span}) for hold in holds]
            if (booking := bookings.get(thread.id)) and (elsewhere_too or not booking.elsewhere):
                found[thread.id].append(self._edit_to_booking(thread, booking, polled))
        several = (
            sum(self._notebook.recall(_missing(booking.uid)) is not None for booking in bookings.values()) > 1
        )
        return {
            thread: [
                replace(edit, with_others=several) if isinstance(edit, EventDeleted) else edit
                for edit in real
            ]
            for thread, edits in found.items()
            if (real := list(filter(None, edits)))
        }

    def edit_to(
        self, uid: str, stored: StoredEvent | None, expected: Collection[Span | None]
    ) -> CalendarEdit | None:
        """`stored` is the event on the write calendar. With nothing `expected`, its time is not compared."""
        if stored is None:
            return self._absent(uid, None)
        copy = read_event(stored.ical, self._place.rules.zone)
        if copy.cancelled:
            return self._gone(uid)
        self._notebook.forget(_missing(uid))
        return EventChanged(uid, copy.span) if copy.span and expected and copy.span not in expected else None

    def settled(self, edits: Sequence[CalendarEdit]) -> None:
        for edit in edits:
            self._notebook.forget(_missing(edit.uid))

    def _watched_booking(self, thread: Thread) -> Booking | None:
        return (
            thread.live_booking
            if coming_times(thread.booking, self._place.rules, self._place.now())
            else None
        )

    def _edit_to_booking(
        self, thread: Thread, booking: Booking, polled: Mapping[str, StoredEvent | None]
    ) -> CalendarEdit | None:
        if any(question.reason is Reason.VANISHED for question in thread.questions):
            is_back = polled.get(booking.uid) and not self.edit_to(booking.uid, polled[booking.uid], ())
            back = is_back and self._notebook.recall(_missing(booking.uid)) is None
            return EventChanged(booking.uid, booking.span) if back and booking.span else None
        if booking.elsewhere:
            return self._absent(booking.uid, booking)
        if booking.uid not in polled:
            return None
        # A server that processes invitations may have applied an update that the owner has yet to answer.
        invitation = thread.invitation(booking.uid) or booking
        return self.edit_to(
            booking.uid, polled[booking.uid], () if booking.is_series else {booking.span, invitation.span}
        )

    def _absent(self, uid: str, known: Booking | None) -> CalendarEdit | None:
        if (copy := self._calendars.locate(uid)) is None:
            return self._gone(uid)
        self._notebook.forget(_missing(uid))
        if copy.span is None or (known and copy == known.elsewhere):
            return None
        return EventChanged(uid, copy.span, None if self._calendars.read(uid) else copy.calendar)

    def _gone(self, uid: str) -> EventDeleted | None:
        now = self._place.now()
        return (
            EventDeleted(uid) if now - self._notebook.since(_missing(uid), now) >= SECOND_LOOK_AFTER else None
        )


def _missing(uid: str) -> str:
    return f"missing {uid}"
