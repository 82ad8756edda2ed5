import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.commands.conftest import command

__all__ = ["command"]


@dataclass(frozen=True)
class Request:
    path: str
    query: dict
    body: dict


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw, url = self.rfile.read(int(self.headers["Content-Length"])).decode(), urlsplit(self.path)
        body = json.loads(raw) if "json" in self.headers["Content-Type"] else dict(parse_qsl(raw))
        self.server.requests.append(Request(url.path, dict(parse_qsl(url.query)), body))
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"{}")

    def log_message(self, *_):
        pass


@pytest.fixture
def gateway(monkeypatch):
    """Stands in, on loopback, for Telegram, Twilio and BlueBubbles. Set `status` to make it fail."""
    from apprise.plugins.telegram import NotifyTelegram
    from apprise.plugins.twilio import NotifyTwilio

    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.status, server.url = [], 200, f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(NotifyTelegram, "notify_url", f"{server.url}/bot")
        monkeypatch.setattr(NotifyTwilio, "notify_sms_url", server.url + "/Accounts/{sid}/Messages.json")
        serving = threading.Thread(target=server.serve_forever, args=(0.01,))
        serving.start()
        yield server
        server.shutdown()
        serving.join()
