import signal
import socket
from contextlib import ExitStack

import pytest

from server_fixtures.postfix import postfix
from tests.many_owners.firm import PASSWORD, Firm, Worker

__all__ = ["postfix"]


@pytest.fixture
def firm(own_radicale, smtp_server, monkeypatch):
    monkeypatch.setenv("FIRM_PASSWORD", PASSWORD)
    return Firm(own_radicale, smtp_server)


@pytest.fixture
def workers(tmp_path):
    with ExitStack() as stack:
        both = [Worker(tmp_path / name) for name in ("first", "second")]
        for worker in both:
            stack.callback(worker.stop, signal.SIGKILL)
        yield both


@pytest.fixture
def worker(workers):
    return workers[0]


@pytest.fixture
def silent_port():
    """Takes connections, and never answers."""
    with socket.create_server(("127.0.0.1", 0), backlog=512) as listening:
        yield listening.getsockname()[1]
