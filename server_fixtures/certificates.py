"""A private certificate authority, and a certificate from it for a server on loopback."""

import ssl
from dataclasses import dataclass
from pathlib import Path

import pytest
import trustme


@dataclass(frozen=True)
class Certificates:
    ca_file: Path
    server_file: Path  # the private key and the chain

    @classmethod
    def issue(cls, folder: Path, host: str = "127.0.0.1") -> "Certificates":
        authority, issued = trustme.CA(), cls(folder / "ca.pem", folder / "server.pem")
        authority.cert_pem.write_to_path(issued.ca_file)
        authority.issue_cert(host).private_key_and_cert_chain_pem.write_to_path(issued.server_file)
        return issued

    def server_context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.server_file)
        return context


@pytest.fixture(scope="session")
def certificates(tmp_path_factory: pytest.TempPathFactory) -> Certificates:
    return Certificates.issue(tmp_path_factory.mktemp("certificates"))
