"""The SQLite file, its format number, and the lock that keeps writers apart."""

import errno
import secrets
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from freebusy_itip._core.model.errors import BadSettings, TryLater

FORMAT = 1
FILE_NAME = "freebusy.sqlite3"
ADOPTION_OWED = "adoption owed"  # in the notebook, until the state has been compared with the calendar
_LOCK_PATIENCE = 300  # seconds
_ROOM_TO_RECORD = 1024 * 1024  # bytes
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
        self._path = folder / FILE_NAME
        self._in_process = threading.RLock()
        self._across_processes = FileLock(folder / "lock", timeout=_LOCK_PATIENCE, thread_local=False)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)
            self._opened = self._path.stat().st_ino
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise self._unusable(error.strerror) from error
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
                raise self._unusable(error) from error
            except sqlite3.DatabaseError as error:
                raise BadSettings(
                    f"{self._path} is damaged: {error}. Stop freebusy and move the folder {self._path.parent}"
                    f" away. Then copy a backup to {self._path}, or start without one: coming meetings and"
                    " holds are read back from the calendar."
                ) from error

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One writer for each owner: the daemon and the command line wait for each other here."""
        with self.reading():
            self._check_still_there()
            try:
                self._across_processes.acquire()
            except Timeout as error:
                raise TryLater(
                    f"Another freebusy has held {error.lock_file} for minutes. Check on it."
                ) from error
            except OSError as error:
                raise self._unusable(error.strerror) from error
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
        """When this was first asked, since it was last forgotten or the clock was set back past it."""
        if (first := self.recall(key)) is None or datetime.fromisoformat(first) > now:
            self.remember(key, first := stamp(now))
        return datetime.fromisoformat(first)

    def check_room(self) -> None:
        """Ask before an act that would be repeated if it could not be recorded."""
        if shutil.disk_usage(self._path.parent).free < _ROOM_TO_RECORD:
            self.run("PRAGMA wal_checkpoint(TRUNCATE)")  # a write that failed may have filled it
            if shutil.disk_usage(self._path.parent).free < _ROOM_TO_RECORD:
                raise sqlite3.OperationalError("the disk is full")

    def copy_to(self, folder: Path) -> None:
        """A damaged file raises here, while there is still time to make a better backup."""
        if (verdict := self.column("PRAGMA quick_check(1)")) != ["ok"]:
            raise sqlite3.DatabaseError(" ".join(verdict[0].split()))
        (folder / FILE_NAME).touch(mode=0o600)
        try:
            with closing(sqlite3.connect(folder / FILE_NAME)) as copy:
                self._sqlite.backup(copy)
        except sqlite3.OperationalError as error:
            raise TryLater(
                f"The copy cannot be written: {error}. Free some space, or name another disk."
            ) from error

    def close(self) -> None:
        self._sqlite.close()

    def _check_still_there(self) -> None:
        """SQLite would go on writing to a deleted file, beside whoever makes the new one."""
        if not self._path.exists() or self._path.stat().st_ino != self._opened:
            raise TryLater(f"{self._path} was removed or replaced while in use. Start freebusy again.")

    def _unusable(self, why: object) -> TryLater:
        return TryLater(f"{self._path} cannot be used: {why}. Check that its disk has room; nothing is lost.")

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
                self.remember(ADOPTION_OWED, "")
                self.run(f"PRAGMA user_version = {FORMAT}")
