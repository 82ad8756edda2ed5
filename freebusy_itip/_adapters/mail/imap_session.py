"""One read-only IMAP connection. A failure drops it and becomes TryLater; the next command reconnects."""

import imaplib
import logging
import re
import selectors
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from freebusy_itip._adapters.accounts import Login, MailServer, Security
from freebusy_itip._adapters.mail import connection
from freebusy_itip._adapters.mail.imap_folders import Listed
from freebusy_itip._core.model.errors import TryLater

Client = Any  # imapclient's IMAPClient, which is imported late and is mostly untyped

_BATCH = 200
_HEADER_BYTES = 256 * 1024
_IDLE_SECONDS = 5.0
_STOP_CHECK_SECONDS = 0.2
_CALENDAR_TYPE = re.compile(rb"text/calendar|application/(ics|(vnd\.)?ms-tnef)", re.I)
_CALENDAR_FILE = re.compile(rb"(\.ics|^winmail\.dat)(\?=)?$", re.I)
# Besides its own errors, imapclient lets these out when a reply is not what it expects.
_BAD_REPLY = (imaplib.IMAP4.error, ValueError, LookupError, TypeError, AssertionError, RecursionError)


@dataclass(frozen=True, slots=True)
class Extent:
    uidvalidity: int
    last_uid: int


@dataclass(frozen=True, slots=True)
class Entry:
    uid: int
    size: int


