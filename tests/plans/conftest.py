import pytest
from starlette.testclient import TestClient

from freebusy_itip._frontends.web.app import web_app
from tests.web.visitors import PUBLIC, OfficeHost


@pytest.fixture
def public(fake_office):
    """An office with a public address."""
    fake_office.configure({"web": {"url": PUBLIC}})
    return fake_office


@pytest.fixture
def client(public):
    return TestClient(web_app(OfficeHost(public).find), client=("127.0.0.1", 50000))
