"""What an owner costs their calendar server while nothing happens."""

import time
from datetime import timedelta
from types import SimpleNamespace

import pytest

from freebusy_itip._adapters.calendars import caldav_calendars
from freebusy_itip._adapters.calendars.connection import Connection
from freebusy_itip._service.daemon.owner import Owner
from freebusy_itip._service.settings import load_settings
from tests.commands.conftest import office
from tests.support.people import LUKAS, PRIYA, ROSA

__all__ = ["office"]


def requests_a_minute(office, monkeypatch, minutes, stay_open):
    """On the production pass, with a clock that jumps to whenever the next is due."""
    office.app.make_calendar("Choir")
    office.app.make_calendar("School")
    office.book(LUKAS)
    office.edit(office.book(ROSA).event.uid, calendar="Personal")
    office.introduce(PRIYA)
    for _ in range(2):
        office.wait(minutes=1)
    requests, real = [], Connection.request
    monkeypatch.setattr(Connection, "request", lambda *given: requests.append(given) or real(*given))
    monkeypatch.setattr(caldav_calendars, "time", SimpleNamespace(monotonic=lambda: office.now.timestamp()))
    owner = Owner("dana", load_settings(office.folder / "freebusy.toml"), lambda: office.now, lambda: None)
    end = office.now + timedelta(minutes=minutes)
    while office.now < end:
        owner.work(stay_open=stay_open)
        assert not owner.is_troubled
        office.now += timedelta(seconds=round(owner.due - time.monotonic()) + 1)
    owner.close()
    assert (len(office.booked()), len(office.held())) == (1, 3)
    return len(requests) / minutes


@pytest.mark.parametrize(
    ("minutes", "stay_open"), [(60, False), pytest.param(120, True, marks=pytest.mark.slow)]
)
def test_an_idle_owner_makes_at_most_two_calendar_requests_a_minute(office, monkeypatch, minutes, stay_open):
    assert 0.9 < requests_a_minute(office, monkeypatch, minutes, stay_open) <= 2
