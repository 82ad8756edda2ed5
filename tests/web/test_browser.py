"""A real browser against `freebusy run`, Radicale and an SMTP server."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from email.policy import SMTP

import pytest
from playwright.sync_api import expect

from freebusy_itip._adapters.mail.spool import Spool
from freebusy_itip._adapters.store.snapshot import snapshot
from server_fixtures.chromium import chromium
from server_fixtures.ports import free_port
from tests.many_owners.firm import BOOKED_ONCE, NOW, get, hand_over
from tests.support.mail import written
from tests.support.office import INTRODUCTION
from tests.support.people import LUKAS, PRIYA
from tests.web.visitors import link_in

__all__ = ["chromium"]
pytestmark = [pytest.mark.slow, pytest.mark.system]

PHONE = {"width": 360, "height": 740}
expect.set_options(timeout=60_000)


@pytest.fixture
def serve(firm, worker):
    """Starts the daemon for these owners, each under a path of their own."""

    def start(*names):
        port = free_port()
        members = [
            firm.hire(worker.folder, name, web={"url": f"http://127.0.0.1:{port}/{name}"}) for name in names
        ]
        worker.options = ["--web", str(port)]
        worker.start()
        return members

    return start


@pytest.fixture
def tab(chromium):
    with ExitStack() as stack:
        yield lambda **how: stack.enter_context(
            closing(chromium.new_context(viewport=PHONE, **how))
        ).new_page()


def offer_from(member, firm, worker):
    hand_over(worker.lmtp, member.introduction(), member.agent)
    return worker.until(lambda: firm.sent_to(member.guest))[0]


def test_guests_of_two_owners_book_without_scripts_by_tap_and_by_keyboard(tab, serve, firm, worker):
    ada, bo = serve("ada", "bo")
    page, offer = tab(java_script_enabled=False), offer_from(ada, firm, worker)
    page.set_content(offer.html)
    page.get_by_role("link").nth(1).click()
    page.get_by_role("button", name="Confirm").dblclick()
    expect(page.get_by_role("status")).to_contain_text("You're booked")
    page.reload()
    assert firm.sent_to(ada.guest)[-1].subject.endswith(offer.rows[1][3:])

    page.goto(link_in(offer_from(bo, firm, worker)))
    expect(page.get_by_role("heading", level=1)).to_have_text("Meeting with Bo")
    assert page.locator("body").bounding_box()["width"] <= PHONE["width"]
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_contain_text("You're booked")
    assert firm.sent_to(bo.guest)[-1].subject.endswith(firm.sent_to(bo.guest)[0].rows[2][3:])

    metrics = get(worker.metrics, "/metrics")[1]
    assert worker.stop() == 0
    assert firm.outcome(ada) == firm.outcome(bo) == BOOKED_ONCE
    assert link_in(offer).rpartition("/")[2] not in worker.log + metrics


def test_a_poll_is_answered_and_the_browsers_zone_is_only_suggested(tab, serve, firm, worker):
    (ada,) = serve("ada")
    mail = written(ada.email, [LUKAS, PRIYA], INTRODUCTION, cc=[ada.agent], sent=NOW)
    hand_over(worker.lmtp, mail.as_bytes(policy=SMTP), ada.agent)
    worker.until(lambda: firm.sent_to(LUKAS) and firm.sent_to(PRIYA))
    page, complaints, fetched = tab(timezone_id="America/Denver"), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: fetched.append(request.url))

    page.goto(link := link_in(firm.sent_to(LUKAS)[0]))
    expect(page.get_by_text("Your device's time zone: Denver")).to_be_visible()
    assert (fetched, len(firm.sent_to(LUKAS))) == ([link], 1)
    expect(page.get_by_role("radiogroup").first).to_contain_text(" PT")
    page.get_by_role("button", name="Use this zone").click()
    expect(page.get_by_role("radiogroup").first).to_contain_text(" MT")

    for guest, answers, then in (
        (LUKAS, ("Maybe", "Yes", "No"), "waiting for the others"),
        (PRIYA, ("No", "Yes", "Yes"), "You're booked"),
    ):
        page.goto(link_in(firm.sent_to(guest)[0]))
        for row, answer in zip(page.get_by_role("radiogroup").all(), answers, strict=True):
            row.get_by_role("radio", name=answer).check()
        page.get_by_role("button", name="Send my answers").click()
        expect(page.get_by_role("status")).to_contain_text(then)

    assert complaints == []
    assert [event["STATUS"] for event in ada.app.events("Work")] == ["CONFIRMED"]
    for guest in (LUKAS, PRIYA):
        assert [mail.method for mail in firm.sent_to(guest) if mail.method] == ["REQUEST"]


def test_a_tap_that_races_a_mail_books_once_and_invites_once(tab, serve, firm, worker):
    """The mail says B. It leaves as the tap's request does, or just before."""
    members, letters = serve("ada", "bo", "cy", "di"), "BBCC"
    with ThreadPoolExecutor() as pool:
        for number, (member, letter) in enumerate(zip(members, letters, strict=True)):
            page, offer = tab(), offer_from(member, firm, worker)
            page.goto(link_in(offer))
            post = (hand_over, worker.lmtp, member.pick(offer), member.agent)
            if number % 2:
                pool.submit(*post)
            else:
                page.once("request", lambda _, post=post: pool.submit(*post))
            page.get_by_role("button").filter(
                has_text=offer.rows["ABC".index(letter)][3:].split(",")[0]
            ).click()
            expect(page.get_by_role("heading", level=2)).to_contain_text(
                re.compile("booked|passed your request")
            )
    for member in members:
        worker.until(lambda member=member: not has_mail_waiting(worker, member))
    assert worker.stop() == 0
    for member in members:
        mails, _, events = firm.outcome(member)
        assert (mails, events) == (["offer", "REQUEST"], ["CONFIRMED"])


def has_mail_waiting(worker, member):
    folder = worker.folder / "state" / member.name
    spooled = list(Spool(folder).files())
    with snapshot(folder) as store:
        return bool(spooled or store.inbox.letters() or store.outbox.threads())
