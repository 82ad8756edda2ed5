"""Takes mail from a mail server by LMTP. That server keeps each mail until we say it is safe."""

import asyncio
import errno
import logging
import socket
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import AnyStr
from weakref import WeakSet

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, Session

from freebusy_itip._adapters.mail.connection import LARGEST_MAIL, quotable
from freebusy_itip._core.model.errors import BadInput, BadSettings, TryLater

log = logging.getLogger(__name__)

# Says nothing of the cause, since a delay notice may quote it to the sender.
_TRY_LATER = "451 4.3.0 The mail cannot be taken just now. Try again later."
_SILENCE_SECONDS = 900  # runs during a delivery too, so it outlasts the ten minutes that a client waits
_MOST_AT_ONCE = 4

Address = tuple[str, int] | Path
Receiver = Callable[[bytes], None]
Route = Callable[[str], Receiver | None]


class LmtpListener:
    """`route` gets each recipient in lower case, and may raise TryLater. Receivers run on several threads.

    Recipients with equal receivers share one copy of the mail, which names only them.
    """

    def __init__(self, address: Address, route: Route) -> None:
        self._address, self._route = address, route
        self._running: tuple[threading.Thread, _Server] | None = None

    def start(self) -> None:
        """Connections succeed as soon as this returns."""
        logging.getLogger("mail.log").setLevel(logging.WARNING)  # below that aiosmtpd logs what it reads
        server = _Server(_listen(self._address), self._route)
        thread = threading.Thread(target=server.run, name="lmtp", daemon=True)
        thread.start()
        self._running = thread, server

    def stop(self) -> None:
        """Waits until mail that has been handed to a receiver is answered."""
        if self._running:
            (thread, server), self._running = self._running, None
            server.ask_to_stop()
            thread.join()
            if isinstance(self._address, Path):
                self._address.unlink(missing_ok=True)


class _Protocol(LMTP):
    """aiosmtpd answers DATA once, as in SMTP. RFC 2033 wants an answer for each recipient."""

    line_length_limit = LARGEST_MAIL  # real mail breaks the 1,000-byte rule
    _answers_due = 1

    async def push(self, status: AnyStr) -> None:
        answers, self._answers_due = self._answers_due, 1
        if isinstance(status, str) and status.startswith("354") and self.envelope:
            self._answers_due = len(self.envelope.rcpt_tos)
        has_them_all = isinstance(status, str) and "\n" in status
        for _ in range(1 if has_them_all else answers):
            await super().push(status)


class _Server:
    def __init__(self, listening: socket.socket, route: Route) -> None:
        self._listening, self._route = listening, route
        self._loop, self._stopping = asyncio.new_event_loop(), asyncio.Event()
        self._worker = ThreadPoolExecutor(_MOST_AT_ONCE, "lmtp-receive")
        self._connections: WeakSet[_Protocol] = WeakSet()

    def run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    def ask_to_stop(self) -> None:
        self._loop.call_soon_threadsafe(self._stopping.set)

    async def _serve(self) -> None:
        server = await self._loop.create_server(self._new_connection, sock=self._listening)
        await self._stopping.wait()
        server.close()
        await asyncio.to_thread(self._worker.shutdown)
        for connection in list(self._connections):
            if connection.transport:
                connection.transport.close()

    def _new_connection(self) -> _Protocol:
        connection = _Protocol(
            self,
            hostname="localhost",  # spares a lookup of this machine's name
            ident="freebusy",
            data_size_limit=LARGEST_MAIL,
            enable_SMTPUTF8=True,
            timeout=_SILENCE_SECONDS,
            loop=self._loop,
        )
        self._connections.add(connection)
        return connection

    # aiosmtpd finds the hooks below by their names.

    async def handle_RCPT(  # noqa: N802
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if self._route(address.lower()) is None:
            return "550 5.1.1 No such recipient here."
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:  # noqa: N802
        if self._stopping.is_set():
            return _TRY_LATER
        return await self._loop.run_in_executor(self._worker, self._deliver, envelope)

    async def handle_exception(self, error: Exception) -> str:
        """Without this aiosmtpd answers 500, and the mail bounces."""
        return _kept_for_later(error)

    def _deliver(self, envelope: Envelope) -> str:
        """A line for each recipient. They are routed afresh, since an owner may have left since RCPT."""
        answers: dict[str, str] = {}
        recipients_of: dict[Receiver, list[str]] = {}
        for address in dict.fromkeys(envelope.rcpt_tos):
            with suppress(TryLater):
                if receiver := self._route(address.lower()):
                    recipients_of.setdefault(receiver, []).append(address)
        for receiver, recipients in recipients_of.items():
            answers |= dict.fromkeys(recipients, _hand_to(receiver, _with_envelope(envelope, recipients)))
        return "\r\n".join(answers.get(address, _TRY_LATER) for address in envelope.rcpt_tos)


def _hand_to(receiver: Receiver, raw: bytes) -> str:
    try:
        receiver(raw)
    except BadInput as error:
        return f"554 5.6.0 {quotable(str(error)).encode('ascii', 'replace').decode()}"
    except Exception as error:  # noqa: BLE001 - it is logged, and the other recipients still get their copy
        return _kept_for_later(error)
    return "250 2.0.0 OK"


def _kept_for_later(error: Exception) -> str:
    if isinstance(error, TryLater | BadSettings):
        log.warning("The mail server keeps a mail for later. %s", error)
    else:
        log.error("The mail server keeps a mail for later, after an unexpected error.", exc_info=error)
    return _TRY_LATER


def _with_envelope(envelope: Envelope, recipients: list[str]) -> bytes:
    sender = "" if envelope.mail_from == "<>" else envelope.mail_from or ""
    lines = [f"Return-Path: <{quotable(sender)}>"]
    lines += [f"Delivered-To: {quotable(address)}" for address in recipients]
    return "".join(f"{line}\r\n" for line in lines).encode() + (envelope.original_content or b"")


def _listen(address: Address) -> socket.socket:
    try:
        if isinstance(address, Path):
            return _listen_at_path(address)
        return socket.create_server(address, family=socket.AF_INET6 if ":" in address[0] else socket.AF_INET)
    except OSError as error:
        where = address if isinstance(address, Path) else f"{address[0]}:{address[1]}"
        if error.errno == errno.EADDRINUSE:
            raise BadSettings(
                f"The LMTP address {where} is in use. "
                "Stop what uses it, perhaps another `freebusy run`, or choose another address."
            ) from error
        raise BadSettings(
            f"LMTP cannot listen at {where} ({error.strerror or error}). "
            "Choose a port above 1023 on this machine, or a short path in a folder that this user can write."
        ) from error


def _listen_at_path(path: Path) -> socket.socket:
    if _is_abandoned_socket(path):
        path.unlink()
    listening = socket.socket(socket.AF_UNIX)
    try:
        listening.bind(str(path))
        path.chmod(0o660)  # whoever can connect can forge the mail server's verdicts
        listening.listen()
    except OSError:
        listening.close()
        raise
    return listening


def _is_abandoned_socket(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        return path.is_socket() and probe.connect_ex(str(path)) == errno.ECONNREFUSED