class Session:
    def __init__(self, server: MailServer, timeout: float) -> None:
        self._server, self._timeout = server, timeout
        self._who = connection.title("IMAP", server)
        self._client: Client | None = None
        self._examined = ("", 0)  # the folder's name and UIDVALIDITY

    def folders(self) -> list[Listed]:
        with self._connected("list its folders") as client:
            return [
                Listed(name, (delimiter or b"").decode(), b"\\sent" in flags)
                for marks, delimiter, name in client.list_folders()
                if b"\\noselect" not in (flags := {mark.lower() for mark in marks})
            ]

    def examine(self, name: str) -> Extent:
        """Opens the folder that the commands below read."""
        with self._connected(f"open the folder {name!r}") as client:
            status = client.select_folder(name, readonly=True)
            self._examined = (name, status[b"UIDVALIDITY"])
            last_uid = status[b"UIDNEXT"] - 1 if b"UIDNEXT" in status else max(client.search(), default=0)
            return Extent(status[b"UIDVALIDITY"], last_uid)

    def entries_after(self, last_uid: int, not_before: datetime | None) -> Iterator[list[Entry]]:
        """In batches, by rising UID."""
        # SINCE takes a day in the server's zone, so it only narrows the search.
        recent = ["SINCE", (not_before - timedelta(days=2)).date()] if not_before else []
        # `n:*` names the last mail even when its UID is below n.
        uids = sorted(uid for uid in self._search("UID", f"{last_uid + 1}:*", *recent) if uid > last_uid)
        for start in range(0, len(uids), _BATCH):
            if entries := self._entries(uids[start : start + _BATCH], not_before):
                yield entries

    def containing(self, text: str, entries: Sequence[Entry]) -> set[int]:
        return self._search("UID", f"{entries[0].uid}:{entries[-1].uid}", "BODY", text)

    def headers(self, uid: int) -> bytes | None:
        return self._section(uid, f"BODY.PEEK[HEADER]<0.{_HEADER_BYTES}>")

    def whole(self, uid: int) -> bytes | None:
        return self._section(uid, "BODY.PEEK[]")

    def has_calendar(self, uid: int) -> bool:
        with self._connected("describe a mail") as client, suppress(*_BAD_REPLY):
            return _holds_calendar(client.fetch([uid], ["BODYSTRUCTURE"])[uid][b"BODYSTRUCTURE"])
        # One mail with thousands of parts must not hold up the rest, but it leaves the reply half read.
        self._start_afresh()
        return True

    def can_idle(self) -> bool:
        with self._connected("list its abilities") as client:
            return bool(client.has_capability("IDLE"))

    def idle(self, deadline: float, stop: threading.Event) -> bool:
        """Whether the server announced mail. Gives up at once if it does not start to idle.

        Each IDLE is short: news that arrives with its first line is buffered where no poll of the
        socket sees it, and comes out only at DONE. `idle_check` is no help, as it also loses half lines.
        """
        with self._connected("wait for mail") as client:
            while not stop.is_set() and time.monotonic() < deadline:
                if not self._start_idle(client):
                    return False
                _await_data(client, min(deadline, time.monotonic() + _IDLE_SECONDS), stop)
                if any(b"EXISTS" in response for response in client.idle_done()[1]):
                    return True
                stop.wait(_STOP_CHECK_SECONDS)  # or a talkative server would make this spin
        return False

    def close(self) -> None:
        if self._client:
            with suppress(OSError, *_BAD_REPLY):
                self._client.logout()
        self._drop()

    def _start_idle(self, client: Client) -> bool:
        try:
            client.idle()
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error:
            self._drop()
            return False
        return True

    def _search(self, *criteria: object) -> set[int]:
        with self._connected("search for mail") as client:
            return set(client.search(list(criteria)))

    def _entries(self, uids: list[int], not_before: datetime | None) -> list[Entry]:
        with self._connected("list new mail") as client:
            found = client.fetch(uids, ["RFC822.SIZE", "INTERNALDATE"])
            self._check_gone(set(uids) - set(found))
            return [
                Entry(uid, int(facts[b"RFC822.SIZE"]))
                for uid, facts in sorted(found.items())
                if not_before is None or (facts[b"INTERNALDATE"] or not_before) >= not_before
            ]

    def _section(self, uid: int, section: str) -> bytes | None:
        """None if the mail has been deleted meanwhile."""
        with self._connected(f"hand over mail {uid} of {self._examined[0]!r}") as client:
            items = client.fetch([uid], [section]).get(uid, {})
            content = next((value for key, value in items.items() if key.startswith(b"BODY[")), None)
            if content is None:
                self._check_gone({uid})
            return content

    def _check_gone(self, uids: set[int]) -> None:
        """A mail that a reply leaves out is passed over only if it is no longer there."""
        if uids and (left := uids & self._search("UID", f"{min(uids)}:{max(uids)}")):
            raise TryLater(
                f"{self._who} lists mail {min(left)} of {self._examined[0]!r} but does not hand it over. "
                "If this lasts, move that mail to another folder."
            )

    def _start_afresh(self) -> None:
        name, uidvalidity = self._examined
        self._drop()
        if self.examine(name).uidvalidity != uidvalidity:
            raise TryLater(f"{self._who} renumbered {name!r} while it was read. The next pass starts over.")

    @contextmanager
    def _connected(self, task: str) -> Iterator[Client]:
        try:
            if self._client is None:
                self._connect()
            yield self._client
        except BaseException as error:
            self._drop()
            if isinstance(error, OSError | UnicodeError | imaplib.IMAP4.abort):
                raise connection.unreachable(self._who, error) from error
            if isinstance(error, _BAD_REPLY):
                raise TryLater(
                    f"{self._who} failed to {task} ({connection.quotable(str(error))}). "
                    "If this lasts, check the account in a mail app."
                ) from error
            raise

    def _connect(self) -> None:
        from imapclient import IMAPClient  # type: ignore[import-untyped]

        logging.getLogger("imapclient").setLevel(logging.WARNING)  # below that it logs what it reads
        server = self._server
        context = None if server.security is Security.NONE else connection.tls_context(server)
        implicit_tls = server.security is Security.TLS
        client: Client = IMAPClient(
            server.host, server.port, ssl=implicit_tls, ssl_context=context, timeout=self._timeout
        )
        self._client = client
        client.normalise_times = False  # keeps INTERNALDATE's offset
        if server.security is Security.STARTTLS:
            if not client.has_capability("STARTTLS"):
                raise connection.no_starttls(self._who)
            client.starttls(context)
        if server.login:
            self._log_in(client, server.login)

    def _log_in(self, client: Client, login: Login) -> None:
        try:
            if login.is_token:
                _authenticate(client, "XOAUTH2", connection.sasl_xoauth2(login))
            elif client.has_capability("AUTH=PLAIN"):  # unlike LOGIN, it carries any password
                _authenticate(client, "PLAIN", connection.sasl_plain(login))
            else:
                client.login(login.username, login.secret())
        except (imaplib.IMAP4.error, UnicodeError) as error:
            if isinstance(error.__context__, imaplib.IMAP4.abort) or "[UNAVAILABLE]" in str(error):
                raise connection.login_unavailable(self._who) from None
            raise connection.login_refused(self._who, login) from None

    def _drop(self) -> None:
        client, self._client = self._client, None
        if client:
            with suppress(OSError):
                client.shutdown()


def _authenticate(client: Client, mechanism: str, credentials: bytes) -> None:
    answers = iter([credentials])  # a second challenge is an error report, which wants an empty line
    client.sasl_login(mechanism, lambda challenge: next(answers, b""))


def _await_data(client: Client, deadline: float, stop: threading.Event) -> None:
    with selectors.DefaultSelector() as selector:
        selector.register(client.socket(), selectors.EVENT_READ)
        while not stop.is_set() and (left := deadline - time.monotonic()) > 0:
            if selector.select(min(left, _STOP_CHECK_SECONDS)):
                return


def _holds_calendar(part: Any) -> bool:
    """Reads a BODYSTRUCTURE. An invitation inside an attached mail is not this mail's own."""
    if part.is_multipart:
        return any(_holds_calendar(child) for child in part[0])
    if part[0].lower() == b"message":
        return False
    is_calendar = _CALENDAR_TYPE.fullmatch(part[0] + b"/" + part[1])
    return bool(is_calendar) or any(_CALENDAR_FILE.search(word) for word in _strings(part))


def _strings(value: object) -> Iterator[bytes]:
    if isinstance(value, bytes):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _strings(item)
