import pytest

from freebusy_itip._core.model.errors import BadSettings
from freebusy_itip._service.settings import load_settings
from tests.settings.sample import settings_text


@pytest.fixture
def file(tmp_path):
    return tmp_path / "freebusy.toml"


@pytest.fixture
def load(file):
    """Load the sample with some tables' lines added or replaced, or else the given bytes."""

    def load(data=None, **tables):
        file.write_bytes(settings_text(**tables).encode() if data is None else data)
        return load_settings(file)

    return load


@pytest.fixture
def refusal(load):
    def refusal(data=None, **tables):
        with pytest.raises(BadSettings) as error:
            load(data, **tables)
        return str(error.value)

    return refusal
