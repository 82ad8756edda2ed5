import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


def test_a_scene_stands_alone_though_it_goes_on_from_another(command):
    shown = command("--now", "2027-10-31T23:30-07:00", "demo", "Booking")  # America's clocks go back last
    assert (shown.status, shown.err) == (0, "")
    assert re.findall(r"^(\d+)\. ", shown.out, re.MULTILINE) == ["2"]
    assert "When: Wed 3 Nov, 5:00 to 5:30 pm CET" in shown.out
    assert shown.out.count("METHOD:REQUEST") == shown.out.count("Subject: Booked: Lukas") == 1


def test_the_scenes_are_listed_as_the_docs_list_them(command):
    listed = re.findall(r"^ ?(\d+)  (\S+)", command("demo", "--list").out, re.MULTILINE)
    page = (Path(__file__).parents[2] / "docs" / "demo.md").read_text(encoding="utf-8")
    assert len(listed) == 17
    assert listed == re.findall(r"^\| (\d+) \| `(\S+)`", page, re.MULTILINE)


def test_a_mistyped_scene_gets_the_nearest_name_and_nothing_is_played(command):
    shown = command("demo", "offer", "travle")
    assert (shown.status, shown.out) == (65, "")
    assert "Did you mean travel?" in shown.err


def test_scenes_cannot_be_mixed_with_play(command):
    assert command("demo", "travel", "--play").status == 64


@pytest.mark.slow
def test_the_demo_plays_piped_replies_on_an_ascii_terminal():
    done = subprocess.run(
        [sys.executable, "-m", "freebusy_itip", "demo", "--play"],
        input="Dana: hello\nNone of those, désolé.\nA works.\nI have to cancel.\n".encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    shown = done.stdout.decode("ascii")
    assert (done.returncode, done.stderr) == (0, b"")
    assert re.search(r"http://127\.0\.0\.1:\d+/dana/work/", shown)
    assert "no mail to answer yet" in shown
    assert re.findall(r"METHOD:(\w+)", shown) == ["REQUEST", "CANCEL"]
    assert "# booked" in shown
