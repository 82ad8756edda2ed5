"""A TCP proxy on loopback that fails at one chosen request, in front of a real HTTP or SMTP server."""

import re
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from io import BufferedReader
from socketserver import StreamRequestHandler, ThreadingTCPServer

HOST = "127.0.0.1"
END_OF_DATA = "end of DATA"
_PATIENCE = 60  # seconds


class Fault(Enum):
    CUT = "the connection breaks before the server has the request"
    LOSE_REPLY = "the server acts, and the connection breaks before its reply"
    STALL = "the server acts, and its reply is held until the client gives up"


@dataclass
class Plan:
    """Proxies that share a plan count their requests together. `then` is called as the fault strikes."""

    at: int | None = None  # the request's number, from 0
    fault: Fault = Fault.CUT
    then: Callable[[], object] = lambda: None
    requests: list[str] = field(default_factory=list)  # each one's verb
    struck: str | None = None  # the verb of the one that met the fault
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def fault_for(self, verb: str) -> Fault | None:
        with self._lock:
            self.requests.append(verb)
            if len(self.requests) - 1 != self.at:
                return None
            self.struck = verb
            return self.fault


class FaultyProxy(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, server_port: int, *, smtp: bool = False) -> None:
        super().__init__((HOST, 0), _Smtp if smtp else _Http)
        self.server_port, self.port, self.plan = server_port, self.server_address[1], Plan()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Relay(StreamRequestHandler):
    server: FaultyProxy
    timeout = _PATIENCE

    def handle(self) -> None:
        self.plan = self.server.plan
        with (
            suppress(OSError),
            socket.create_connection((HOST, self.server.server_port), _PATIENCE) as upstream,
            upstream.makefile("rb") as replies,
        ):
            self.converse(upstream, replies)

    def converse(self, upstream: socket.socket, replies: BufferedReader) -> None:
        raise NotImplementedError

    def relay(self, verb: str, ask: Callable[[], bytes]) -> bytes:
        """Returns the reply, or nothing if the client did not get it."""
        fault = self.plan.fault_for(verb)
        reply = b"" if fault is Fault.CUT else ask()
        if fault is None:
            self.wfile.write(reply)
            return reply
        self.plan.then()
        if fault is Fault.STALL:
            self.rfile.read()
        return b""


class _Http(_Relay):
    """One request a connection, which is how Radicale serves them."""

    def converse(self, upstream: socket.socket, replies: BufferedReader) -> None:
        head = _read_until(self.rfile.readline, b"\r\n")
        length = re.search(rb"(?im)^content-length: *(\d+)", head)
        request = head + self.rfile.read(int(length[1]) if length else 0)

        def ask() -> bytes:
            upstream.sendall(request)
            return replies.read()

        if head:
            self.relay(head.split()[0].decode(), ask)


class _Smtp(_Relay):
    def converse(self, upstream: socket.socket, replies: BufferedReader) -> None:
        def ask() -> bytes:
            upstream.sendall(request)
            return _smtp_reply(replies)

        self.wfile.write(reply := _smtp_reply(replies))
        while reply:
            is_content = reply.startswith(b"354")
            request = _read_until(self.rfile.readline, b".\r\n") if is_content else self.rfile.readline()
            if not request:
                return
            reply = self.relay(END_OF_DATA if is_content else request.split()[0].decode().upper(), ask)


def _read_until(read_line: Callable[[], bytes], last: bytes) -> bytes:
    """Nothing if the connection ends first."""
    lines = []
    while line := read_line():
        lines.append(line)
        if line == last:
            return b"".join(lines)
    return b""


def _smtp_reply(replies: BufferedReader) -> bytes:
    reply = line = replies.readline()
    while line[3:4] == b"-":
        reply += (line := replies.readline())
    return reply
