"""What the owner has decided in advance: the settings, as the engine sees them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from enum import IntEnum, StrEnum
from zoneinfo import ZoneInfo

from freebusy_itip._core.model.peers import Peer
from freebusy_itip._core.model.people import Person, domain_of, mailbox_of
from freebusy_itip._core.model.reminders import ReminderRules
from freebusy_itip._core.model.travel import TravelRules


class Tier(IntEnum):
    TRIAL = 0
    OFFER = 1
    BOOK = 2
    MANAGE = 3


class Visibility(StrEnum):
    BUSY_ONLY = "busy_only"
    FULL = "full"


class Tone(StrEnum):
    FRIENDLY = "friendly"
    FORMAL = "formal"


class WhoInvites(StrEnum):
    """Whatever is set, we send no invitation when the other side says that it will."""

    US = "us"
    THEIR_ASSISTANT = "their_assistant"  # if they have one


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    hours: str  # a VCALENDAR of VAVAILABILITY components
    buffer: timedelta
    length: timedelta
    earliest: int  # days from today
    horizon: int  # days from today
    tier: Tier
    visibility: Visibility
    members: frozenset[str] = frozenset()
    domains: frozenset[str] = frozenset()
    travel: bool = False
    daily_cap: int | None = None
    link: str = ""  # "{random}" in it stands for a part that is new for each meeting
    phone: str = ""
    place: str = ""


@dataclass(frozen=True, slots=True)
class Rules:
    owner: Person
    zone: ZoneInfo
    assistant: Person
    groups: Mapping[str, Group]
    default_group: str
    owner_aliases: frozenset[str] = frozenset()
    auto_book: bool = False
    allowlist: Mapping[str, Tier] = field(default_factory=dict)
    colleagues: frozenset[str] = frozenset()  # whose free/busy we can look up
    peers: tuple[Peer, ...] = ()
    tone: Tone = Tone.FRIENDLY
    signature: str = ""  # above the AI notice, which always stays
    who_invites: WhoInvites = WhoInvites.US
    store_attendees: bool = False  # ORGANIZER and ATTENDEE on the calendar's copy
    follow_up_after: timedelta | None = None  # None: no follow-ups
    reminders: ReminderRules = field(default_factory=ReminderRules)
    travel: TravelRules = field(default_factory=TravelRules)
    notice: timedelta = timedelta(hours=2)
    long_meeting: timedelta = timedelta(minutes=60)  # this long or longer waits for the owner

    def is_owner(self, address: str) -> bool:
        return address == self.owner.address or address in self.owner_aliases

    def is_ours(self, address: str) -> bool:
        """The owner's or the assistant's, with any plus tag."""
        return (
            address == self.assistant.address or self.is_owner(address) or self.is_owner(mailbox_of(address))
        )

    def peer_to_call(self, address: str) -> Peer | None:
        """One that is set for this very address comes before one that is set for its domain."""
        peers = [peer for peer in self.peers if peer.can_be_called and peer.speaks_for(address)]
        return max(peers, key=lambda peer: mailbox_of(address) in peer.addresses, default=None)

    def group_of(self, address: str) -> Group:
        by_address = (group for group in self.groups.values() if address in group.members)
        by_domain = (group for group in self.groups.values() if domain_of(address) in group.domains)
        return next(by_address, None) or next(by_domain, None) or self.group(self.default_group)

    def group(self, name: str) -> Group:
        """A thread can outlive its group's name in the settings."""
        return self.groups.get(name) or self.groups[self.default_group]
