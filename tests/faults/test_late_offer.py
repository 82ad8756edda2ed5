"""An offer that waited for the mail server is compared with the calendar before it goes."""

import pytest

from freebusy_itip import TryLater
from tests.support.office import INTRODUCTION
from tests.support.people import AGENT, DANA, LUKAS


def test_a_hold_that_a_poll_says_nothing_of_is_read_by_itself(fake_office, monkeypatch):
    office = fake_office
    office.post.down = True
    with pytest.raises(TryLater):
        office.writes(DANA, [LUKAS], INTRODUCTION, cc=[AGENT])
    office.post.down, poll = False, office.app.poll
    monkeypatch.setattr(office.app, "poll", lambda uids: poll(uids) if len(uids) == 1 else {})
    office.wait(minutes=10)
    assert [len(mail.rows) for mail in office.sent_to(LUKAS)] == [3]
