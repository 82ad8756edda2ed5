"""The calendar writes that lead from one state of a thread to the next."""

from freebusy_itip._core.engine.lost_offers import shown_in
from freebusy_itip._core.model.effects import CalendarWrite, DeleteEvent, Mark, PutBooking, PutHold
from freebusy_itip._core.model.thread import Thread
from freebusy_itip._core.writing.names import listed


def calendar_writes(before: Thread, after: Thread) -> list[CalendarWrite]:
    """Nothing is deleted until all that can fail has been written, so a failed step is easy to undo."""
    held = {hold.uid: hold for hold in before.holds}
    writes: list[CalendarWrite] = [put for put in hold_puts(after) if put.uid not in held]
    writes += [
        PutHold(put.uid, put.mark, put.span, put.title, put.expires, renews=True)
        for put in hold_puts(after)
        if put.uid in held and held[put.uid].expires != put.expires
    ]
    booking, was = after.live_booking, before.live_booking
    if booking and not booking.elsewhere and booking != was:
        previous = was if was and was.uid == booking.uid else None
        over_hold = held[booking.uid].span if booking.uid in held else None
        writes.append(PutBooking(_mark(after), booking, previous, over_hold))
    not_ours = {was.uid} if was and was.elsewhere else set()
    return [*writes, *map(DeleteEvent, sorted(before.event_uids - after.event_uids - not_ours))]


def hold_puts(thread: Thread) -> list[PutHold]:
    what = thread.plan.title if thread.plan else listed([guest.person for guest in thread.attending])
    title, mark = f"Hold: {what}", _mark(thread)
    return [PutHold(hold.uid, mark, hold.span, title, hold.expires) for hold in thread.holds]


def _mark(thread: Thread) -> Mark:
    guests = tuple(guest.person for guest in thread.guests if guest.attends or thread.live_booking)
    return Mark(
        thread.id,
        thread.revision,
        guests,
        thread.subject,
        thread.introduced,
        thread.length,
        thread.handled,
        shown_in(thread),
    )
