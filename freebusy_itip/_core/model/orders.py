"""What the owner's agent may ask for. Its word is never the owner's."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import Literal

from freebusy_itip._core.model.people import Origin, Person
from freebusy_itip._core.model.plan import Answer
from freebusy_itip._core.model.reading import DayPart

LONGEST_QUESTION, LONGEST_REASON = 500, 200  # characters


@dataclass(frozen=True, slots=True)
class Meeting:
    """What is left empty is the thread's, or else the group's."""

    guests: tuple[Person, ...] = ()  # only to start a thread
    title: str | None = None
    place: str | None = None
    minutes: int | None = None


@dataclass(frozen=True, slots=True)
class OfferTimes:
    meeting: Meeting
    days: tuple[date, ...] = ()
    not_days: tuple[date, ...] = ()
    day_parts: tuple[DayPart, ...] = ()
    kind: Literal["offer_times"] = "offer_times"


@dataclass(frozen=True, slots=True)
class BookTime:
    meeting: Meeting
    start: datetime
    kind: Literal["book_time"] = "book_time"


class Choice(StrEnum):
    APPROVE = "approve"
    DECLINE = "decline"
    OFFER = "offer"


@dataclass(frozen=True, slots=True)
class Resume:
    """Answer what waits on a thread. `OFFER` also takes up one that the owner has paused."""

    choice: Choice
    minutes: int | None = None  # with OFFER
    kind: Literal["resume"] = "resume"


@dataclass(frozen=True, slots=True)
class MoveMeeting:
    start: datetime | None  # None offers the guests new times
    kind: Literal["move_meeting"] = "move_meeting"


@dataclass(frozen=True, slots=True)
class CancelMeeting:
    kind: Literal["cancel_meeting"] = "cancel_meeting"


@dataclass(frozen=True, slots=True)
class AnswerInvitation:
    accept: bool
    kind: Literal["answer_invitation"] = "answer_invitation"


@dataclass(frozen=True, slots=True)
class RecordAnswer:
    """A friend's, to a plan. It can confirm the plan, or take it off their calendar."""

    friend: str  # their address or their name
    answer: Answer
    kind: Literal["record_answer"] = "record_answer"


Order = OfferTimes | BookTime | Resume | MoveMeeting | CancelMeeting | AnswerInvitation | RecordAnswer


@dataclass(frozen=True, slots=True)
class Refused:
    """An order that the owner said no to, so that they are not asked again."""

    order: Order
    at: datetime


@dataclass(frozen=True, slots=True)
class AgentOrders:
    order: Order
    why: str = ""
    kind: Literal["agent_orders"] = "agent_orders"


@dataclass(frozen=True, slots=True)
class OwnerConfirms:
    """A person's yes or no to an order, as `preview` described it."""

    origin: Origin
    order: Order
    preview: str
    yes: bool
    kind: Literal["owner_confirms"] = "owner_confirms"


@dataclass(frozen=True, slots=True)
class AgentAsks:
    """A private question for the owner. The answer is words, and approves nothing."""

    text: str
    kind: Literal["agent_asks"] = "agent_asks"


@dataclass(frozen=True, slots=True)
class AgentChecksIn:
    start: datetime
    reason: str = ""
    needs_human: bool = False
    person: str | None = None
    kind: Literal["agent_checks_in"] = "agent_checks_in"


AgentInput = AgentOrders | AgentAsks | AgentChecksIn
