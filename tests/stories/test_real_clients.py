"""What real mail and calendar programs need, and send. The inputs are ours; the reports are on GitHub."""

import re
from datetime import timedelta

import pytest

from tests.support.mail import answers_in
from tests.support.people import AGENT, DANA, LUKAS, jan, lasting, utc, vcalendar

BOOKED, LATER = jan(14, "16:30"), jan(20, "11:00")
WEEK = timedelta(days=7)
US = f"ATTENDEE;RSVP=TRUE:mailto:{DANA}"


@pytest.fixture
def lifetime(office):
    """Our REQUEST, its update and its CANCEL."""
    office.book()
    for order in (lambda: office.desk.move(office.thread, LATER), lambda: office.desk.cancel(office.thread)):
        office.wait(minutes=1)
        order()
    return [mail for mail in office.sent if mail.method]


def calendar_part(mail):
    return next(part for part in mail.walk() if part.get_content_type() == "text/calendar")


def lines_of(mail):
    return re.sub(r"\r?\n[ \t]", "", mail.ical).splitlines()


def recorded(office, request):
    return answers_in(office.exported(request.event.uid))


def reply(office, request, *lines, sender=LUKAS, uid=None):
    return office.itip(sender, "REPLY", [f"UID:{uid or request.event.uid}", "SEQUENCE:0", *lines])


def request_from(office, sender, organizer, start, *lines, method="REQUEST", to=DANA):
    event = ["UID:theirs", "SUMMARY:Sponsorship", *lasting(start), organizer, *(lines or [US])]
    return office.itip(sender, method, event, to=[to])


# What we send


def test_the_invitation_is_an_alternative_beside_the_text(office):
    """nextcloud/server#12885"""
    alternatives = office.book().message.get_payload(0)
    kinds = [part.get_content_type() for part in alternatives.iter_parts()]
    assert alternatives.get_content_type() == "multipart/alternative"
    assert (kinds[0], kinds[-1]) == ("text/plain", "text/calendar")


def test_the_calendar_part_is_never_an_attachment(lifetime):
    """nextcloud/mail#10416"""
    parts = [calendar_part(mail.message) for mail in lifetime]
    assert [(part.is_attachment(), part.get_filename()) for part in parts] == [(False, None)] * 3


def test_method_comes_before_any_component(lifetime):
    """sebbo2002/ical-generator#534"""
    assert ["\nMETHOD:" in mail.ical.split("\nBEGIN:")[0] for mail in lifetime] == [True] * 3


def test_the_mime_method_is_the_calendars(lifetime):
    """maevsi/vibetype#2368"""
    assert [mail.method for mail in lifetime] == ["REQUEST", "REQUEST", "CANCEL"]
    assert all(f"METHOD:{mail.method}" in lines_of(mail) for mail in lifetime)


def test_a_cancel_names_the_organizer_and_the_guests(lifetime):
    """Couchers-org/couchers#8557"""
    first, cancel = lifetime[0].event, lifetime[-1].event
    assert (cancel.uid, cancel["ORGANIZER"], cancel["STATUS"]) == (first.uid, first["ORGANIZER"], "CANCELLED")
    assert LUKAS in answers_in(cancel)


def test_the_guest_is_asked_to_answer(office):
    """nextcloud/server#21189"""
    (guest,) = [one for one in office.book().event.attendees if one == f"mailto:{LUKAS}"]
    assert (guest.params["RSVP"], guest.params["PARTSTAT"]) == ("TRUE", "NEEDS-ACTION")


def test_sent_by_is_quoted(office):
    """markuspoerschke/iCal#501"""
    office.introduce()
    answer, _note = office.deliver(office.invitation(BOOKED))
    assert any(f'SENT-BY="mailto:{AGENT}"' in line for line in lines_of(answer))


def test_the_organizer_is_always_the_sender(lifetime):
    """nextcloud/server#2345"""
    pairs = {(mail["From"].addresses[0].addr_spec, str(mail.event["ORGANIZER"])) for mail in lifetime}
    assert pairs == {(AGENT, f"mailto:{AGENT}")}


def test_a_repeat_rule_that_the_owner_adds_does_not_travel(office):
    """meeting-room-booking-system/mrbs-code#994"""
    office.edit(office.book().event.uid, start=LATER, rrule={"FREQ": "MONTHLY", "BYMONTHDAY": [20, -1]})
    office.wait(minutes=1)
    update = office.sent_to(LUKAS, "REQUEST")[1]
    assert (update.event.start, "RRULE" in update.event) == (LATER, False)


def test_each_message_has_a_later_stamp_and_sequence(lifetime):
    """sabre-io/vobject#462"""
    first, second, third = (mail.event["DTSTAMP"].dt for mail in lifetime)
    assert first < second < third
    assert [mail.event.sequence for mail in lifetime] == [0, 1, 2]


def test_as_attendee_we_never_raise_sequence(office):
    """tutao/tutanota#2807"""
    office.introduce()
    office.deliver(office.invitation(BOOKED, sequence=4))
    office.edit("theirs", start=LATER, sequence=9)
    office.wait(minutes=1)
    office.deliver(office.invitation(LATER, sequence=5))
    sent = [(mail.method, mail.event.sequence) for mail in office.sent if mail.method]
    assert (sent, office.booked()) == ([("REPLY", 4), ("COUNTER", 4), ("REPLY", 5)], [LATER])


