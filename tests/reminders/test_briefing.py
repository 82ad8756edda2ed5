"""What a briefing says."""

from datetime import timedelta

import pytest

from tests.reminders.clock import at
from tests.support.people import AGENT, DANA, LUKAS, SAM, jan

QUESTION = "B suits me. Will you bring the budget figures?"


def briefing(office):
    eve = (office.booked()[0] - timedelta(days=1)).replace(hour=17, minute=0)
    (evening,) = [mail for mail in at(office, eve) if mail.subject.startswith("Tomorrow")]
    return evening.text


def test_a_briefing_has_all_that_the_owner_needs(office):
    office.configure(link="https://meet.example/dana")
    office.replies(LUKAS, office.introduce(), "B, CET. Will you bring the budget figures?")
    assert briefing(office).splitlines() == [
        "Thu 14 Jan, 4:30 to 5:00 pm PT",
        "Lukas Brunner of alpen.example (their time: Fri 15 Jan, 1:30 am CET)",
        "About: Catching up",
        "Where: https://meet.example/dana",
        "Unanswered: “Will you bring the budget figures?”",
        "They picked one of the times I offered. I sent the invitation.",
    ]


def test_their_ask_is_quoted_and_the_owners_yes_is_remembered(office):
    office.configure({"owner": {"auto_book": False}})
    office.writes(SAM, [AGENT], "Could we meet next week\nto talk about\tsponsoring?")
    (offer,) = office.approve()
    office.replies(SAM, offer, "A")
    office.approve()
    text = briefing(office)
    assert "They wrote: “Could we meet next week to talk about sponsoring?”" in text
    assert "They picked one of the times I offered, and you approved." in text


def test_a_public_mail_domain_is_no_organisation_and_no_zone_is_guessed(office):
    guest = "Lukas <lukas@gmail.com>"
    mail = office.mail(DANA, [LUKAS], "My assistant, in copy, will find us a time.", cc=[AGENT])
    mail.replace_header("To", guest)
    (offer,) = office.deliver(mail)
    office.replies("lukas@gmail.com", offer, "B suits me.")
    assert briefing(office).splitlines()[1] == "Lukas"


@pytest.mark.parametrize("how", ["closes the note", "writes to them"])
def test_a_question_that_the_owner_dealt_with_is_left_out(office, how):
    request, *_ = office.replies(LUKAS, office.introduce(), QUESTION)
    assert office.waiting()
    if how == "closes the note":
        office.approve()
    else:
        office.writes(DANA, [LUKAS], "Looking forward to it!", after=request)
    assert "Unanswered" not in briefing(office)


def test_a_question_stays_unanswered_when_its_note_has_lapsed(office):
    office.replies(LUKAS, office.introduce(), QUESTION)
    office.desk.move(office.thread, jan(26, "10:00"))
    at(office, jan(20, "9:00"))
    assert not office.waiting()
    text = briefing(office)
    assert "Unanswered: “Will you bring the budget figures?”" in text
    assert "You chose the time." in text


def test_their_invitation_gives_the_subject_the_place_and_who_invited(office):
    office.introduce()
    office.deliver(office.invitation(office.held()[1], "LOCATION:Café Rex\\nA. First floor"))
    assert briefing(office).splitlines()[2:] == [
        "About: Sponsorship",
        "Where: Café Rex A. First floor",
        "They picked one of the times I offered. Lukas Brunner sent the invitation.",
    ]


def test_a_counter_that_moved_the_meeting_is_their_proposal(office):
    office.configure(tier=3)
    office.deliver(office.counter(LUKAS, office.book(), jan(15, "10:00")))
    assert "Moved from Thu 14 Jan, 4:30 pm PT. They proposed the time." in briefing(office)
