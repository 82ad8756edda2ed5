import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

SKIPPING = """
import pytest

@pytest.fixture
def server():
    pytest.skip("needs a server")

def test_by_fixture(server): ...

@pytest.mark.skipif(True, reason="needs a program")
def test_by_mark(): ...

def test_in_the_body():
    pytest.skip("needs a program")

def test_for_another_reason():
    pytest.skip("the corpus is elsewhere")
"""


def test_in_ci_a_missing_system_package_fails_the_run(tmp_path):
    (tmp_path / "test_skipping.py").write_text(SKIPPING)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "tests.conftest"],
        cwd=tmp_path,
        env=os.environ | {"FREEBUSY_NO_SKIPS": "1", "PYTHONPATH": str(Path(__file__).parents[2])},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "1 failed, 1 skipped, 2 errors" in done.stdout) == (1, True), done.stdout
