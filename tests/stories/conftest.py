"""Meetings that stand already, for the stories of the calendar app."""

import pytest

from tests.stories.calendar_app import BOOKED


@pytest.fixture
def uid(office):
    """Of a meeting that we organize."""
    return office.book().event.uid


@pytest.fixture
def theirs(office):
    """The UID of a meeting that Lukas organizes."""
    office.introduce()
    office.deliver(office.invitation(BOOKED))
    assert office.booked() == [BOOKED]
    return "theirs"