def test_the_answer_to_one_occurrence_has_that_occurrences_sequence(office):
    """sabre-io/vobject#715"""
    office.configure(tier=3)
    office.introduce()
    office.deliver(office.invitation(BOOKED, "RRULE:FREQ=WEEKLY;COUNT=3", sequence=1))
    office.approve()
    office.deliver(office.invitation(LATER, f"RECURRENCE-ID:{utc(BOOKED + WEEK)}", sequence=3))
    answer = office.sent_to(LUKAS, "REPLY")[1]
    assert [event.sequence for event in answer.events if "RECURRENCE-ID" in event] == [3]


def test_alarms_travel_in_neither_direction(office):
    """sabre-io/vobject#316"""
    ours = office.book()
    alarm = ["BEGIN:VALARM", "ACTION:DISPLAY", "DESCRIPTION:Wake up", "TRIGGER:-PT5H", "END:VALARM"]
    office.deliver(office.invitation(BOOKED, *alarm))
    (event,) = office.ours()
    assert (event.uid, event.walk("VALARM"), ours.event.walk("VALARM")) == ("theirs", [], [])


def test_stored_attendees_are_marked_as_ours_to_mail(office):
    """olivierlambert/calrs#141"""
    office.configure({"calendar": {"store_attendees": True}})
    request = office.book()
    assert {one.params["SCHEDULE-AGENT"] for one in office.ours()[0].attendees} == {"CLIENT"}
    assert not any("SCHEDULE-" in line for line in lines_of(request))


def test_by_default_a_server_finds_nobody_to_mail_even_after_a_reply(office):
    """sabre-io/dav#1293"""
    office.deliver(office.rsvp(LUKAS, office.book(), "ACCEPTED"))
    assert not {"ORGANIZER", "ATTENDEE"} & set(office.ours()[0])


def test_a_booking_stands_though_no_answer_ever_comes(office):
    """collective/icalendar#273"""
    request = office.book()
    office.wait(days=3)
    assert "When: Thu 14 Jan, 4:30 to 5:00 pm PT" in request.text
    assert (office.booked(), office.waiting(), office.sent_to(LUKAS)[-1]) == ([BOOKED], [], request)


# What we receive


def test_an_invitation_in_a_nameless_base64_part_is_found(office):
    """nextcloud/mail#4463"""
    office.introduce()
    mail = office.invitation(BOOKED, to=[DANA])
    part = calendar_part(mail)
    part.set_content(part.get_content(), subtype="calendar", cte="base64", params={"method": "REQUEST"})
    office.deliver(mail)
    assert office.booked() == [BOOKED]


def test_a_reply_without_an_organizer_counts(office):
    """nextcloud/server#58904"""
    request = office.book()
    answer = f"ATTENDEE;PARTSTAT=ACCEPTED:MAILTO:{LUKAS.title()}"
    assert office.deliver(reply(office, request, "SUMMARY:Zugesagt: Treffen", answer)) == []
    assert recorded(office, request)[LUKAS] == "ACCEPTED"


def test_a_reply_from_an_alias_counts_once_the_owner_says_so(office):
    """nextcloud/server#40891"""
    request, alias = office.book(), "l.brunner@alpen.example"
    (question,) = office.deliver(office.rsvp(alias, request, "TENTATIVE"))
    assert (question.to, recorded(office, request)[LUKAS]) == ([DANA], "NEEDS-ACTION")
    office.approve()
    assert office.deliver(office.rsvp(alias, request, "ACCEPTED")) == []
    assert recorded(office, request) == {DANA: "ACCEPTED", LUKAS: "ACCEPTED"}


def test_a_decline_from_an_unrelated_account_cancels_nothing_unasked(office):
    """lionheart/openradar-mirror#16826"""
    request = office.book()
    answer = f"ATTENDEE;PARTSTAT=DECLINED:mailto:{LUKAS}"
    (question,) = office.deliver(reply(office, request, answer, sender="skier77@home.example"))
    assert ("is this Lukas" in question.subject, office.booked()) == (True, [BOOKED])


def test_an_invitation_through_a_list_is_the_owners_to_accept(office):
    """linagora/tmail-backend#1121"""
    office.introduce()
    team = "ATTENDEE;CUTYPE=GROUP:mailto:team@whitfield.example"
    office.deliver(request_from(office, LUKAS, f"ORGANIZER:mailto:{LUKAS}", BOOKED, team))
    assert office.booked() == []
    answer, _note = office.approve()
    assert (answers_in(answer.event), office.booked()) == ({DANA: "ACCEPTED"}, [BOOKED])


def test_a_reply_that_names_no_attendee_changes_nothing(office):
    """grommunio/gromox#347"""
    request = office.book()
    office.deliver(reply(office, request, f"ORGANIZER:mailto:{AGENT}"))
    assert (recorded(office, request)[LUKAS], office.booked()) == ("NEEDS-ACTION", [BOOKED])
    assert "ATTENDEE" in office.history()


