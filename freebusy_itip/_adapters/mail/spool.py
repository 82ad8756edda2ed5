"""Mail that has been accepted and is not in the store yet: a file each, written without the owner's lock."""

import os
import secrets
import time
from contextlib import suppress
from pathlib import Path

from freebusy_itip._core.model.errors import TryLater

_ABANDONED_AFTER = 3600  # seconds


class Spool:
    def __init__(self, state_dir: Path) -> None:
        self._folder = state_dir / "incoming"

    def add(self, raw: bytes) -> None:
        """When this returns, the mail outlasts a power cut."""
        draft = self._folder / f"{time.time_ns():020}-{secrets.token_hex(4)}.part"
        try:
            self._make_folders()
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(raw)
                file.flush()
                os.fsync(file.fileno())
            draft.rename(draft.with_suffix(".eml"))
            _sync(self._folder)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise TryLater(f"{self._folder} cannot be written: {error.strerror}. Check the disk.") from error

    def files(self) -> list[Path]:
        """Oldest first. Delete each once the store has it."""
        return sorted(self._folder.glob("*.eml"))

    def sweep(self) -> None:
        """Deletes what a crash left half written. The mail server was never told that we have it."""
        for draft in self._folder.glob("*.part"):
            with suppress(FileNotFoundError):
                if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                    draft.unlink()

    def _make_folders(self) -> None:
        for folder in (self._folder.parent, self._folder):
            if not folder.is_dir():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                _sync(folder.parent)


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
