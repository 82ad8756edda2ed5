import pytest

from tests.support.people import AGENT, DANA, LUKAS, PRIYA, SAM, jan

TEN = {"start": jan(20, "10:00").isoformat(), "end": jan(20, "10:30").isoformat()}


@pytest.fixture
def refusal(chat):
    chat.config["vet_other_tools"] = True
    return lambda tool, **arguments: chat.ask_hook(tool, arguments).get("message", "none")


def test_it_is_off_until_the_owner_turns_it_on(chat):
    assert chat.ask_hook("send_email", {"to": SAM, "body": "How about Friday at 3pm?"}) == {}


def test_mail_about_other_things_passes(refusal):
    for body in (
        "Here is the invoice for 3 licences, due 30 January.",
        "The server went down on Friday at 3pm.",
        "Please send the report by Friday 5pm.",
        "Thanks for the great meeting yesterday!",
        "Please cancel my subscription.",
        "Paid, thanks.\n\nOn Mon, 11 Jan 2027, Priya wrote:\n> How about Friday at 3pm?",
    ):
        assert refusal("send_email", to=PRIYA, subject="Hello", body=body) == "none", body
    assert refusal("send_email", to=DANA, body="How about Friday at 3pm?") == "none"


def test_only_held_times_in_stated_zones_are_offered(refusal, office):
    offer = office.introduce()
    held = f"{office.held()[0]:%A %d January at %H:%M}"
    for body, why in {
        "\n".join(offer.rows): "none",
        f"Would {held} PT suit you?": "none",
        f"Would {held} suit you?": "without its zone",
        f"Would {held} CET suit you?": "a zone that nobody stated",
        "Would Friday 29 January at 3pm PT suit you?": "not held",
        "<p>Would Friday 29 January at <b>3pm PT</b> suit you?</p>": "not held",
        "Here is the report. " * 300 + "\nCould we meet on 29 January at 3pm PT?": "not held",
        "How about 3pm PT?": "cannot be placed",
    }.items():
        assert why in refusal("gmail_send", to=[f"Lukas <{LUKAS}>"], body=body), body
    assert "not on the thread" in refusal("gmail_send", to=LUKAS, cc=SAM, body=offer.rows[0])
    assert "not named" in refusal("reply_email", id="18c2", body=offer.rows[0])


def test_a_zone_that_the_guest_stated_may_be_shown(refusal, office):
    (offer,) = office.replies(LUKAS, office.introduce(), "I am in Zurich.")
    assert "CET" in offer.rows[0]
    assert refusal("mail_send", message={"to": LUKAS, "text": "\n".join(offer.rows)}) == "none"


def test_a_stranger_who_waits_gets_no_reply(refusal, office):
    office.deliver(mail := office.mail(SAM, [AGENT], "Could we meet next week?"))
    assert "nobody introduced" in refusal("email_send", to=SAM, body="Sure, happy to.")
    assert "nobody introduced" in refusal(
        "reply_email", message_id=mail["Message-ID"], body="Sure, happy to."
    )
    assert office.desk.views.audit()[-1].effect == "another plugin's reply_email"


def test_calling_a_meeting_off_takes_the_tier_for_it(refusal, office):
    office.book()
    assert "tier" in refusal("send_email", to=LUKAS, body="Dana has to cancel the meeting.")
    office.configure(tier=3)
    assert refusal("send_email", to=LUKAS, body="Dana has to cancel the meeting.") == "none"


def test_an_event_goes_only_on_free_time_of_the_write_calendar(refusal, office):
    office.introduce()
    office.busy(jan(21, "10:00"), 60)
    assert refusal("create_event", **TEN, calendar="work") == "none"
    assert refusal("create_event", start="2027-01-23T22:00", timezone="Europe/Zurich") == "none"
    assert "write calendar" in refusal("create_event", **TEN, calendarId="Personal")
    assert "held for thread" in refusal("book_event", start_time=office.held()[0].isoformat())
    nested = {"start": {"dateTime": "2027-01-21T18:30", "timeZone": "Europe/Zurich"}, "duration": 45}
    assert "busy" in refusal("calendar_write", event=nested)
    assert "without its zone" in refusal("create_event", start="2027-01-20T10:00")
    assert "cannot be read" in refusal("create_event", start="next Tuesday")
    assert "before it starts" in refusal("create_event", start=TEN["end"], end=TEN["start"])
    assert "repeats" in refusal("create_event", **TEN, recurrence=["RRULE:FREQ=WEEKLY"])


def test_an_event_with_guests_obeys_their_tier_and_hours(refusal, office):
    office.introduce()
    lukas = [{"email": LUKAS}]
    assert refusal("calendar_create_event", **TEN, attendees=lukas) == "none"
    assert "nobody introduced" in refusal("calendar_create_event", **TEN, attendees=[LUKAS, SAM])
    assert "windows" in refusal("calendar_create_event", start=jan(20, "20:00").isoformat(), attendees=lukas)
    assert "length" in refusal("calendar_create_event", start=TEN["start"], duration=90, attendees=lukas)
    office.configure(tier=1)
    assert "tier" in refusal("calendar_create_event", **TEN, attendees=lukas)


def test_what_cannot_be_checked_is_blocked(refusal, office, chat, monkeypatch):
    office.app.down = True
    assert "could not check" in refusal("create_event", **TEN)
    monkeypatch.setattr(chat.module.Process, "_exchange", lambda *_: b"")
    assert "could not check" in refusal("send_email", to=PRIYA, body="Thanks a lot.")
