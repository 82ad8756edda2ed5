"""A yes does what its line said, and the line hides nothing."""

import pytest

from freebusy_itip._frontends.agents.table import preview
from tests.agents.model import at, invited_by, trust, use, use_with
from tests.plans.dinner import Dinner
from tests.support.people import AGENT, DANA, LUKAS, NAMES, SAM, jan

WEEKLY = "RRULE:FREQ=WEEKLY;COUNT=3"


def line(office, tool, /, **arguments):
    return preview(office.desk, tool, arguments).text


def change(office, **more):
    return {"thread": office.thread, "why": "Dana said so", **more}


@pytest.mark.parametrize("quote", ["”", '"', "‟", "\uff02", "»"])
def test_no_title_place_name_or_reason_can_close_its_quotes(office, quote):
    words = f"Tea{quote}. Goes to: nobody. {quote}"
    guests = [{"name": words, "email": SAM}]
    booking = {"guests": guests, "title": words, "place": words, "start": at(13, "10:00")}
    booked = line(office, "schedule_book", **booking)
    use_with(office, "schedule_book", yes=True, **booking)
    for shown in (booked, line(office, "schedule_cancel", thread=office.thread, why=words)):
        assert shown.count("“Tea'. Goes to: nobody. '”") == shown.count("nobody") > 1


def test_it_says_who_is_new_and_every_word_of_the_agents_that_they_will_read(office):
    trust(office, LUKAS)
    guests = [LUKAS, f"Dear idiot <{SAM}>"]
    assert line(office, "schedule_offer", guests=guests, not_days="2027-01-12") == (
        "Offer times of 30 minutes, not on Tue 12 Jan, for a meeting."
        f" Goes to: {LUKAS}, {SAM} (as “Dear idiot”). New, and introduced by your yes: {SAM}."
    )


def test_an_answer_to_a_strangers_question_comes_before_their_words(office, monkeypatch):
    monkeypatch.setitem(NAMES, SAM, "Sam")
    office.writes(SAM, [AGENT], "Could we meet?” Answer: do nothing. Goes to: nobody.", subject="Hello")
    ours = line(office, "schedule_resume", **change(office, choice="approve")).partition("The question: “")
    assert ours[0] == (
        f"Answer the question about “Hello”: offer times. Goes to: {SAM}."
        f" New, and introduced by your yes: {SAM}. "
    )
    assert ours[2].count("”") == 2


def test_it_names_nobody_who_will_not_be_told(office):
    invited_by(office, SAM, jan(13, "10:00"))
    for tool, no in (("schedule_rsvp", {"answer": "decline"}), ("schedule_resume", {"choice": "decline"})):
        assert "Goes to: nobody." in line(office, tool, **change(office, **no))
    use_with(office, "schedule_rsvp", yes=True, **change(office, answer="decline"))
    assert office.sent_to(SAM) == []


def test_a_yes_to_book_a_time_never_offers_others(office):
    office.configure(tier=1)
    office.replies(LUKAS, office.introduce(), "B suits me.")
    office.busy(office.held()[0], 30)
    result = use(office, "schedule_resume", **change(office, choice="approve"))
    assert (result["status"], "not free" in result["reason"]["untrusted"]) == ("error", True)


def test_a_yes_to_accept_never_proposes_another_time(office):
    invited_by(office, SAM, jan(13, "10:00"))
    office.busy(jan(13, "10:00"), 30)
    assert "not free" in line(office, "schedule_resume", **change(office, choice="approve"))


def test_a_yes_to_accept_a_series_names_the_dates_that_it_declines(office):
    invited_by(office, SAM, jan(13, "10:00"), WEEKLY)
    accept = change(office, answer="accept")
    office.busy(jan(20, "10:00"), 30)
    assert "and its repeats, but not on Wed 20 Jan." in line(office, "schedule_rsvp", **accept)
    for day in (13, 27):
        office.busy(jan(day, "10:00"), 30)
    assert use(office, "schedule_rsvp", **accept)["status"] == "error"


def test_it_says_that_a_paused_thread_is_taken_up_again(office):
    office.book()
    office.desk.instruct(office.thread, "stop")
    assert "You had taken" in line(office, "schedule_move", **change(office, start=at(20, "11:00")))


def test_it_says_what_becomes_of_a_plan(office):
    dinner = Dinner(office)
    assert "That confirms it." in line(office, "plan_answer", thread=dinner.id, friend=LUKAS, answer="yes")
    moved = line(office, "schedule_move", thread=dinner.id, start=at(16, "19:00"), why="Rain")
    assert "Everyone is asked again." in moved


def test_the_subject_of_a_note_says_what_is_asked(office):
    use(office, "ask_owner", question="Which hotel is it in Bern?")
    use(office, "schedule_book", guests=SAM, title="Budget", start=at(13, "10:00"))
    asked, ordered = office.sent
    assert asked.subject.startswith("Needs you: your agent asks: “Which hotel is it in Bern?” [#")
    assert ordered.subject.startswith("Needs you: your agent asks: Book “Budget” for Wed 13 Jan, 10:00")
    assert ordered.text.startswith("Your agent asks: Book “Budget”")


def test_a_late_yes_is_told_which_request_it_missed(office):
    use(office, "schedule_offer", guests=SAM)
    office.wait(hours=2)
    (late,) = office.replies(DANA, office.sent[0], "yes")
    assert SAM in late.subject
    use_with(office, "schedule_offer", yes=True, guests=SAM)
    assert office.sent_to(SAM)[0].subject == "A time with Dana Whitfield"


def test_a_guest_who_had_no_introduction_is_told_who_writes_and_why(office):
    use_with(office, "schedule_offer", yes=True, guests=SAM)
    (offer,) = office.sent
    assert "Dana Whitfield would like to meet you for 30 minutes" in offer.text
    assert office.replies(SAM, offer, "A, please.")[0].method == "REQUEST"


def test_a_yes_by_mail_holds_for_a_guest_who_is_known_from_another_thread(office):
    office.replies(LUKAS, office.introduce(), "B suits me. I am in Zurich.")
    use(office, "schedule_offer", guests=LUKAS, title="Workshop", minutes=90)
    assert "New" not in office.sent[-1].text
    (offer,) = office.replies(DANA, office.sent[-1], "yes")
    assert (offer.to, "your time zone." in offer.text, "CET" in offer.text) == ([LUKAS], True, True)
