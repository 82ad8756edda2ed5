"""What waits for the owner, why, and exactly what `approve` will do."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal

from freebusy_itip._core.model.inputs import GuestSaid, Input, ItipArrived
from freebusy_itip._core.model.people import Person
from freebusy_itip._core.model.spans import Span


class Reason(StrEnum):
    STRANGER = "stranger"
    TRIAL = "trial"
    BOOKING = "booking"
    MOVE = "move"
    CANCELLATION = "cancellation"
    LONG_MEETING = "long_meeting"
    OUTSIDE_HOURS = "outside_hours"
    SHORT_NOTICE = "short_notice"
    CLASH = "clash"
    OVERHEARD = "overheard"
    NOTHING_FITS = "nothing_fits"
    ALL_HELD = "all_held"
    TWO_ROUNDS = "two_rounds"
    NOT_UNDERSTOOD = "not_understood"
    SILENCE = "silence"
    UNCLEAR_WISH = "unclear_wish"
    BOOKING_LINK = "booking_link"
    NOT_SCHEDULING = "not_scheduling"
    INVITATION = "invitation"
    SERIES = "series"
    NO_INVITATION_CAME = "no_invitation_came"
    COUNTER_DECLINED = "counter_declined"
    UNKNOWN_SENDER = "unknown_sender"
    UNPROVEN = "unproven"
    VANISHED = "vanished"
    REFUSED = "refused"

    @property
    def is_aside(self) -> bool:
        """An aside waits beside the thread's one open decision, and never displaces it."""
        return self in {Reason.NOT_SCHEDULING, Reason.UNKNOWN_SENDER, Reason.UNPROVEN, Reason.REFUSED}


@dataclass(frozen=True, slots=True)
class MakeOffer:
    minutes: int | None = None
    slots: tuple[Span, ...] = ()  # these, and not what a search would find
    kind: Literal["make_offer"] = "make_offer"


@dataclass(frozen=True, slots=True)
class Book:
    """Book this time, or move the booking to it."""

    span: Span
    kind: Literal["book"] = "book"


@dataclass(frozen=True, slots=True)
class Cancel:
    kind: Literal["cancel"] = "cancel"


@dataclass(frozen=True, slots=True)
class Accept:
    """Accept the other side's invitation as it now stands."""

    uid: str
    kind: Literal["accept"] = "accept"


@dataclass(frozen=True, slots=True)
class Believe:
    """Act on a message as if it were known to come from `speaks_for`."""

    message: GuestSaid | ItipArrived
    speaks_for: Person
    kind: Literal["believe"] = "believe"


@dataclass(frozen=True, slots=True)
class Retry:
    inputs: tuple[Input, ...]
    kind: Literal["retry"] = "retry"


@dataclass(frozen=True, slots=True)
class Dismiss:
    """There is nothing for the assistant to do; either answer closes the question."""

    kind: Literal["dismiss"] = "dismiss"


Action = MakeOffer | Book | Cancel | Accept | Believe | Retry | Dismiss


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    reason: Reason
    action: Action
    text: str  # what is asked, in words
    asked_by: Person | None
    due: datetime
    notes: tuple[str, ...] = ()  # the Message-IDs of the notes that put it
