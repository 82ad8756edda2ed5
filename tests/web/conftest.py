import logging

import pytest
from starlette.testclient import TestClient

from freebusy_itip._frontends.web.app import web_app
from tests.many_owners.conftest import firm, worker, workers
from tests.web.visitors import PUBLIC, OfficeHost, Page, link_in

__all__ = ["firm", "worker", "workers"]


@pytest.fixture
def office(fake_office, caplog):
    fake_office.configure({"web": {"url": PUBLIC}})
    yield fake_office
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


@pytest.fixture
def host(office):
    return OfficeHost(office)


@pytest.fixture
def client(host):
    return TestClient(web_app(host.find), client=("127.0.0.1", 50000))


@pytest.fixture
def open_page(client):
    """Of a link, or of the mail that has one."""
    return lambda source: Page(client, client.get(source if isinstance(source, str) else link_in(source)))
