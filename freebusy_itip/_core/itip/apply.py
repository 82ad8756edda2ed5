"""What a message does to a booking. The result does not depend on the order in which messages come."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import UTC, datetime

from freebusy_itip._core.model.booking import (
    Attendee,
    Booking,
    Instance,
    ItipMessage,
    Method,
    Partstat,
    Timing,
    Version,
)
from freebusy_itip._core.model.spans import Span

_BEFORE_ALL = datetime.min.replace(tzinfo=UTC)


def with_main(booking: Booking, main: Instance) -> Booking:
    return replace(booking, instances=(main, *booking.instances[1:]))


def revised(booking: Booking, main: Instance, now: datetime) -> Booking:
    """An organizer's change that attendees must hear of, so SEQUENCE rises."""
    return with_main(booking, replace(main, version=Version(booking.main.version.sequence + 1, now)))


def at_time(instance: Instance, span: Span) -> Instance:
    zone = instance.timing.zone if instance.timing and not instance.timing.vtimezone else None
    return replace(instance, timing=Timing(span, zone=zone))


def called_off(booking: Booking) -> Booking:
    return replace(booking, instances=tuple(replace(one, cancelled=True) for one in booking.instances))


# As organizer


def unanswered(attendee: Attendee) -> Attendee:
    """An answer to the old time says nothing of the new one, but who was sent in whose place stays."""
    partstat = Partstat.DELEGATED if attendee.delegated_to else Partstat.NEEDS_ACTION
    return replace(attendee, partstat=partstat, last_reply=None, last_counter=None)


def is_newer_reply(known: Attendee, partstat: Partstat, version: Version) -> bool:
    """Two answers with one DTSTAMP are ranked by PARTSTAT, only so that the outcome is always the same."""
    return known.last_reply is None or (version, partstat) > (known.last_reply, known.partstat)


def with_reply(booking: Booking, address: str, answer: Attendee, version: Version) -> Booking:
    """Changes that attendee alone, and adds or removes the delegates that they name (RFC 5546 3.2.2.3)."""
    delegates = answer.delegated_to if answer.partstat is Partstat.DELEGATED else ()
    attendees = [
        replace(known, partstat=answer.partstat, last_reply=version, delegated_to=delegates)
        if known.address == address
        else known
        for known in booking.main.attendees
    ]
    listed = {attendee.address for attendee in attendees}
    attendees += [
        Attendee(new, delegated_from=(address,)) for new in dict.fromkeys(delegates) if new not in listed
    ]
    return with_main(booking, replace(booking.main, attendees=_still_invited(attendees)))


def _still_invited(attendees: list[Attendee]) -> tuple[Attendee, ...]:
    invited = [attendee for attendee in attendees if not attendee.delegated_from]
    delegates = sorted((a for a in attendees if a.delegated_from), key=lambda delegate: delegate.address)
    while joining := [
        d for d in delegates if d not in invited and any(d.address in a.delegated_to for a in invited)
    ]:
        invited += joining
    return tuple(invited)


def with_attendee(booking: Booking, attendee: Attendee) -> Booking:
    attendees = tuple(
        attendee if known.address == attendee.address else known for known in booking.main.attendees
    )
    return with_main(booking, replace(booking.main, attendees=attendees))


def still_coming(booking: Booking) -> list[Attendee]:
    return [
        guest for guest in booking.guests if guest.partstat not in {Partstat.DECLINED, Partstat.DELEGATED}
    ]


# As attendee


def latest(known: Iterable[Instance], message: ItipMessage) -> tuple[Instance, ...]:
    """The newest word on each RECURRENCE-ID. At an equal version a CANCEL wins."""
    newest = {instance.recurrence_id: instance for instance in known}
    for said in message.instances:
        instance = replace(said, cancelled=True) if message.method is Method.CANCEL else said
        held = newest.get(instance.recurrence_id)
        if held is None or (instance.version, instance.cancelled) > (held.version, held.cancelled):
            newest[instance.recurrence_id] = instance
    return _in_order(newest.values())


def in_force(invitation: Booking) -> Booking:
    """Without the changed occurrences that a later revision of the whole series has swept away."""
    series = invitation.instance(None)
    if series is None:
        return invitation
    kept = (
        one
        for one in invitation.instances
        if one.version.sequence >= series.version.sequence or one.version.stamp >= series.version.stamp
    )
    return replace(invitation, instances=tuple(kept))


def answered(invitation: Booking, partstat: Partstat, but_not: Collection[Span] = ()) -> Booking:
    """With our answer on every instance, and the occurrences in `but_not` declined."""
    instances, main = list(invitation.instances), invitation.main
    changed = {one.timing.span for one in instances if one.timing and one.recurrence_id}
    if main.timing:
        single = replace(main.timing, rule=None, extra_starts=(), skipped_starts=())
        instances += [
            replace(main, recurrence_id=span.start, timing=replace(single, span=span))
            for span in but_not
            if span not in changed
        ]

    def with_ours(instance: Instance) -> Instance:
        skipped = instance.recurrence_id and instance.timing and instance.timing.span in but_not
        ours = instance.attendee(invitation.our_address) or Attendee(invitation.our_address)
        others = (attendee for attendee in instance.attendees if attendee.address != ours.address)
        return replace(
            instance, attendees=(*others, replace(ours, partstat=Partstat.DECLINED if skipped else partstat))
        )

    return replace(invitation, instances=_in_order(map(with_ours, instances)))


def declined_occurrences(booking: Booking) -> list[Span]:
    return [
        one.timing.span
        for one in booking.instances
        if one.timing and (ours := one.attendee(booking.our_address)) and ours.partstat is Partstat.DECLINED
    ]


def _in_order(instances: Iterable[Instance]) -> tuple[Instance, ...]:
    return tuple(sorted(instances, key=lambda instance: instance.recurrence_id or _BEFORE_ALL))
