"""The daemon in this process, so that a test can reach into it."""

import errno
import os
import socket
import threading
from contextlib import ExitStack

import pytest

from freebusy_itip._adapters.mail.spool import Spool
from freebusy_itip._adapters.store import Store
from freebusy_itip._core.model.errors import BadSettings
from freebusy_itip._service.daemon import Daemon, Roster, serving
from freebusy_itip._service.daemon.rounds import Rounds
from server_fixtures.ports import free_port, wait_for_port
from tests.many_owners.firm import NOW, Member, get, hand_over, measured, until, write_settings

pytestmark = pytest.mark.slow

ANN, BOB, CY = Member("ann"), Member("bob"), Member("cy")
MAIL = ANN.introduction()


class Running:
    def __init__(self, roster, stack, metrics=None):
        self.roster, self.lmtp, self.metrics = roster, free_port(), metrics or free_port()
        daemon = Daemon(roster, ("127.0.0.1", self.lmtp), ("127.0.0.1", self.metrics))
        thread = threading.Thread(target=daemon.run)
        thread.start()
        stack.callback(thread.join)
        stack.callback(daemon.stop)
        wait_for_port(self.lmtp)

    def stored(self, member):
        with self.roster.find(member.agent).visit() as desk:
            inbox = desk.workplace.store.inbox
            return [inbox.raw(letter.key) for letter in inbox.letters()]


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Ann and Bob, whose mail stays in their stores, since it never settles."""
    monkeypatch.setattr(serving, "READ_SETTINGS_EVERY", 0)
    for member in (ANN, BOB):
        write_settings(tmp_path, member, mail={"settle": "1h"})
    with ExitStack() as stack:
        yield lambda roster=None, **more: Running(
            roster or Roster.of_folder(tmp_path, lambda: NOW), stack, **more
        )


def test_each_owner_gets_one_copy_that_names_no_other_and_each_recipient_a_status(start):
    daemon = start()
    assert hand_over(daemon.lmtp, MAIL, ANN.agent, CY.agent, BOB.agent, ANN.email) == [250, 451, 250, 250]
    (anns,), (bobs,) = until(lambda: daemon.stored(ANN)), until(lambda: daemon.stored(BOB))
    assert anns.endswith(f"Delivered-To: {ANN.agent}\r\nDelivered-To: {ANN.email}\r\n".encode() + MAIL)
    assert bobs == f"Return-Path: <sender@alpen.example>\r\nDelivered-To: {BOB.agent}\r\n".encode() + MAIL


def test_mail_waits_while_its_owner_has_no_settings_that_work(start, tmp_path):
    (tmp_path / "cy.toml").write_text("[owner")
    daemon = start()
    assert hand_over(daemon.lmtp, MAIL, CY.agent, ANN.agent) == [451, 250]
    assert measured(daemon.metrics)["settings_refused"] == 1

    write_settings(tmp_path, CY)
    (tmp_path / "ann.toml").unlink()
    until(lambda: hand_over(daemon.lmtp, MAIL, CY.agent, ANN.agent) == [250, 451])


def test_changed_settings_reach_the_desk(start, tmp_path):
    def owners_name():
        with daemon.roster.find(ANN.agent).visit() as desk:
            return desk.workplace.rules.owner.name

    daemon = start()
    assert owners_name() == "Ann"
    write_settings(tmp_path, ANN, owner={"name": "Anna"})
    until(lambda: owners_name() == "Anna")


def test_a_full_disk_defers_that_owners_copy_alone(start, tmp_path, monkeypatch, caplog):
    def sync(descriptor):
        if any(os.path.samestat(os.fstat(descriptor), file.stat()) for file in anns.glob("*")):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    daemon, anns = start(), tmp_path / "state/ann/incoming"
    monkeypatch.setattr(os, "fsync", sync)
    assert hand_over(daemon.lmtp, MAIL, ANN.agent, BOB.agent) == [451, 250]
    assert list(anns.iterdir()) == []
    assert f"[ann] {anns} cannot be written: No space" in caplog.text


def test_mail_past_a_limit_is_refused_for_good(start):
    assert hand_over(start().lmtp, b"Subject: " + b"long " * 2000 + b"\r\n" + MAIL, ANN.agent) == [554]


def test_mail_is_taken_while_a_command_holds_the_lock_and_stored_afterwards(start, tmp_path):
    command = Store(tmp_path / "state/ann")
    with command.database.writing():
        daemon = start()
        assert hand_over(daemon.lmtp, MAIL, ANN.agent, BOB.agent) == [250, 250]
        until(lambda: daemon.stored(BOB))
        assert command.inbox.letters() == []
    command.database.close()
    until(lambda: daemon.stored(ANN))


def test_a_spooled_file_that_cannot_be_read_stays_and_holds_up_no_mail(start, tmp_path):
    spool = Spool(tmp_path / "state/ann")
    spool.add(b"")
    spool.add(MAIL)
    daemon = start()
    assert until(lambda: daemon.stored(ANN)) == [MAIL]
    assert [file.read_bytes() for file in spool.files()] == [b""]


def test_a_bug_in_one_owners_pass_stops_no_other_and_is_tried_again(start, monkeypatch, caplog):
    def go(rounds, desk, real=Rounds.go):
        return {}["bug"] if desk.workplace.rules.owner.address == ANN.email else real(rounds, desk)

    with monkeypatch.context() as patch:
        patch.setattr(Rounds, "go", go)
        daemon = start()
        assert hand_over(daemon.lmtp, MAIL, ANN.agent, BOB.agent) == [250, 250]
        until(lambda: daemon.stored(BOB) and "KeyError" in caplog.text)
        assert get(daemon.metrics, "/health") == (200, "ok\n")
    until(lambda: daemon.stored(ANN))


def test_metrics_count_and_name_nobody(start):
    daemon = start()
    hand_over(daemon.lmtp, MAIL, ANN.agent, CY.agent)
    now = measured(daemon.metrics)
    mail = [now[f'lmtp_mail_total{{outcome="{outcome}"}}'] for outcome in ("accepted", "deferred", "refused")]
    assert (mail, now["owners"], now["healthy"]) == ([1, 1, 0], 2, 1)
    assert [word for word in ("@", '"ann', "firm") if word in get(daemon.metrics, "/metrics")[1]] == []
    assert get(daemon.metrics, "/")[0] == 404


@pytest.mark.parametrize(
    ("where", "limit"), [((Roster, "refresh"), "LONGEST_SILENCE"), ((Rounds, "go"), "LONGEST_STANDSTILL")]
)
def test_health_fails_while_the_loop_is_stuck(start, monkeypatch, where, limit):
    daemon, freed, real = start(), threading.Event(), getattr(*where)
    monkeypatch.setattr(serving, limit, 0.4)
    monkeypatch.setattr(*where, lambda *given: freed.wait(60) and real(*given))
    try:
        hand_over(daemon.lmtp, MAIL, ANN.agent)
        until(lambda: get(daemon.metrics, "/health")[0] == 503, 30)
    finally:
        freed.set()
    until(lambda: get(daemon.metrics, "/health")[0] == 200)


def test_a_taken_metrics_port_stops_only_a_daemon_that_was_asked_for_it(start, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        daemon = start(Roster.of_file(tmp_path / "ann.toml"), metrics=taken.getsockname()[1])
        assert hand_over(daemon.lmtp, MAIL, ANN.agent, BOB.agent) == [250, 550]
        with pytest.raises(BadSettings, match="Give --metrics another port, or off"):
            Daemon(Roster.of_folder(tmp_path), metrics=taken.getsockname(), needs_metrics=True).run()
