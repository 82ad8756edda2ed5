"""The commands that only show something."""

import json
import os
import shutil
import subprocess
import sys
from datetime import datetime

import icalendar
import pytest
import vobject

from tests.support.mail import answers_in
from tests.support.office import INTRODUCTION, PRIVATE_TITLE
from tests.support.people import AGENT, DANA, LUKAS, PRIYA, SAM, jan, lasting, vcalendar

pytestmark = pytest.mark.slow

CASE = {"id": 1, "from": "guest", "sent": "2027-01-11T09:00:00-08:00", "owner_zone": "America/Los_Angeles"}


def starts(listed):
    return [datetime.fromisoformat(one["start"]) for one in listed]


def test_holds_and_bookings_list_what_the_calendar_has(office, freebusy):
    assert freebusy("holds").out + freebusy("bookings").out == "Nothing is held.\nNothing is booked.\n"
    office.book(LUKAS)
    office.introduce(PRIYA)
    holds, bookings = freebusy("holds", "--json").json, freebusy("bookings", "--json").json
    assert (starts(holds), starts(bookings)) == (office.held(), office.booked())
    assert (set(holds[0]), bookings[0]["guests"]) == (
        {"thread", "guests", "start", "end", "expires"},
        [LUKAS],
    )
    assert freebusy("holds").out.count(PRIYA) == 3
    assert freebusy("bookings").out.startswith(bookings[0]["thread"])


def test_show_and_audit_tell_what_was_done_and_no_private_title(office, freebusy):
    office.busy(jan(12, "9:00"), 60)
    office.book()
    shown, audit = freebusy("show", office.thread, "--json").json, freebusy("audit", "--json").json
    assert (shown["subject"], shown["guests"]) == ("Catching up", [LUKAS])
    assert {(line["thread"], line["verdict"]) for line in audit} == {(office.thread, "allowed")}
    told = freebusy("show", office.thread).out + freebusy("audit").out
    assert all(step["what"] in told for step in shown["history"])
    assert all(line["effect"] in told for line in audit)
    assert PRIVATE_TITLE not in told


def test_two_parsers_accept_the_export(office, freebusy):
    request = office.book(LUKAS)
    office.introduce(PRIYA)
    office.writes(SAM, [AGENT], "Could we meet next week?")
    text = freebusy("export").out
    calendar = icalendar.Calendar.from_ical(text)
    assert not [part.errors for part in calendar.walk() if part.errors]
    assert [len(calendar.walk(name)) for name in ("VEVENT", "VTODO", "VAVAILABILITY")] == [4, 1, 2]
    assert not calendar.get_missing_tzids()
    booking = next(event for event in calendar.events if event.uid == request.event.uid)
    assert answers_in(booking)[LUKAS] == "NEEDS-ACTION"
    assert len(vobject.readOne(text, validate=True).vevent_list) == 4


def test_read_gives_a_line_for_each_file_even_one_it_cannot_read(office, command, tmp_path):
    event = ["UID:one", "DTSTAMP:20270111T170000Z", f"ORGANIZER:mailto:{LUKAS}", *lasting(jan(12, "9:00"))]
    files = {
        "a.eml": office.mail(LUKAS, [AGENT], "B works.\n\nOn Monday, Dana wrote:\n> A?").as_bytes(),
        "b.ICS": vcalendar([*event, f"ATTENDEE:mailto:{DANA}"], method="REQUEST").encode("utf-8-sig"),
        "c.txt": "Grüezi".encode("utf-16"),
        "d.html": b"<p>C &amp; thanks</p>",
    }
    for name, raw in files.items():
        (tmp_path / name).write_bytes(raw)
    paths = [tmp_path / name for name in [*files, "absent.eml"]]
    outcome = command("read", *paths, "--json")
    mail, invitation, text, page, absent = map(json.loads, outcome.out.splitlines())
    assert [one["own_words"] for one in (mail, text, page)] == ["B works.", "Grüezi", "C & thanks"]
    assert invitation["itip"]["start_utc"] == "2027-01-12T17:00:00Z"
    assert (outcome.status, set(absent)) == (0, {"file", "error"})
    assert command("read", *paths).status == 65


def test_cases_are_answered_up_to_the_first_that_is_none(command):
    good = json.dumps(CASE | {"text": "Could we do 45 minutes?"})
    outcome = command("read", "--cases", stdin=f"{good}\n\n[]\n".encode())
    assert json.loads(outcome.out)["minutes"] == 45
    assert (outcome.status, "Line 3" in outcome.err) == (65, True)


def test_a_strangers_words_cannot_steer_the_terminal(command, tmp_path):
    (tmp_path / "a.txt").write_text("Hello \x1b[2J there")
    shown = command("read", tmp_path / "a.txt").out
    assert ("Hello" in shown, "\x1b" in shown) == (True, False)


def in_a_process(*words, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "freebusy_itip", *words]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment)


def test_a_reader_that_has_gone_is_no_error(tmp_path):
    (tmp_path / "long.txt").write_text("word " * 5000)
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as closed:
        for words in (["--version"], ["--help"], ["read", tmp_path / "long.txt"]):
            done = in_a_process(*words, stdout=closed, PYTHONUNBUFFERED="")
            assert (done.returncode, done.stderr) == (0, b""), words


def test_a_terminal_without_utf_8_shows_what_it_can(office, config):
    office.writes(DANA, [LUKAS], INTRODUCTION, cc=[AGENT], subject="Grüezi 会议")
    done = in_a_process("--config", config, "show", office.thread, PYTHONIOENCODING="latin-1")
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.startswith("Grüezi ??".encode("latin-1"))


def test_a_listing_is_enough_to_adopt_a_lost_state(office, config, command):
    office.book()
    before = command("--config", config, "--now", office.now.isoformat(), "bookings", "--json").json
    office.close()
    shutil.rmtree(office.folder / "state")
    after = command("--config", config, "--now", office.now.isoformat(), "bookings", "--json").json
    office.restart()
    assert len(after) == 1
    assert after == before
