from datetime import UTC, datetime
from email import message_from_bytes

from freebusy_itip._adapters.mail.imap import Folder, Mailbox

FOR_EVER = 3600  # a wait that only news or a stop can end


class Reader:
    """Uses a mailbox as the daemon does, keeping each cursor as it comes."""

    def __init__(self, server, **options):
        self.mailbox, self.cursors, self.glimpses = Mailbox(server, **options), {}, []

    def fetch(self, wanted=lambda glimpse: True, folders=tuple(Folder), now=None):
        def look(glimpse):
            self.glimpses.append(glimpse)
            return wanted(glimpse)

        for fetched in self.mailbox.fetch_new(dict(self.cursors), look, folders, now or datetime.now(UTC)):
            self.cursors[fetched.folder] = fetched.cursor
            yield fetched

    def subjects(self, **options):
        return [message_from_bytes(item.raw)["Subject"] for item in self.fetch(**options) if item.raw]
