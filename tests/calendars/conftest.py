from dataclasses import replace

import pytest
import trustme

from freebusy_itip._adapters.calendars.caldav_calendars import CalDavCalendars
from server_fixtures.radicale import own_radicale, radicale, shared_radicale
from tests.calendars.samples import DANA, ZONE
from tests.calendars.scripted_server import ScriptedServer

__all__ = ["own_radicale", "radicale", "shared_radicale"]


@pytest.fixture
def connect():
    """Opens an account, with some of its settings changed."""
    opened = []

    def connect(account, **changes):
        opened.append(CalDavCalendars(replace(account, **changes), ZONE, [DANA]))
        return opened[-1]

    yield connect
    for calendars in opened:
        calendars.close()


@pytest.fixture
def serve():
    started = []

    def serve(**options):
        started.append(ScriptedServer(**options))
        return started[-1]

    yield serve
    for server in started:
        server.stop()


@pytest.fixture
def front(serve, radicale):
    """Radicale behind a server that notes each request, and can answer in its place."""
    return serve(behind=radicale)


@pytest.fixture
def secure(serve, radicale, tmp_path):
    """The same by TLS, with a certificate from the private authority in its `ca_file`."""
    authority = trustme.CA()
    server = serve(behind=radicale, certificate=authority.issue_cert("localhost"))
    server.ca_file = tmp_path / "ca.pem"
    authority.cert_pem.write_to_path(server.ca_file)
    return server
