"""A backup beside the daemon, and a lost state, with real processes and servers."""

import json
import shutil
import smtplib

import pytest

from server_fixtures.ports import free_port
from tests.support.people import AGENT, DANA, LUKAS, PRIYA, jan

pytestmark = pytest.mark.slow


def test_a_backup_made_beside_the_daemon_is_restored_after_a_booking(served, daemon, process):
    office, port, file, state = served, free_port(), served.folder / "backup", served.folder / "state"
    office.configure({"mail": {"lmtp": port}})
    offer = office.introduce()
    daemon.start("LMTP")
    assert process("backup", file).returncode == 0
    assert process("backup", file).returncode == 65
    with smtplib.LMTP("127.0.0.1", port, "localhost") as client:
        client.send_message(office.reply(LUKAS, offer, "B"), to_addrs=[AGENT])
    daemon.until(lambda: office.sent_to(DANA))
    assert daemon.stop() == 0

    office.close()
    state.rename(office.folder / "old state")
    state.mkdir()
    shutil.copy(file, state / "freebusy.sqlite3")
    assert process("tick").returncode == 0
    assert [len(json.loads(process(listing, "--json").stdout)) for listing in ("bookings", "holds")] == [1, 0]
    assert (len(office.sent_to(LUKAS)), len(office.booked()), office.held()) == (2, 1, [])
    assert "restored from a backup" in office.sent[-1].subject


def test_the_first_command_after_a_loss_adopts_and_then_does_its_own_work(served, process):
    office = served
    office.configure(tier=3)
    request = office.book()
    office.introduce(PRIYA)
    office.close()
    shutil.rmtree(office.folder / "state")
    assert (
        process("deliver", stdin=office.counter(LUKAS, request, jan(15, "10:00")).as_bytes()).returncode == 0
    )
    _, update = office.sent_to(LUKAS, "REQUEST")
    assert (update.event.uid, update.event.sequence, office.booked()) == (
        request.event.uid,
        1,
        [jan(15, "10:00")],
    )
    assert len(json.loads(process("holds", "--json").stdout)) == 3
