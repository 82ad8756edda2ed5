"""Someone else's assistant on loopback, which says whatever a test tells it to."""

import json
import threading
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from google.protobuf.json_format import MessageToDict

from freebusy_itip._adapters.a2a.account import PeerServer
from freebusy_itip._adapters.a2a.card import public_key, signed_card

SECRET, TOKEN = b"the scripted peer's", "a-token-for-the-scripted-peer"


def task(state, data=None, task_id="t1"):
    """Written out by hand, as docs/a2a.md describes it."""
    written = {"id": task_id, "contextId": "c1", "status": {"state": f"TASK_STATE_{state}"}}
    if data and state == "COMPLETED":
        written["artifacts"] = [{"artifactId": "a", "parts": [{"text": "Done."}, {"data": data}]}]
    elif data:
        written["status"]["message"] = {"messageId": "m", "role": "ROLE_AGENT", "parts": [{"data": data}]}
    return written


class ScriptedPeer(ThreadingHTTPServer):
    """Each POST takes the next of `replies`: a task, an error, or a function that is given the handler."""

    def __init__(self, certificates=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if certificates:
            self.socket = certificates.server_context().wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' if certificates else ''}://127.0.0.1:{self.server_port}/agent"
        self.card = MessageToDict(signed_card(self.url, SECRET))
        self.replies, self.calls, self.tokens, self.stopping = [], [], [], threading.Event()
        self.account = PeerServer(self.url, lambda: TOKEN, b64decode(public_key(SECRET)))
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def __exit__(self, *_):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """The client hangs up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.tokens.append(self.headers["Authorization"])
        self.answer(200, json.dumps(self.server.card).encode())

    def do_POST(self):
        call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.tokens.append(self.headers["Authorization"])
        self.server.calls.append(call)
        if callable(reply := self.server.replies.pop(0)):
            reply(self)
            return
        result = {"task": reply} if call["method"] == "SendMessage" else reply
        outcome = {"error": reply} if "code" in reply else {"result": result}
        self.answer(200, json.dumps({"jsonrpc": "2.0", "id": call["id"], **outcome}).encode())

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