def test_updates_count_when_the_organizer_is_a_calendar_id(office):
    """tutao/tutanota#11148"""
    office.configure(tier=3)
    office.introduce()
    organizer = "ORGANIZER;CN=Sales:mailto:c_7f3a@group.calendar.example"
    office.deliver(request_from(office, LUKAS, organizer, BOOKED))
    office.deliver(request_from(office, LUKAS, organizer, LATER, US, "SEQUENCE:1"))
    assert office.booked() == [LATER]


def test_a_reply_under_a_rewritten_uid_is_reported_and_makes_no_second_event(office):
    """jobisoft/TbSync#763"""
    request = office.book()
    answer = f"ATTENDEE;PARTSTAT=DECLINED:mailto:{LUKAS}"
    (note,) = office.deliver(reply(office, request, answer, uid="made-by-a-sync-tool"))
    assert ("UID" in note.text, office.booked()) == (True, [BOOKED])


def test_propose_a_new_time_is_understood_beside_its_reply(office):
    """nextcloud/mail#10077"""
    office.configure(tier=3)
    request = office.book()
    stamp = f"DTSTAMP:{utc(office.now)}"
    office.deliver(office.rsvp(LUKAS, request, "TENTATIVE", stamp))
    office.deliver(office.rsvp(LUKAS, request, "TENTATIVE", stamp, *lasting(LATER), method="COUNTER"))
    assert office.booked() == [LATER]


@pytest.mark.parametrize(
    "zone", ["W. Europe Standard Time", "(UTC+01:00) Amsterdam, Berlin, Bern", "Customized Time Zone"]
)
def test_a_windows_zone_is_read_from_its_own_definition(office, zone):
    """skarim/vobject#173"""
    office.introduce()
    offsets = ["DTSTART:16010101T000000", "TZOFFSETFROM:+0100", "TZOFFSETTO:+0100"]
    name = zone.replace(",", "\\,")
    defined = ["BEGIN:VTIMEZONE", f"TZID:{name}", "BEGIN:STANDARD", *offsets, "END:STANDARD", "END:VTIMEZONE"]
    times = [f'DTSTART;TZID="{zone}":20270120T200000', f'DTEND;TZID="{zone}":20270120T203000']
    event = ["UID:theirs", f"DTSTAMP:{utc(office.now)}", f"ORGANIZER:mailto:{LUKAS}", US, *times]
    text = vcalendar(event, method="REQUEST").replace("BEGIN:VEVENT", "\r\n".join([*defined, "BEGIN:VEVENT"]))
    office.writes(LUKAS, [DANA], "", calendar=text)
    assert office.booked() == [LATER]


@pytest.mark.parametrize("to", [AGENT, DANA])
def test_the_owner_is_told_of_a_meeting_in_winmail_dat(office, to):
    """koodaamo/tnefparse#115"""
    office.replies(LUKAS, office.introduce(), "B, I'll send the invite.")
    mail = office.mail(LUKAS, [to], "", subject="Sponsorship")
    tnef = bytes.fromhex("789f3e22 0100 01 08800700 20000000") + b"IPM.Microsoft Schedule.MtgReq\0"
    mail.add_attachment(tnef, "application", "ms-tnef", filename="winmail.dat")
    (note,) = office.deliver(mail)
    assert (note.to, "winmail.dat" in note.text, office.held()) == ([DANA], True, [BOOKED])


def test_googles_two_copies_are_one_invitation(office):
    office.introduce()
    mail = office.invitation(BOOKED, to=[DANA])
    mail.add_attachment(
        calendar_part(mail).get_content().encode(), "application", "ics", filename="invite.ics"
    )
    assert [sent.method for sent in office.deliver(mail)] == ["REPLY", None]
    assert office.booked() == [BOOKED]


def test_googles_update_and_cancel_count_without_a_new_sequence(office):
    office.configure(tier=3)
    office.introduce()
    office.deliver(office.invitation(BOOKED))
    office.deliver(office.invitation(LATER))
    assert office.booked() == [LATER]
    office.deliver(office.invitation(LATER, "STATUS:CANCELLED", method="CANCEL"))
    assert office.ours() == []


def test_apples_invitation_is_answered_at_its_token_once_the_owner_vouches_for_the_sender(office):
    """Anyone can write EMAIL=, so it finds the thread and proves nothing."""
    office.introduce()
    sender, token = "noreply@email.apple.example", "2_gq3tmnzs@imip.me.example"
    organizer = f"ORGANIZER;CN=Lukas Brunner;EMAIL={LUKAS}:mailto:{token}"
    mail = request_from(office, sender, organizer, BOOKED)
    calendar_part(mail).del_param("method")
    office.deliver(mail)
    assert office.booked() == []
    answer, _note = office.approve()
    assert (answer.to, answer.method, office.booked()) == ([token], "REPLY", [BOOKED])
    office.deliver(request_from(office, sender, organizer, BOOKED, US, "STATUS:CANCELLED", method="CANCEL"))
    assert office.ours() == []
