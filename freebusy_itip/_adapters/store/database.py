"""The SQLite file, its format number, and the lock that keeps writers apart."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from freebusy_itip._core.model.errors import BadSettings, TryLater

FORMAT = 1
_LOCK_PATIENCE = 300  # seconds
_SCHEMA = """
CREATE TABLE log (
    id INTEGER PRIMARY KEY, thread TEXT NOT NULL, revision INTEGER NOT NULL, kind TEXT NOT NULL,
    ical TEXT NOT NULL
);
CREATE INDEX log_by_step ON log (thread, revision, kind);

CREATE TABLE inbox (key TEXT PRIMARY KEY, source TEXT NOT NULL, received TEXT NOT NULL, raw BLOB NOT NULL);
CREATE TABLE handled (key TEXT PRIMARY KEY, at TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE pending_inputs (id INTEGER PRIMARY KEY, thread TEXT NOT NULL, inputs TEXT NOT NULL);
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY, thread TEXT NOT NULL, revision INTEGER NOT NULL, effect TEXT NOT NULL
);
CREATE TABLE recent_mail (
    at TEXT NOT NULL, thread TEXT NOT NULL, message_id TEXT NOT NULL, recipient TEXT NOT NULL
);
CREATE TABLE renamed_mail (given TEXT PRIMARY KEY, ours TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE audit (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL, thread TEXT, effect TEXT NOT NULL, verdict TEXT NOT NULL,
    reason TEXT, approver TEXT
);
CREATE TABLE notebook (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
"""


def stamp(moment: datetime) -> str:
    """Of fixed width, so that SQL compares instants rightly as text."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


class Database:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "freebusy.sqlite3"
        self._in_process = threading.RLock()
        self._across_processes = FileLock(folder / "lock", timeout=_LOCK_PATIENCE, thread_local=False)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)
        except OSError as error:
            raise BadSettings(
                f"The state folder {folder} cannot be used: {error.strerror}."
                " Set state_dir to one you can write to."
            ) from error
        with self.writing():
            self._sqlite = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
            self._prepare()
            self.secret = bytes.fromhex(self.recall("secret") or "")

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._in_process:
            try:
                yield
            except sqlite3.OperationalError as error:
                raise TryLater(f"{self._path} cannot be used: {error}. Check the disk.") from error
            except sqlite3.DatabaseError as error:
                raise BadSettings(f"{self._path} is damaged: {error}. Restore it from a backup.") from error

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One writer for each owner: the daemon and the command line wait for each other here."""
        with self.reading():
            try:
                self._across_processes.acquire()
            except Timeout as error:
                raise TryLater(
                    f"Another freebusy has held {error.lock_file} for minutes. Check on it."
                ) from error
            try:
                yield
            finally:
                self._across_processes.release()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One inside another is part of the outer one."""
        if self._sqlite.in_transaction:
            yield
            return
        self._sqlite.execute("BEGIN IMMEDIATE")
        with self._sqlite:
            yield

    def run(self, sql: str, *values: object) -> list[Any]:
        return self._sqlite.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def recall(self, key: str) -> str | None:
        """The notebook keeps small things that belong to no thread, such as how far a folder was read."""
        return next(iter(self.column("SELECT value FROM notebook WHERE key = ?", key)), None)

    def remember(self, key: str, value: str) -> None:
        self.run("REPLACE INTO notebook VALUES (?, ?)", key, value)

    def forget(self, key: str) -> None:
        if self.recall(key) is not None:
            self.run("DELETE FROM notebook WHERE key = ?", key)

    def since(self, key: str, now: datetime) -> datetime:
        """When this was first asked, since it was last forgotten."""
        if (first := self.recall(key)) is None:
            self.remember(key, first := stamp(now))
        return datetime.fromisoformat(first)

    def close(self) -> None:
        self._sqlite.close()

    def _prepare(self) -> None:
        (found,) = self.column("PRAGMA user_version")
        if found > FORMAT:
            self.close()
            raise BadSettings(
                f"{self._path} has format {found}, and this freebusy reads {FORMAT}. Upgrade freebusy."
            )
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
            self.run(f"PRAGMA {pragma}")
        if found == 0:
            with self.transaction():
                for statement in filter(str.strip, _SCHEMA.split(";")):
                    self.run(statement)
                self.remember("secret", secrets.token_hex(32))
                self.run(f"PRAGMA user_version = {FORMAT}")
