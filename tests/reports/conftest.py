"""What people complain of in other schedulers, each turned into a promise of ours.

A complaint that another test answers exactly is not repeated here.
"""

from contextlib import ExitStack, closing

import pytest

from freebusy_itip._service.desk import Desk
from server_fixtures.cyrus import cyrus
from tests.calendars.conftest import serve, through
from tests.support.office import Office

__all__ = ["cyrus", "serve", "through"]


@pytest.fixture
def office_on(tmp_path, monkeypatch, smtp_server):
    """An office that reaches that server by its settings alone. Keywords go under [calendar]."""

    def office_on(server, tables=None, **calendar):
        login = server.account.login
        monkeypatch.setenv("CALDAV_PASSWORD", login.secret())
        office = offices.enter_context(closing(Office(tmp_path)))
        office.app, office.post = server, smtp_server
        office.configure(
            {
                "calendar": {"url": server.url, "username": login.username, **calendar},
                "mail": {"smtp": f"smtp://127.0.0.1:{smtp_server.server.port}"},
            }
        )
        office.configure(tables)
        office.close()
        office.desk = Desk.open(tmp_path / "freebusy.toml", lambda: office.now)
        return office

    with ExitStack() as offices:
        yield office_on
