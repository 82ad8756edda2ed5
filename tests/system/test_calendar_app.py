"""What the owner sees in a real calendar client."""

import os
import shutil
import subprocess

import pytest

from tests.support.people import LUKAS, PACIFIC

pytestmark = pytest.mark.system

VDIRSYNCER = """
[general]
status_path = "{folder}/status"
[pair work]
a = "here"
b = "there"
collections = null
[storage here]
type = "filesystem"
path = "{folder}/work"
fileext = ".ics"
[storage there]
type = "caldav"
url = "{url}"
username = "{server.username}"
password = "{server.password}"
"""
KHAL = """
[calendars]
[[work]]
path = {folder}/work
[sqlite]
path = {folder}/khal.db
[locale]
local_timezone = {zone}
default_timezone = {zone}
timeformat = %H:%M
dateformat = %Y-%m-%d
longdateformat = %Y-%m-%d
datetimeformat = %Y-%m-%d %H:%M
longdatetimeformat = %Y-%m-%d %H:%M
"""


@pytest.fixture
def agenda(office, tmp_path):
    if not (shutil.which("khal") and shutil.which("vdirsyncer")):
        pytest.skip("needs khal and vdirsyncer, from the packages of those names")
    folder, url = tmp_path / "app", office.app.calendar_url("Work")
    (folder / "work").mkdir(parents=True)
    (folder / "vdirsyncer").write_text(VDIRSYNCER.format(folder=folder, url=url, server=office.app))
    (folder / "khal").write_text(KHAL.format(folder=folder, zone=PACIFIC.key))

    def run(program, *words):
        command, home = [program, "-c", folder / program, *words], {"HOME": str(folder)}
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | home)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def look():
        run("vdirsyncer", "sync")
        form = ["--format", "{start-long} {status} {title}", "--day-format", ""]
        listed = run("khal", "list", *form, "2027-01-11", "30d")
        return [" ".join(line.split()) for line in listed.splitlines()]

    run("vdirsyncer", "discover")
    return look


def test_khal_shows_the_three_holds_and_afterwards_only_the_booking(office, agenda):
    offer = office.introduce()
    starts = [f"{start:%Y-%m-%d %H:%M}" for start in office.held()]
    assert len(starts) == 3
    assert agenda() == [f"{start} TENTATIVE Hold: Lukas Brunner" for start in starts]
    request, _ = office.replies(LUKAS, offer, "B, CET")
    assert agenda() == [f"{starts[1]} CONFIRMED {request.event['SUMMARY']}"]
