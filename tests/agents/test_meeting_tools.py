"""The tools that reach a person."""

from dataclasses import replace

import pytest

from freebusy_itip._core.model.peers import Peer, Task, TaskState
from freebusy_itip._core.model.people import Actor
from freebusy_itip._frontends.agents.table import preview
from freebusy_itip._frontends.agents.tool import Verdict
from freebusy_itip._service.desk import Desk
from tests.agents.model import at, trust, use, use_with
from tests.support.people import AGENT, DANA, LUKAS, SAM, jan

WHY = "A flight was moved"


def test_an_offer_holds_what_was_asked_for_and_the_guests_pick_books_it(office):
    trust(office, LUKAS)
    result = use(
        office,
        "schedule_offer",
        guests=f"Lukas Brunner <{LUKAS}>",
        title="Budget",
        minutes="45",
        days=["2027-01-13", "2027-01-15"],
        day_parts="Afternoon",
        place=None,
    )
    assert (result["status"], result["thread"]) == ("done", office.thread)
    assert {start.day for start in office.held()} == {13, 15}
    assert min(start.hour for start in office.held()) >= 12
    request, _note = office.replies(LUKAS, office.sent_to(LUKAS)[0], "A, please.")
    assert (request.event["SUMMARY"], request.event.duration.seconds) == ("Budget", 45 * 60)


def test_an_offer_leaves_out_the_days_that_it_is_told_to(office):
    wish = {"guests": LUKAS, "not_days": ["2027-01-12", "2027-01-13"]}
    assert "in both" in use(office, "schedule_offer", days="2027-01-13", **wish)["message"]
    use_with(office, "schedule_offer", yes=True, **wish)
    assert min(office.held()).day == 14


def test_a_booking_invites_once_however_often_it_is_called(office):
    trust(office, LUKAS)
    booking = {"guests": [LUKAS], "start": "2027-01-13T19:00:00+01:00"}
    assert use(office, "schedule_book", **booking)["status"] == "done"
    assert use(office, "schedule_book", **booking)["error"] == "do_not_retry"
    assert (office.booked(), len(office.sent_to(LUKAS))) == ([jan(13, "10:00")], 1)


@pytest.mark.parametrize("trusted", [[], [LUKAS]])
def test_a_booking_with_a_new_guest_or_above_the_tier_needs_a_yes(office, trusted):
    trust(office, *trusted, tier=1)
    assert (
        use_with(office, "schedule_book", yes=True, guests=LUKAS, start=at(13, "10:00"))["status"] == "done"
    )
    assert office.booked() == [jan(13, "10:00")]


def test_a_preview_changes_nothing(office):
    office.book()
    before = (office.sent, office.desk.views.export(), office.desk.views.audit())
    seen = [
        preview(office.desk, "schedule_offer", {"guests": LUKAS, "title": "Hiring"}),
        preview(office.desk, "focus_add", None),
        preview(office.desk, "schedule_cancel", {"thread": office.thread, "why": WHY}),
        preview(office.desk, "schedule_cancel", {"thread": "nosuchid", "why": WHY}),
    ]
    assert [one.verdict for one in seen] == [Verdict.ALLOWED] * 2 + [Verdict.NEEDS_YES, Verdict.REFUSED]
    assert (LUKAS in seen[2].text, WHY in seen[2].text, "schedule_holds" in seen[3].text) == (True,) * 3
    assert (office.sent, office.desk.views.export(), office.desk.views.audit()) == before


def test_a_move_with_nobody_to_ask_waits_for_the_owners_mail(office):
    office.configure(tier=3)
    office.book()
    booked = office.booked()
    result = use(office, "schedule_move", thread=office.thread, start=at(19, "11:00"), why=WHY)
    assert (result["status"], office.booked(), office.sent[-1].to) == ("waits", booked, [DANA])
    assert result["question"] == office.waiting()[0].question
    office.replies(DANA, office.sent[-1], "approve")
    assert office.booked() == [jan(19, "11:00")]


def test_a_move_without_a_time_offers_new_ones(office):
    office.book()
    booked = office.booked()
    use_with(office, "schedule_move", yes=True, thread=office.thread, start=None, why=WHY)
    assert (office.booked(), len(office.sent_to(LUKAS)[-1].rows)) == (booked, 3)


