"""One SQLite file for each owner: the iCalendar log, its indexes, and the queues around it."""

from pathlib import Path

from freebusy_itip._adapters.store.audit import Audit
from freebusy_itip._adapters.store.database import Database
from freebusy_itip._adapters.store.journal import Journal
from freebusy_itip._adapters.store.queues import Inbox, Outbox


class Store:
    def __init__(self, folder: Path) -> None:
        self.database = Database(folder)
        self.journal = Journal(self.database)
        self.inbox = Inbox(self.database)
        self.outbox = Outbox(self.database)
        self.audit = Audit(self.database)
