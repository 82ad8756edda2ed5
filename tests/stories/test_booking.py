"""From the cc to the invitation."""

from datetime import time, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from lxml import html

from tests.support.mail import answers_in
from tests.support.people import AGENT, DANA, LUKAS, PACIFIC, PRIYA, jan


def test_a_pick_turns_its_hold_into_the_event_and_sends_one_invitation(office):
    offer = office.introduce()
    chosen = office.ours("TENTATIVE")[1]
    request, note = office.replies(LUKAS, offer, "B, CET")
    (event,) = office.ours()
    assert (event.uid, event.start, event["STATUS"]) == (chosen.uid, chosen.start, "CONFIRMED")
    assert (request.to, request.method, request.event.uid) == ([LUKAS], "REQUEST", chosen.uid)
    assert answers_in(request.event) == {DANA: "ACCEPTED", LUKAS: "NEEDS-ACTION"}
    assert (note.to, note.method) == ([DANA], None)
    assert note.subject == "Booked: Lukas Brunner, Thu 14 Jan, 4:30 to 5:00 pm PT"


def test_the_invitation_shows_the_zone_that_the_guest_stated(office):
    request, _ = office.replies(LUKAS, office.introduce(), "A, CET")
    assert "When: Tue 12 Jan, 6:00 to 6:30 pm CET" in request.text
    assert " PT" not in request.text + request.subject


def test_the_calendars_copy_has_alarms_and_nobody_for_a_server_to_mail(office):
    request = office.book()
    (event,) = office.ours()
    assert len(event.walk("VALARM")) == 2
    assert "ORGANIZER" not in event
    assert "ATTENDEE" not in event
    assert LUKAS in event["DESCRIPTION"]
    assert "VALARM" not in request.ical


def test_each_meeting_gets_its_own_link(office):
    office.configure(link="https://meet.example/{random}")
    links = {str(office.book(guest).event["LOCATION"]) for guest in (LUKAS, PRIYA)}
    assert len(links) == 2
    assert all(link.startswith("https://meet.example/") and "{" not in link for link in links)


def test_tapping_a_row_of_an_earlier_offer_books_that_row(office):
    first = office.introduce()
    wanted = office.held()[2]
    office.replies(LUKAS, first, "None of those, sorry.")
    link = urlsplit(html.fromstring(first.html).xpath("//a/@href")[2])
    fields = {name: value for name, (value,) in parse_qs(link.query).items()}
    office.writes(LUKAS, [AGENT], fields["body"], subject=fields["subject"])
    assert office.booked() == [wanted]


def test_a_letter_means_the_row_of_the_offer_that_was_answered(office):
    first = office.introduce()
    wanted = office.held()[0]
    office.replies(LUKAS, first, "None of those work for me.")
    office.replies(LUKAS, first, "On second thought, A works.")
    assert (office.booked(), office.held()) == ([wanted], [])


def test_a_letter_that_could_mean_two_offers_is_asked_about_once(office):
    office.replies(LUKAS, office.introduce(), "None of those work for me.")
    (question,) = office.writes(LUKAS, [AGENT], "B works.", subject="Re: Catching up")
    assert "more than one list" in question.text
    wanted = office.held()[1]
    office.writes(LUKAS, [AGENT], "B works.", subject="Re: Catching up")
    assert office.booked() == [wanted]


def test_a_pick_after_the_holds_lapsed_still_books(office):
    offer = office.introduce()
    wanted = office.held()[2]
    office.wait(hours=47, minutes=59)
    assert len(office.held()) == 3
    office.wait(minutes=1)
    assert office.held() == []
    office.replies(LUKAS, offer, "C, if it's still free")
    assert office.booked() == [wanted]


@pytest.mark.parametrize("calendar", ["Work", "Personal"])
def test_a_row_that_has_since_been_filled_gets_an_apology_and_new_rows(office, calendar):
    offer = office.introduce()
    taken = office.held()[1]
    office.busy(taken - timedelta(minutes=40), 30, calendar=calendar)  # only the buffer touches it
    (again,) = office.replies(LUKAS, offer, "B")
    assert "sorry" in again.text
    assert (office.booked(), len(office.held())) == ([], 3)
    assert taken not in office.held()


