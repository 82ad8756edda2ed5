"""Texts that wait for Hermes to come for them, so that we hold no messaging token."""

from dataclasses import dataclass

from freebusy_itip._adapters.store.codec import decode, encode
from freebusy_itip._adapters.store.database import Database

_KEY = "texts in the tray"
_MOST = 5  # Hermes may never come


@dataclass(frozen=True, slots=True)
class Tray:
    """For notices. A reminder stays in the outbox instead, where a move or a cancellation can reach it."""

    notebook: Database

    def send(self, subject: str, text: str) -> None:
        with self.notebook.writing(), self.notebook.transaction():
            texts = (*self.empty(), f"{subject}\n{text}")
            self.notebook.remember(_KEY, encode(tuple[str, ...], texts[-_MOST:]))

    def empty(self) -> tuple[str, ...]:
        """With the lock held."""
        kept = self.notebook.recall(_KEY)
        self.notebook.forget(_KEY)
        return decode(tuple[str, ...], kept) if kept else ()
