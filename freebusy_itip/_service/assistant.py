"""The public face of the service. No private or third-party type crosses it."""

from collections.abc import Callable
from datetime import datetime
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import Self

from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._service.desk import Desk
from freebusy_itip._service.views import Waiting


class Assistant:
    """One owner's assistant. Make it with `Assistant.open`, and use it in a `with` block."""

    _desk: Desk

    @classmethod
    def open(cls, config: str | PathLike[str], *, clock: Callable[[], datetime] | None = None) -> Self:
        """`config` is the settings file. `clock` returns the time, with a zone. No server is reached yet."""
        assistant = cls()
        assistant._desk = Desk.open(Path(config), clock)
        return assistant

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._desk.close()

    def deliver(self, mail: bytes) -> None:
        """Act on one mail now. After `TryLater`, deliver it again or `tick`: it acts only once."""
        if not isinstance(mail, bytes | bytearray):
            raise BadInput(f"A mail must be bytes, not {type(mail).__name__}. Pass message.as_bytes().")
        self._desk.deliver(bytes(mail))

    def tick(self) -> None:
        """One pass: fetch mail, notice calendar edits, run what is due, and retry what failed."""
        self._desk.tick()

    def waiting(self) -> list[Waiting]:
        """The questions that wait for the owner."""
        return self._desk.views.waiting()

    def approve(self, thread: str) -> None:
        """Say yes to that thread's first question."""
        self._desk.approve(thread)

    def decline(self, thread: str) -> None:
        """Say no to that thread's first question."""
        self._desk.decline(thread)

    def export(self) -> str:
        """The current state, as one VCALENDAR."""
        return self._desk.views.export()
