"""What happened, as the people saw it. The judge and the report go by this alone."""

from dataclasses import dataclass, field
from datetime import datetime

from freebusy_itip._core.model.spans import Span
from month.mail import Mail
from month.scenario import Meeting


@dataclass(frozen=True, slots=True)
class Logged:
    at: datetime
    mail: Mail
    meant: str = ""  # empty for the assistant's mail


@dataclass(frozen=True, slots=True)
class Landing:
    """A time was settled on one guest's calendar. The rest is how things stood at that moment."""

    at: datetime
    guest: str
    span: Span
    meant: frozenset[Span]
    can_make: bool
    owner_busy: tuple[Span, ...]  # her own events, and her other meetings

    @property
    def is_meant(self) -> bool:
        return any(span.start == self.span.start for span in self.meant)


@dataclass(frozen=True, slots=True)
class Question:
    at: datetime
    kind: str


@dataclass(frozen=True, slots=True)
class Written:
    """An event that the assistant has put on the owner's calendar."""

    uid: str
    span: Span
    is_hold: bool
    words: str  # its title and description


@dataclass(frozen=True, slots=True)
class Sighting:
    at: datetime
    events: tuple[Written, ...]


@dataclass(slots=True)
class Case:
    meeting: Meeting
    excluded: str | None = None  # why the rules do not allow it to be booked alone
    openings: int = 0  # the starts that would have suited everyone, at the cc
    mails: list[Logged] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    owners_words: list[datetime] = field(default_factory=list)  # after the cc
    landings: list[Landing] = field(default_factory=list)
    calendars: dict[str, dict[str, Span]] = field(default_factory=dict)  # by guest, then by UID
    invitations: list[tuple[str, str, int]] = field(default_factory=list)  # recipient, UID and SEQUENCE
    excused: set[str] = field(default_factory=set)  # guests whom the owner chose to go on without
    change_asked: datetime | None = None  # when a guest first wanted the booking moved or off
    unwanted: datetime | None = None  # when a guest or the owner first wanted no meeting
    called_off: datetime | None = None  # when the assistant first told anyone that there is none

    @property
    def booked_at(self) -> datetime | None:
        return self.landings[0].at if self.landings else None

    @property
    def is_booked_alone(self) -> bool:
        """A time that the guest did not mean is no success."""
        return bool(self.landings) and self.landings[0].is_meant and not self.had_word(self.landings[0].at)

    def had_word(self, by: datetime) -> bool:
        return any(word <= by for word in self.owners_words)

    def is_named_in(self, text: str) -> bool:
        return any(person.name in text or person.address in text for person in self.meeting.people)
