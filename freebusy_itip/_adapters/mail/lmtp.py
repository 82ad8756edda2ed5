"""Takes mail from the owner's mail server by LMTP. That server keeps each mail until we say it is safe."""

import asyncio
import errno
import logging
import socket
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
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
_SILENCE_SECONDS = 900  # runs during `receive` too, so it outlasts the ten minutes that a client waits


class LmtpListener:
    """`accepts` gets each recipient in lower case. `receive` gets one mail at a time, on its own thread."""

    def __init__(
        self,
        address: tuple[str, int] | Path,
        accepts: Callable[[str], bool],
        receive: Callable[[bytes], None],
    ) -> None:
        self._address, self._accepts, self._receive = address, accepts, receive
        self._running: tuple[threading.Thread, _Server] | None = None

    def start(self) -> None:
        """Connections succeed as soon as this returns."""
        logging.getLogger("mail.log").setLevel(logging.WARNING)  # below that aiosmtpd logs what it reads
        server = _Server(_listen(self._address), self._accepts, self._receive)
        thread = threading.Thread(target=server.run, name="lmtp", daemon=True)
        thread.start()
        self._running = thread, server

    def stop(self) -> None:
        """Waits until mail that has been handed to `receive` is answered."""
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
        for _ in range(answers):
            await super().push(status)


class _Server:
    def __init__(
        self, listening: socket.socket, accepts: Callable[[str], bool], receive: Callable[[bytes], None]
    ) -> None:
        self._listening, self._accepts, self._receive = listening, accepts, receive
        self._loop, self._stopping = asyncio.new_event_loop(), asyncio.Event()
        self._worker = ThreadPoolExecutor(1, "lmtp-receive")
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
        if not self._accepts(address.lower()):
            return "550 5.1.1 No such recipient here."
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:  # noqa: N802
        if self._stopping.is_set():
            return _TRY_LATER
        try:
            await self._loop.run_in_executor(self._worker, self._receive, _with_envelope(envelope))
        except BadInput as error:
            return f"554 5.6.0 {quotable(str(error)).encode('ascii', 'replace').decode()}"
        return "250 2.0.0 OK"

    async def handle_exception(self, error: Exception) -> str:
        """Without this aiosmtpd answers 500, and the mail bounces."""
        if isinstance(error, TryLater | BadSettings):
            log.warning("The mail server keeps a mail for later. %s", error)
        else:
            log.error("The mail server keeps a mail for later, after an unexpected error.", exc_info=error)
        return _TRY_LATER


def _with_envelope(envelope: Envelope) -> bytes:
    sender = "" if envelope.mail_from == "<>" else envelope.mail_from or ""
    lines = [f"Return-Path: <{quotable(sender)}>"]
    lines += [f"Delivered-To: {quotable(address)}" for address in dict.fromkeys(envelope.rcpt_tos)]
    return "".join(f"{line}\r\n" for line in lines).encode() + (envelope.original_content or b"")


def _listen(address: tuple[str, int] | Path) -> socket.socket:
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