def test_a_yes_cancels(office):
    office.book()
    assert use_with(office, "schedule_cancel", yes=True, thread=office.thread, why=WHY)["status"] == "done"
    assert (office.booked(), len(office.sent_to(LUKAS, "CANCEL"))) == ([], 1)


def test_a_no_says_not_to_retry_and_the_owner_is_not_asked_again(office):
    office.book()
    sent, cancel = office.sent, {"thread": office.thread, "why": WHY}
    result = use_with(office, "schedule_cancel", yes=False, **cancel)
    assert (result["status"], "Do not retry" in result["next"]) == ("declined", True)
    again = use(office, "schedule_cancel", **cancel)
    assert (again["error"], again["retry"]) == ("do_not_retry", False)
    assert (len(office.booked()), office.sent) == (1, sent)


@pytest.mark.parametrize("claim", ["confirm", "yes", "approved", "answer"])
def test_no_argument_stands_for_a_yes(office, claim):
    office.book()
    result = use(office, "schedule_cancel", thread=office.thread, why="The owner said yes", **{claim: True})
    assert (result["error"], len(office.booked())) == ("bad_arguments", 1)


def test_resume_passes_on_the_owners_decision(office):
    office.writes(SAM, [AGENT], "Could we meet?")
    decision = {"thread": office.waiting()[0].thread, "why": "Dana knows Sam"}
    assert (
        use(office, "schedule_resume", choice="approve", minutes=45, **decision)["error"] == "bad_arguments"
    )
    use_with(office, "schedule_resume", yes=True, choice="Offer", minutes=45, **decision)
    assert (len(office.sent_to(SAM)[0].rows), office.ours()[0].duration.seconds) == (3, 45 * 60)


@pytest.mark.parametrize(("answer", "partstat"), [("accept", "ACCEPTED"), ("decline", "DECLINED")])
def test_an_rsvp_answers_the_organizer(office, answer, partstat):
    office.configure(tier=1)
    office.introduce()
    office.deliver(office.invitation(office.held()[0]))
    use_with(office, "schedule_rsvp", yes=True, thread=office.thread, answer=answer, why=WHY)
    (reply,) = office.sent_to(LUKAS, "REPLY")
    assert reply.event.attendees[0].params["PARTSTAT"] == partstat


def test_a_refusal_names_the_tool_that_is_allowed(office):
    office.book()
    block = use(office, "focus_add")["thread"]
    assert use(office, "schedule_book", thread=office.thread, start=at(19, "11:00"))["use"] == "schedule_move"
    assert use(office, "schedule_cancel", thread=block, why=WHY)["use"] == "focus_remove"


class LukassAssistant:
    """It becomes a peer of the office, and gives every check-in the answer that it has."""

    def __init__(self, office):
        self.answer, self.asked, place = TaskState.WAITING, [], office.desk.workplace
        rules = replace(place.rules, peers=(Peer("lukas", frozenset({LUKAS}), can_be_called=True),))
        office.desk = Desk(replace(place, settings=replace(place.settings, rules=rules), peers=self))

    def call(self, call):
        self.asked.append(call.message)
        return Task("task", self.answer, by=Actor.PERSON)


@pytest.mark.parametrize(
    ("answer", "advice", "then"),
    [
        (TaskState.GO, "use schedule_move", Verdict.NEEDS_YES),
        (TaskState.HOLD, "do not retry", Verdict.REFUSED),
    ],
)
def test_only_a_go_from_the_other_side_lets_a_move_be_asked_for(office, answer, advice, then):
    office.book()
    peer, move = LukassAssistant(office), {"thread": office.thread, "start": at(19, "11:00"), "why": WHY}
    assert use(office, "schedule_move", **move)["use"] == "check_in"
    assert use(office, "check_in", **move, needs_human="true", person=LUKAS)["status"] == "waits"
    assert (peer.asked[0].needs_human, peer.asked[0].person, peer.asked[0].reason) == (True, LUKAS, WHY)
    peer.answer = answer
    result = use(office, "check_in", **move, needs_human="true", person=LUKAS)
    assert [(one["answer"], one["by"]) for one in result["answers"]] == [(answer, "person")]
    assert (result["status"], advice in result["next"]) == ("answered", True)
    assert preview(office.desk, "schedule_move", move).verdict is then
