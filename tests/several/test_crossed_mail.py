"""An offer is decided, and before it goes its reader says something that bears on it."""

from contextlib import suppress

import pytest

from freebusy_itip import TryLater
from tests.several.party import gist
from tests.several.test_second_thoughts import settle_together
from tests.support.people import DANA, LUKAS, PRIYA, SAM

MOVE = (LUKAS, "Can we move it to another time?")


@pytest.fixture
def office(fake_office):
    fake_office.configure(tier=3)
    return fake_office


def offers_since(office, before):
    return [mail for mail in office.sent[before:] if mail.rows]


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("How about Wednesday 20 January at 19:00 Zurich time?", " CET"),
        ("I am in Zurich.", " CET"),
        ("Vielen Dank und bis bald, ich freue mich auf das Gespräch.", "Januar,"),
    ],
)
def test_an_offer_is_in_the_zone_and_language_that_came_just_behind_it(office, party, words, shown):
    party.book(words="Sam is optional.")
    before = len(office.sent)
    settle_together(office, party, MOVE, (SAM, words))
    offers = offers_since(office, before)
    assert (gist(offers), office.waiting()) == ([(LUKAS, None), (PRIYA, None), (SAM, None)], [])
    assert [all(shown in row for row in offer.rows) for offer in offers] == [False, False, True]


def test_a_guest_who_cancels_just_behind_an_offer_does_not_get_it(office, party):
    party.book()
    before = len(office.sent)
    settle_together(office, party, MOVE, (SAM, "I have to cancel, sorry."))
    assert gist(office.sent[before:]) == [(LUKAS, None), (PRIYA, None), (SAM, None), (DANA, None)]
    assert gist(offers_since(office, before)) == [(LUKAS, None), (PRIYA, None)]


@pytest.mark.parametrize("how", ["declines", "is taken off"])
def test_an_offer_that_waited_for_the_mail_server_skips_a_guest_who_has_left(office, party, how):
    party.book()
    before, office.post.down = len(office.sent), True
    with suppress(TryLater):
        party.says(*MOVE)
    with suppress(TryLater):
        if how == "declines":
            office.deliver(office.rsvp(SAM, party.last_to(SAM), "DECLINED"))
        else:
            party.uninvite(SAM)
    office.post.down = False
    office.wait(minutes=10)
    assert gist(offers_since(office, before)) == [(LUKAS, None), (PRIYA, None)]


def test_a_guest_who_has_left_and_asks_for_the_times_gets_them(party):
    party.book()
    party.says(SAM, "I have to cancel, sorry.")
    party.says(*MOVE)
    (offer,) = party.says(SAM, "What times do you have?")
    assert (offer.to, len(offer.rows)) == ([SAM], 3)
