"""Making one write to the calendar, conditionally, so that making it twice or late harms nothing."""

from freebusy_itip._adapters.calendars.port import Conflict, StoredEvent
from freebusy_itip._core.itip.calendar_copy import booking_event, hold_event, read_event
from freebusy_itip._core.model.effects import CalendarWrite, DeleteEvent, PutBooking, PutHold
from freebusy_itip._core.model.errors import TryLater
from freebusy_itip._core.model.inputs import CalendarEdit, EventChanged, EventDeleted
from freebusy_itip._service.watch import Watch
from freebusy_itip._service.workplace import Workplace

_TRIES = 3


class Overtaken(Exception):
    """The calendar is not as the step assumed, so it has to be decided again."""

    def __init__(self, why: str, *edits: CalendarEdit) -> None:
        super().__init__(why)
        self.edits = edits


class CalendarWriter:
    def __init__(self, workplace: Workplace, watch: Watch) -> None:
        self._place, self._calendars, self._watch = workplace, workplace.calendars, watch

    def write(self, write: CalendarWrite) -> None:
        for _ in range(_TRIES):
            try:
                return self._delete(write) if isinstance(write, DeleteEvent) else self._put(write)
            except Conflict:
                continue  # the owner saved the event between our read and our write
        raise TryLater(
            f"The event {write.uid} keeps changing under us. If this lasts, check what else writes to it."
        )

    def is_written(self, put: PutHold | PutBooking) -> bool:
        return self._bears(self._calendars.read(put.uid), put)

    def _delete(self, deletion: DeleteEvent) -> None:
        if stored := self._calendars.read(deletion.uid):
            self._calendars.delete(stored)

    def _put(self, put: PutHold | PutBooking) -> None:
        if put.renews if isinstance(put, PutHold) else put.previous or put.over_hold:
            self._update(put)
            return
        try:
            self._calendars.create(put.uid, self._text(put, None))
        except Conflict as conflict:
            if not self.is_written(put):
                raise Overtaken("the calendar has an event with that UID already.") from conflict

    def _update(self, put: PutHold | PutBooking) -> None:
        stored = self._calendars.read(put.uid)
        if self._bears(stored, put):
            return
        if isinstance(put, PutBooking) and put.previous:
            was, moves = put.previous.span, put.previous.span != put.booking.span
            edit = self._watch.edit_to(put.uid, stored, {was, put.booking.span}) if moves else None
            if stored is None and moves and edit is None:
                raise TryLater(
                    "A meeting that is to be moved is not on the calendar. I will look again shortly."
                )
        else:
            edit = self._edit_to_hold(put, stored)
        if edit:
            raise Overtaken("you had changed the event on your calendar.", edit)
        if stored:  # otherwise only the guest list was to change, and the watch deals with the deletion
            self._calendars.replace(stored, self._text(put, stored.ical))

    def _edit_to_hold(self, put: PutHold | PutBooking, stored: StoredEvent | None) -> CalendarEdit | None:
        """One look is enough here: the worst that can come of it is a fresh offer."""
        copy = read_event(stored.ical, self._place.rules.zone) if stored else None
        if copy is None or copy.cancelled or copy.span is None:
            return EventDeleted(put.uid)
        held = put.span if isinstance(put, PutHold) else put.over_hold
        return None if copy.span == held else EventChanged(put.uid, copy.span)

    def _bears(self, stored: StoredEvent | None, put: PutHold | PutBooking) -> bool:
        mark = read_event(stored.ical, self._place.rules.zone).mark if stored else None
        return mark is not None and (mark.thread, mark.revision) == (put.mark.thread, put.mark.revision)

    def _text(self, put: PutHold | PutBooking, existing: str | None) -> str:
        if isinstance(put, PutHold):
            return hold_event(put, self._place.now(), existing)
        return booking_event(put, self._place.rules, self._place.now(), existing)
