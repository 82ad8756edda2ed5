"""As a user installs it: into a new environment, far from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = [pytest.mark.system, pytest.mark.install]

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path):
    """Runs a program of the new environment."""
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(program, *words):
        command = [tmp_path / "venv" / "bin" / program, *words]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def demo_after_installing(run, requirement, *scenes):
    run("pip", "install", "--no-compile", "--constraint", CHECKOUT / "constraints.txt", requirement)
    return run("freebusy", "demo", *scenes)


def test_the_demo_runs_from_a_built_wheel(run, tmp_path):
    run("pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT)
    (wheel,) = tmp_path.glob("*.whl")
    assert "Booked: Lukas Brunner" in demo_after_installing(run, f"{wheel}[demo]")


def test_the_demo_runs_from_a_git_url(run):
    url = CHECKOUT.as_uri().replace("file://", "git+file://localhost")  # older pips insist on a host
    shown = demo_after_installing(run, f"freebusy-itip[demo] @ {url}", "booking")
    assert "Booked: Lukas Brunner" in shown
