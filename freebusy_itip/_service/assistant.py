"""The public face of the service. No private or third-party type crosses it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import Self

from freebusy_itip._core.model.errors import BadInput, BadSettings, TryLater
from freebusy_itip._service.desk import Desk
from freebusy_itip._service.views import Waiting

_PUBLIC_ERRORS = (BadInput, BadSettings, TryLater)


class Assistant:
    """One owner's assistant. Make it with `Assistant.open`, and use it in a `with` block."""

    _desk: Desk | None = None

    @classmethod
    def open(cls, config: str | PathLike[str], *, clock: Callable[[], datetime] | None = None) -> Self:
        """`config` is the settings file. `clock` returns the time, with a zone. No server is reached yet."""
        if not isinstance(config, str | PathLike):
            raise BadInput(f"The settings must be a path, not {type(config).__name__}. Name the TOML file.")
        if clock is not None and not callable(clock):
            raise BadInput("The clock must be a function. Pass one like lambda: datetime.now(UTC).")
        assistant = cls()
        with _public_errors():
            assistant._desk = Desk.open(Path(config), clock)
        return assistant

    def __enter__(self) -> Self:
        with self._open_desk():
            return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        desk, self._desk = self._desk, None
        if desk:
            with _public_errors():
                desk.close()

    def deliver(self, mail: bytes) -> None:
        """Act on one mail now. After `TryLater`, deliver it again or `tick`: it acts only once."""
        if not isinstance(mail, bytes | bytearray):
            raise BadInput(f"A mail must be bytes, not {type(mail).__name__}. Pass message.as_bytes().")
        with self._open_desk() as desk:
            desk.deliver(bytes(mail))

    def tick(self) -> None:
        """One pass: fetch mail, notice calendar edits, run what is due, and retry what failed."""
        with self._open_desk() as desk:
            desk.tick()

    def waiting(self) -> list[Waiting]:
        """The questions that wait for the owner."""
        with self._open_desk() as desk:
            return desk.views.waiting()

    def approve(self, thread: str) -> None:
        """Say yes to that thread's first question."""
        with self._open_desk() as desk:
            desk.approve(_thread_name(thread))

    def decline(self, thread: str) -> None:
        """Say no to that thread's first question."""
        with self._open_desk() as desk:
            desk.decline(_thread_name(thread))

    def export(self) -> str:
        """The current state, as one VCALENDAR."""
        with self._open_desk() as desk:
            desk.catch_up()
            return desk.views.export()

    @contextmanager
    def _open_desk(self) -> Iterator[Desk]:
        if self._desk is None:
            raise BadInput("This Assistant is closed. Use it inside `with Assistant.open(config) as ...`.")
        with _public_errors():
            yield self._desk


def _thread_name(thread: object) -> str:
    if not isinstance(thread, str):
        raise BadInput(f"A thread is named by a str, not {type(thread).__name__}. Pass Waiting.thread.")
    return thread


@contextmanager
def _public_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if type(error) in _PUBLIC_ERRORS:
            raise
        kind = next((kind for kind in _PUBLIC_ERRORS if isinstance(error, kind)), None)
        raise (kind(str(error)) if kind else TryLater(f"Unexpected: {error!r}.")) from error
