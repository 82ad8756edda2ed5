from contextlib import ExitStack

import pytest

from server_fixtures.certificates import certificates
from server_fixtures.dovecot import dovecot
from server_fixtures.smtp import smtp_server
from tests.mail_transport.reader import Reader

__all__ = ["certificates", "dovecot", "smtp_server"]


@pytest.fixture
def follow():
    """Makes a reader that has had its first start."""

    def start(server, now=None, **options):
        reader = Reader(server, **options)
        readers.callback(reader.mailbox.close)
        assert reader.subjects(now=now) == []
        return reader

    with ExitStack() as readers:
        yield start
