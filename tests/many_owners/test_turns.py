import math
import threading

import pytest

from freebusy_itip._service.daemon import turns as module
from freebusy_itip._service.daemon.turns import AT_ONCE, Turns
from tests.commands.conftest import command
from tests.many_owners.firm import until

__all__ = ["command"]

MOST = 4 * AT_ONCE


class Caller:
    """Stands in for an owner. Each pass lasts until it is let go, and fails."""

    name, due, is_troubled = "caller", 0, True

    def __init__(self):
        self.woken, self.let_go, self.passes, self.is_closed = (
            threading.Event(),
            threading.Semaphore(0),
            0,
            False,
        )

    def work(self, *, stay_open):
        self.due, self.passes = math.inf, self.passes + 1
        self.let_go.acquire(timeout=60)

    def await_mail(self):
        pass

    def close(self):
        self.is_closed = True


@pytest.fixture
def callers():
    many = [Caller() for _ in range(MOST + 1)]
    yield many
    for caller in many:
        caller.let_go.release(9)


@pytest.fixture
def turns():
    return Turns(MOST, lambda: None, lambda *_: None)


def running_after(turns, callers, rounds=10):
    for _ in range(rounds):
        turns.start_due(callers)
    return len(turns.ages())


def test_passes_that_hang_give_up_their_places_until_the_room_is_full(turns, callers, monkeypatch):
    monkeypatch.setattr(module, "STALL", math.inf)
    assert running_after(turns, callers) == AT_ONCE
    monkeypatch.setattr(module, "STALL", 0)
    assert (running_after(turns, callers), turns.waiting) == (MOST, 1)


def test_owners_who_hung_before_leave_room_for_the_others(turns, callers, monkeypatch):
    *hanging, healthy = callers
    monkeypatch.setattr(module, "STALL", 0)
    running_after(turns, hanging)
    for caller in hanging:
        caller.let_go.release()
    until(lambda: not turns.ages())

    monkeypatch.setattr(module, "STALL", math.inf)
    for caller in hanging:
        caller.due = 0
    until(lambda: running_after(turns, hanging) >= MOST // 2)
    assert running_after(turns, callers) == MOST // 2 + 1
    until(lambda: healthy.passes)


def test_a_stop_closes_the_idle_and_does_not_wait_for_ever_for_the_rest(turns, callers):
    hanging, idle, *_ = callers
    turns.start_due([hanging])
    turns.dismiss([hanging, idle])
    until(lambda: turns.finish(0.05) == [hanging])
    assert (idle.is_closed, hanging.is_closed) == (True, False)


@pytest.mark.parametrize(
    ("option", "value", "cure"),
    [("--lmtp", "mx.example:24", "loopback"), ("--metrics", "99999", "9746"), ("--metrics", "", "9746")],
)
def test_an_address_that_cannot_be_used_is_a_usage_error(command, tmp_path, option, value, cure):
    outcome = command("run", "--owners", tmp_path / "missing", option, value)
    assert (outcome.status, cure in outcome.err) == (64, True)
