"""Which reminders the owner wants. None of them ever goes to anyone else."""

from dataclasses import dataclass
from datetime import time, timedelta


@dataclass(frozen=True, slots=True)
class ReminderRules:
    """None switches one off."""

    popup_before: timedelta | None = timedelta(minutes=10)
    mail_alarm_before: timedelta | None = timedelta(days=1)
    text_before: timedelta | None = timedelta(hours=1)
    evening_at: time = time(17)  # of the one message with tomorrow's briefings and the evening check
    briefing: bool = True
    evening_check: bool = True
    save_booked_notes: bool = False  # for the evening message
