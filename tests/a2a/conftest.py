from contextlib import closing

import pytest

from tests.a2a.partners import Partners


@pytest.fixture
def pair(tmp_path):
    with closing(Partners(tmp_path)) as partners:
        yield partners
