"""What Hermes talks to in the tests, on loopback: a scripted model, and ntfy as the owner's chat."""

import json
import logging
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, Queue
from typing import Any
from uuid import uuid4

log = logging.getLogger(__name__)

TOPIC, TURN_IS_OVER = "dana", "That is all."
_PATIENCE = 120  # seconds


class Peers(ThreadingHTTPServer):
    """It is also Hermes's proxy for everything else, and passes nothing on."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script: deque[tuple[str, dict[str, Any]]] = deque()  # the model's next tool calls
        self.results: list[dict[str, Any]] = []  # what the model was told of them
        self.tools: set[str] = set()  # those that it was shown
        self.typed: Queue[str] = Queue()
        self.posted: Queue[str] = Queue()
        self.outside: list[str] = []
        self.closing = threading.Event()

    def hear(self, words: str = "") -> str:
        """The next message to the owner that has these words."""
        passed = []
        with suppress(Empty):
            while words not in (message := self.posted.get(timeout=_PATIENCE)):
                passed.append(message)
            return message
        raise TimeoutError(f"Hermes never said {words!r}, only {passed}.")

    def next_move(self, request: dict[str, Any]) -> dict[str, Any]:
        self.tools |= {tool["function"]["name"] for tool in request.get("tools", ())}
        if (last := request["messages"][-1])["role"] == "tool":
            self.results.append(json.JSONDecoder().raw_decode(last["content"])[0])
        if not (self.script and request.get("tools")):
            return {"delta": {"role": "assistant", "content": TURN_IS_OVER}, "finish_reason": "stop"}
        name, arguments = self.script.popleft()
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"index": 0, "id": f"call_{uuid4().hex}", "type": "function", "function": function}
        return {"delta": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"}


class _Handler(BaseHTTPRequestHandler):
    server: Peers

    def do_CONNECT(self) -> None:
        if not self.path.startswith("/"):
            self.server.outside.append(self.path)
        self._begin(404)

    def do_GET(self) -> None:
        if not self.path.startswith(f"/{TOPIC}/json"):
            self.do_CONNECT()
            return
        self._begin(200)
        while not self.server.closing.is_set():
            with suppress(Empty):
                event = {"event": "message", "id": uuid4().hex, "message": self.server.typed.get(timeout=0.1)}
                self.wfile.write(f"{json.dumps(event)}\n".encode())

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if self.path == f"/{TOPIC}":
            self._begin(200)
            self.wfile.write(b"{}")
            log.warning("Hermes: %s", body)  # pytest shows it after a failure
            self.server.posted.put(body)
        elif self.path == "/v1/chat/completions":
            choice = {"index": 0, **self.server.next_move(json.loads(body))}
            chunk = {"id": "chat", "object": "chat.completion.chunk", "model": "mock", "choices": [choice]}
            self._begin(200, "text/event-stream")
            self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())
        else:
            self.do_CONNECT()

    def _begin(self, status: int, kind: str = "application/json") -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def running_peers() -> Iterator[Peers]:
    with Peers() as peers:
        serving = threading.Thread(target=peers.serve_forever, args=(0.05,))
        serving.start()
        try:
            yield peers
        finally:
            peers.closing.set()
            peers.shutdown()
            serving.join()
