"""A small HTTP server on loopback, for the replies that Radicale cannot give."""

import ssl
import threading
from dataclasses import dataclass, replace
from email.message import Message
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: str

    def __str__(self):
        return f"{self.method} {self.path} {self.body}"


class ScriptedServer:
    def __init__(self, behind=None, certificate=None):
        self.requests = []
        self._behind = behind
        self._script = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.reply_to = self._reply_to
        self.port = self._http.server_port
        self.url = f"https://localhost:{self.port}/" if certificate else f"http://127.0.0.1:{self.port}/"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            certificate.configure_cert(context)
            self._http.socket = context.wrap_socket(self._http.socket, server_side=True)
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()

    @property
    def account(self):
        return replace(self._behind.account, url=self.url)

    def answer(self, words, status, body="", headers=None, when=lambda request: True):
        """Answers each request that has those words in its method, path or body. The latest rule wins."""
        self._script.insert(0, (words, when, (status, body, headers or {})))

    def stop_answering(self):
        """Connections are still accepted."""
        self._http.shutdown()

    def asked(self, words):
        return [request for request in self.requests if words in str(request)]

    def stop(self):
        self._http.shutdown()
        self._http.server_close()

    def _reply_to(self, request):
        self.requests.append(request)
        for words, when, reply in self._script:
            if words in str(request) and when(request):
                return reply
        return self._pass_on(request) if self._behind else (404, "", {})

    def _pass_on(self, request):
        connection = HTTPConnection("127.0.0.1", self._behind.port)
        try:
            connection.request(request.method, request.path, request.body.encode(), dict(request.headers))
            reply = connection.getresponse()
            kept = ("Content-Type", "Location", "WWW-Authenticate")
            return (
                reply.status,
                reply.read(),
                {name: value for name, value in reply.getheaders() if name in kept},
            )
        finally:
            connection.close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        status, body, headers = self.server.reply_to(Request(self.command, self.path, self.headers, sent))
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_PROPFIND = do_REPORT = do_PUT = do_DELETE = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


def multistatus(*responses):
    namespaces = 'xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav"'
    return f"<multistatus {namespaces}>{''.join(responses)}</multistatus>"


def found(href, properties):
    status = "<status>HTTP/1.1 200 OK</status>"
    return f"<response><href>{href}</href><propstat><prop>{properties}</prop>{status}</propstat></response>"


def failed(href, status):
    return f"<response><href>{href}</href><status>HTTP/1.1 {status} No</status></response>"
