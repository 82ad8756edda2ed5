import os
import re
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("today", "booked"),
    [
        ("2027-03-12T12:00Z", "5:00 to 5:30 pm"),  # America's clocks go forward first
        ("2027-10-31T23:30-07:00", "5:00 to 5:30 pm"),  # and go back last
        ("2027-12-20T00:30-08:00", "6:00 to 6:30 pm"),  # a week that ends the year
    ],
)
def test_the_demo_books_lukas_at_a_decent_hour_on_any_date(command, today, booked):
    shown = command("--now", today, "demo")
    assert (shown.status, shown.err) == (0, "")
    assert len(re.findall(r"\b[ABC]\. \w{3} \d+ \w{3}, ", shown.out)) == 3
    assert re.search(rf"When: Wed \d+ \w+, {booked} CES?T", shown.out)
    assert shown.out.count("METHOD:REQUEST") == shown.out.count("Subject: Booked: Lukas") == 1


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
