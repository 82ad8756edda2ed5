import dns.resolver
import pytest

from tests.proof.domains import Domains


@pytest.fixture(autouse=True)
def domains(monkeypatch):
    monkeypatch.setattr(dns.resolver, "default_resolver", Domains())
    return dns.resolver.default_resolver
