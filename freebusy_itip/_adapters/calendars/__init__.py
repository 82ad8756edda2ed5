"""The owner's calendars: busy time from all of them, and our events on one."""
