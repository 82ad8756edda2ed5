"""Replays an offer's requests with `caldav` and `smtplib`. As a program, it reads them from its input."""

import json
import smtplib
import sys
from concurrent.futures import ThreadPoolExecutor

from caldav import DAVClient


class BareRequests:
    """The reports go side by side, as ours do."""

    def __init__(self, recording: dict) -> None:
        self._recording = recording
        self._clients = [self._client() for _ in recording["reports"]]

    def replay(self) -> None:
        with ThreadPoolExecutor() as pool:
            list(pool.map(self._send, self._clients, self._recording["reports"]))
        for request in self._recording["writes"]:
            self._send(self._clients[0], request)
        with smtplib.SMTP("127.0.0.1", self._recording["smtp_port"], "localhost") as smtp:
            smtp.sendmail(*self._recording["mail"])

    def _client(self) -> DAVClient:
        client = DAVClient(self._recording["url"], rate_limit_handle=False)
        client.session.trust_env = False
        return client

    def _send(self, client: DAVClient, request: dict) -> None:
        if (status := client.request(**request).status) >= 300:
            raise RuntimeError(f"{request['method']} was answered with {status}.")


if __name__ == "__main__":
    BareRequests(json.load(sys.stdin)).replay()
