"""An OpenAI-compatible server on loopback that answers as a test tells it to."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


def claims(*triples):
    return json.dumps(
        {"claims": [dict(zip(("kind", "quote", "value"), one, strict=True)) for one in triples]}
    )


def completion(content):
    return json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]}).encode()


def response(body, status=200, *headers):
    head = [f"HTTP/1.1 {status} Scripted", f"Content-Length: {len(body)}", "Connection: close", *headers]
    return "\r\n".join([*head, "", ""]).encode() + body


class ScriptedModel(ThreadingHTTPServer):
    """Sends `at_once`, then `slowly` a byte at a time."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.at_once, self.slowly, self.pause, self.closing = [], b"", b"", 0.05, Event()
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def answers(self, *triples):
        self.at_once = response(completion(claims(*triples)))

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        model.requests.append(self)
        with suppress(OSError):
            self.wfile.write(model.at_once)
            for byte in model.slowly:
                if model.closing.wait(model.pause):
                    break
                self.wfile.write(bytes([byte]))

    def do_GET(self):
        self.do_POST()
