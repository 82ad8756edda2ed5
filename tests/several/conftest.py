import pytest

from tests.several.party import Party


@pytest.fixture
def party(office):
    return Party(office)
