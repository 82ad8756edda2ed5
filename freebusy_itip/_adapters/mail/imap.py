"""Follows a mailbox that may be the owner's own: headers first, bodies on request, and no flag changed."""

import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from freebusy_itip._adapters.accounts import MailServer
from freebusy_itip._adapters.mail import connection
from freebusy_itip._adapters.mail.imap_folders import named_folder, sent_folder
from freebusy_itip._adapters.mail.imap_session import Entry, Extent, Session

_REREAD = timedelta(days=7)
_NO_FOLDER = 0  # no real UIDVALIDITY is zero
_AGENT_MENTION = "@agent"


class Folder(StrEnum):
    INBOX = "inbox"
    SENT = "sent"


@dataclass(frozen=True, slots=True)
class Cursor:
    """How far a folder has been read. Store all of it."""

    uidvalidity: int
    last_uid: int
    started: datetime  # the first start
    not_before: datetime | None = None  # once the server has renumbered, a high UID may be old mail


@dataclass(frozen=True, slots=True)
class Glimpse:
    folder: Folder
    headers: bytes
    has_calendar: bool  # also when the server's account of the parts cannot be read
    mentions_agent: bool  # searched for in Sent only


@dataclass(frozen=True, slots=True)
class Fetched:
    folder: Folder
    cursor: Cursor
    raw: bytes | None = None  # None only moves the cursor
    too_big: bool = False  # wanted, but past the limit


class Mailbox:
    """Connects when first used, and again after a failure. For one thread at a time."""

    def __init__(
        self,
        server: MailServer,
        inbox: str = "INBOX",
        sent: str | None = None,
        timeout: float = connection.TIMEOUT,
    ) -> None:
        self._session = Session(server, timeout)
        self._inbox, self._sent = inbox, sent
        self._inbox_last_seen: Extent | None = None

    def fetch_new(
        self,
        cursors: Mapping[Folder, Cursor],
        wanted: Callable[[Glimpse], bool],
        folders: Collection[Folder],
        now: datetime,
    ) -> Iterator[Fetched]:
        """What came after the cursors, in order. Sent is first: it proves the inbox's copy of a mail."""
        for folder in (Folder.SENT, Folder.INBOX):
            if folder in folders:
                yield from self._read(folder, cursors.get(folder), wanted, now)

    def wait(self, seconds: float, stop: threading.Event) -> None:
        """Returns early if the inbox may have news, or `stop` is set. Call `fetch_new` in any case."""
        deadline = time.monotonic() + seconds
        if stop.is_set() or self._inbox_has_changed():
            return
        if self._session.can_idle():
            if self._session.idle(deadline, stop):
                return
            # A server that has news to tell before it starts to idle looks like one that refuses to.
            if not stop.is_set() and time.monotonic() < deadline and self._inbox_has_changed():
                return
        stop.wait(max(0, deadline - time.monotonic()))

    def close(self) -> None:
        self._session.close()

    def _inbox_has_changed(self) -> bool:
        before = self._inbox_last_seen
        return self._open_inbox() != before and before is not None

    def _open_inbox(self) -> Extent:
        is_default = self._inbox.upper() == "INBOX"
        name = "INBOX" if is_default else named_folder(self._session.folders(), self._inbox)
        self._inbox_last_seen = self._session.examine(name)
        return self._inbox_last_seen

    def _open_sent(self) -> Extent | None:
        listed = self._session.folders()
        name = named_folder(listed, self._sent) if self._sent else sent_folder(listed)
        return self._session.examine(name) if name else None

    def _read(
        self, folder: Folder, cursor: Cursor | None, wanted: Callable[[Glimpse], bool], now: datetime
    ) -> Iterator[Fetched]:
        extent = self._open_inbox() if folder is Folder.INBOX else self._open_sent()
        if cursor is None:
            # A missing folder gets a cursor too, so that the mail that creates it does not count as old.
            end = extent or Extent(_NO_FOLDER, 0)
            yield Fetched(folder, Cursor(end.uidvalidity, end.last_uid, now))
        elif extent:
            if cursor.uidvalidity != extent.uidvalidity:
                not_before = max(cursor.started, now - _REREAD).replace(microsecond=0)
                cursor = Cursor(extent.uidvalidity, 0, cursor.started, not_before)
                yield Fetched(folder, cursor)
            yield from self._read_after(folder, cursor, wanted)

    def _read_after(
        self, folder: Folder, cursor: Cursor, wanted: Callable[[Glimpse], bool]
    ) -> Iterator[Fetched]:
        for entries in self._session.entries_after(cursor.last_uid, cursor.not_before):
            mentions = self._session.containing(_AGENT_MENTION, entries) if folder is Folder.SENT else set()
            for entry in entries:
                passed = Fetched(folder, replace(cursor, last_uid=entry.uid))
                glimpse = self._glimpse(folder, entry, entry.uid in mentions)
                if glimpse is None or not wanted(glimpse):
                    yield passed
                elif entry.size > connection.LARGEST_MAIL:
                    yield replace(passed, too_big=True)
                else:
                    yield replace(passed, raw=self._session.whole(entry.uid) or None)

    def _glimpse(self, folder: Folder, entry: Entry, mentions_agent: bool) -> Glimpse | None:
        headers = self._session.headers(entry.uid)
        if headers is None:
            return None
        return Glimpse(folder, headers, self._session.has_calendar(entry.uid), mentions_agent)
