"""Every reason for which a message changes nothing. The history, the log and the tests share these words."""

from enum import StrEnum


class Ignored(StrEnum):
    # Any mail
    NO_SENDER = "it has no single, usable From address"
    OUR_OWN = "it is our own mail"
    AUTOMATIC = "it is automatic mail"
    FAILED_DMARC = "it failed DMARC"
    BROKEN_SIGNATURE = "its S/MIME signature does not match its content"
    SOMEONE_ELSES_SIGNATURE = "its S/MIME signature is someone else's"
    OPAQUE = "it is encrypted, or packed inside its signature"
    NOT_FOR_THE_ASSISTANT = "it is not addressed to the assistant and is on none of its threads"
    PAUSED = "the owner has the thread"
    # The owner's mail
    UNPROVEN_OWNER = "nothing proves that the owner sent it"
    TOO_OLD = "it is over a week old"
    OVERTAKEN = "the owner has written on the thread since"
    SOCIAL = "it is not about the time or the booking"
    # iTIP
    UNREADABLE = "its calendar data cannot be read"
    UNKNOWN_UID = "its UID is not that of a meeting we keep"
    OWNERS_OWN_INVITATION = "it is an invitation for the owner that matches no thread or hold"
    ANOTHER_MEETING = "it is about another meeting than this thread's"
    FROM_THE_FUTURE = "its DTSTAMP is over a day ahead"
    STALE = "it is a repeat, or older than what we have"
    OTHER_SEQUENCE = "its SEQUENCE is not the meeting's"
    NOT_AN_ATTENDEE = "its sender is not an attendee"
    NOT_THEIR_ANSWER = "it answers for somebody else"
    NOT_THE_ORGANIZER = "its sender is not the organizer"
    OTHER_ORGANIZER = "it names another organizer than the meeting has"
    NO_ANSWER_IN_IT = "it names no ATTENDEE"
    NO_SUCH_OCCURRENCE = "the meeting has no such occurrence"
    WRONG_DIRECTION = "that method is not one that our side of the meeting receives"
    ALREADY_CANCELLED = "the meeting is cancelled"
    ALREADY_DECLINED = "the owner has declined that time"
    ALREADY_OVER = "the meeting is in the past"
    SAME_TIME = "it proposes the time that is booked"
    ABOUT_SOMEONE_ELSE = "it removes another attendee"
    NO_COUNTER_SENT = "we have no COUNTER open"
    NOT_SUPPORTED = "ADD and PUBLISH are not acted on"
