"""Radicale, with the calendars "Work" and "Personal". Import all three fixtures into a conftest."""

import secrets
from collections.abc import Iterator

import pytest

from freebusy_itip._adapters.accounts import CalendarAccount, Login
from freebusy_itip._frontends.demo.radicale_server import RadicaleServer

PASSWORD = "radicale-password"


class Radicale(RadicaleServer):
    @property
    def account(self) -> CalendarAccount:
        return CalendarAccount(self.url, Login(self.username, lambda: self.password), write="Work")

    def furnished(self) -> "Radicale":
        self.make_calendar("Work")
        self.make_calendar("Personal")
        return self


def _running(server: Radicale) -> Iterator[Radicale]:
    server.start()
    try:
        yield server.furnished()
    finally:
        server.stop()


@pytest.fixture(scope="session")
def shared_radicale(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Radicale]:
    yield from _running(Radicale(tmp_path_factory.mktemp("radicale"), "dana", PASSWORD))


@pytest.fixture
def radicale(shared_radicale: Radicale) -> Radicale:
    """A fresh user on a server that all tests share."""
    return shared_radicale.add_user(f"dana-{secrets.token_hex(4)}", PASSWORD).furnished()


@pytest.fixture
def own_radicale(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Radicale]:
    """A server for one test, which may stop and start it."""
    yield from _running(Radicale(tmp_path_factory.mktemp("radicale"), "dana", PASSWORD))