def test_a_row_that_has_passed_is_not_booked(office):
    offer = office.introduce()
    office.now = office.held()[0] + timedelta(minutes=1)
    (again,) = office.replies(LUKAS, offer, "A")
    assert again.rows
    assert office.booked() == []


def test_the_first_proposed_time_that_fits_is_booked(office):
    office.busy(jan(20, "9:00"), 60)
    office.replies(LUKAS, office.introduce(), "Wed 20 Jan at 6pm CET or Thu 21 Jan at 7pm CET would work.")
    assert office.booked() == [jan(21, "10:00")]


def test_a_proposed_range_is_booked_where_it_is_free(office):
    office.busy(jan(20, "9:00"), 60)
    office.replies(LUKAS, office.introduce(), "I'm free on 20 January between 9 and 12 your time.")
    assert office.booked() == [jan(20, "10:30")]


def test_a_proposal_that_clashes_gets_an_offer_for_that_day_and_no_reason(office):
    office.busy(jan(20, "10:00"), 60)
    (offer,) = office.replies(LUKAS, office.introduce(), "Could we do 20 January at 10am Pacific?")
    assert {start.day for start in office.held()} == {20}
    assert not any(word in offer.text for word in ("busy", "meeting at", "clash"))


def test_a_proposal_outside_the_hours_waits_for_the_owner(office):
    (note,) = office.replies(LUKAS, office.introduce(), "Could we do 20 January at 7am Pacific?")
    assert (note.to, office.booked()) == ([DANA], [])
    office.replies(DANA, note, "approve")
    assert office.booked() == [jan(20, "7:00")]


def test_a_proposal_for_today_waits_for_the_owner(office):
    (note,) = office.replies(LUKAS, office.introduce(), "Could we do today at 3pm your time?")
    assert "short notice" in note.text
    assert office.booked() == []


def test_a_shorter_meeting_needs_no_approval(office):
    office.replies(LUKAS, office.introduce(), "A is good, and 15 minutes will be plenty.")
    (event,) = office.ours()
    assert (event.start.astimezone(PACIFIC).time(), event.end - event.start) == (
        time(9),
        timedelta(minutes=15),
    )


def test_a_correction_that_settles_with_its_mail_is_read_with_it(office):
    offer = office.introduce()
    wanted = office.held()[2]
    for words in ("B, CET", "Sorry, I meant C"):
        office.desk.receive(office.reply(LUKAS, offer, words).as_bytes())
        office.now -= timedelta(minutes=4)
    office.now += timedelta(minutes=4)
    office.wait(minutes=1)
    assert office.booked() == []
    office.wait(minutes=1)
    (request,) = office.sent_to(LUKAS, "REQUEST")
    assert office.booked() == [wanted]
    assert "CET" in request.text


def test_confirming_the_booked_time_changes_nothing(office):
    office.configure(tier=3)
    request = office.book()
    assert office.replies(LUKAS, request, "Great, Thursday at 4:30 as planned.") == []
    assert office.booked() == [request.event.start]


def test_a_guest_who_does_not_want_to_meet_frees_the_holds(office):
    (note,) = office.replies(LUKAS, office.introduce(), "We have chosen another vendor, so no need to meet.")
    assert (note.to, office.held()) == ([DANA], [])


def test_a_row_that_suits_every_guest_is_booked(office):
    to_lukas, to_priya = office.writes(DANA, [LUKAS, PRIYA], "My assistant will find us a time.", cc=[AGENT])
    wanted = office.held()[2]
    assert office.replies(LUKAS, to_lukas, "A or C") == []
    office.replies(PRIYA, to_priya, "B or C")
    assert office.booked() == [wanted]
    assert [len(office.sent_to(guest, "REQUEST")) for guest in (LUKAS, PRIYA)] == [1, 1]
