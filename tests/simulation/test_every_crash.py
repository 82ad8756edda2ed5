"""The seeds crash at random. Here one meeting is lived through with a crash at each of its steps in turn."""

from datetime import datetime, timedelta

import pytest

from tests.simulation.seeds import world_of
from tests.support.office import INTRODUCTION
from tests.support.people import AGENT, DANA, LUKAS, PACIFIC

DRAGGED_TO = datetime(2027, 3, 24, 11, tzinfo=PACIFIC)


def meet(world):
    """Offered, picked, dragged by the owner, and deleted. Returns what Lukas was sent, each mail once."""
    world.hand_in(world.mail(DANA, [LUKAS], INTRODUCTION, cc=[AGENT]), at_once=True)
    settle(world)
    world.hand_in(world.reply(LUKAS, world.sent_to(LUKAS)[-1], "B suits me."), at_once=True)
    settle(world)
    (booking,) = world.app.shown()
    world.owner.drag(booking, DRAGGED_TO)
    settle(world)
    world.app.delete("Work", booking.uid)
    settle(world)
    world.promises.check_no_work_is_left()
    assert world.app.shown() == []
    return list({mail.id: (mail.method, mail.subject) for mail in world.sent_to(LUKAS)}.values())


def settle(world):
    for _ in range(3):
        world.now += timedelta(minutes=5)
        world.tick()


@pytest.mark.slow
def test_a_crash_at_any_step_changes_nothing_that_the_guest_sees():
    with world_of(0, tier=2) as calm:
        expected = meet(calm)
    assert [method for method, _ in expected] == [None, "REQUEST", "REQUEST", "CANCEL"]
    for chance in range(calm.faults.chances_to_crash):
        with world_of(0, tier=2) as world:
            world.faults.sure_crash = chance + 1
            assert (meet(world), world.tally["crashes"]) == (expected, 1)
