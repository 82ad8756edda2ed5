"""iCalendar on the wire: RFC 5546 messages, and our events on the owner's calendar."""
