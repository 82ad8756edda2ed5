"""From what the owner typed to their calendars."""

from types import SimpleNamespace

import dns.rdata
import dns.resolver
import pytest

from freebusy_itip._adapters.calendars import caldav_calendars
from freebusy_itip._core.model.booking import Elsewhere
from freebusy_itip._core.model.errors import BadSettings, TryLater
from tests.calendars.samples import NINE, WEEK, event
from tests.calendars.scripted_server import failed, found, multistatus

CALENDAR = "<resourcetype><collection/><C:calendar/></resourcetype>"


@pytest.fixture
def internet(monkeypatch):
    """DNS records by name and type, and where https://DOMAIN/.well-known/caldav redirects to."""
    internet = SimpleNamespace(records={}, well_known=None)

    def resolve(name, kind):
        if (name, kind) not in internet.records:
            raise dns.resolver.NXDOMAIN
        return [dns.rdata.from_text("IN", kind, internet.records[name, kind])]

    def get(url, **_):
        status = 301 if internet.well_known else 404
        return SimpleNamespace(status_code=status, headers={"Location": internet.well_known})

    monkeypatch.setattr("dns.resolver.resolve", resolve)
    monkeypatch.setattr("caldav.discovery.requests.get", get)
    return internet


@pytest.mark.parametrize("path", ["", "{user}/", "{user}", "{user}/work/", ".well-known/caldav"])
def test_any_address_on_the_server_leads_to_all_calendars(radicale, connect, path):
    radicale.put("Personal", "a", event("a"))
    url = radicale.url + path.format(user=radicale.username)
    assert connect(radicale.account, url=url).busy(WEEK) == [NINE]


def test_a_web_page_at_the_root_leads_on_by_the_well_known_address(front, connect):
    front.answer("PROPFIND / ", 200, "<html>Welcome</html>")
    front.answer("/.well-known/caldav", 301, headers={"Location": f"/{front.account.login.username}/"})
    assert connect(front.account).busy(WEEK) == []


@pytest.mark.parametrize("typed", ["localhost", " Dana@LOCALHOST "])
def test_a_domain_or_mail_address_is_looked_up_in_the_dns(secure, radicale, connect, internet, typed):
    internet.records["_caldavs._tcp.localhost", "SRV"] = f"0 1 {secure.port} localhost."
    internet.records["_caldavs._tcp.localhost", "TXT"] = f'"path=/{radicale.username}/"'
    radicale.put("Personal", "a", event("a"))
    assert connect(secure.account, url=typed, ca_file=secure.ca_file).busy(WEEK) == [NINE]
    assert secure.requests[0].path == f"/{radicale.username}/"


def test_a_domain_without_records_is_found_by_its_well_known_address(secure, connect, internet):
    internet.well_known = secure.url
    assert connect(secure.account, url="localhost", ca_file=secure.ca_file).busy(WEEK) == []


def test_a_dns_record_cannot_send_the_login_outside_the_domain(secure, connect, internet):
    internet.records["_caldavs._tcp.localhost", "SRV"] = f"0 1 {secure.port} 127.0.0.1."
    with pytest.raises(TryLater, match=r"announced within localhost.*calendar\.url"):
        connect(secure.account, url="localhost", ca_file=secure.ca_file).busy(WEEK)
    assert secure.requests == []


@pytest.mark.parametrize("url", ["", "ftp://127.0.0.1:{port}/", "http://dana:hunter2@127.0.0.1:{port}/"])
def test_an_address_that_cannot_work_is_refused_without_repeating_it(front, connect, internet, url):
    with pytest.raises(BadSettings, match=r"calendar\.url") as refusal:
        connect(front.account, url=url.format(port=front.port)).busy(WEEK)
    assert "hunter2" not in str(refusal.value)


def test_the_write_calendar_is_named_in_any_case_or_by_url(radicale, connect):
    connect(radicale.account, write=" PERSONAL ").create("a", event("a"))
    connect(radicale.account, write=radicale.calendar_url("Personal").rstrip("/")).create("b", event("b"))
    assert sorted(found["UID"] for found in radicale.events("Personal")) == ["a", "b"]


def test_a_wrong_name_is_answered_with_the_names_there_are(radicale, connect):
    with pytest.raises(BadSettings, match=r'calendar.write .* has "Personal", "Work"\. Did you mean "Work"'):
        connect(radicale.account, write="Wrok").busy(WEEK)
    with pytest.raises(BadSettings, match=r"calendar\.read"):
        connect(radicale.account, read=(radicale.calendar_url("Gone"),)).busy(WEEK)


def test_a_calendar_left_out_of_read_is_not_busy_but_an_event_moved_there_is_found(radicale, connect):
    radicale.put("Personal", "a", event("a"))
    calendars = connect(radicale.account, read=())
    assert calendars.busy(WEEK) == []
    assert calendars.locate("a") == Elsewhere("Personal", NINE)


def test_a_task_list_is_passed_over_even_with_the_write_calendars_name(front, connect):
    home = f"/{front.account.login.username}/"
    named = CALENDAR + "<displayname>Work</displayname>"
    tasks = '<C:supported-calendar-component-set><C:comp name="VTODO"/></C:supported-calendar-component-set>'
    front.answer(
        "PROPFIND", 207, multistatus(found(home + "tasks/", named + tasks), found(home + "work/", named))
    )
    assert connect(front.account).busy(WEEK) == []
    assert front.asked("/tasks/") == []


def test_two_calendars_of_one_name_are_not_chosen_between(front, connect):
    named = CALENDAR + "<displayname>Work</displayname>"
    front.answer("PROPFIND", 207, multistatus(found("/a/", named), found("/b/", named)))
    with pytest.raises(BadSettings, match=r"one of: .*/a/, .*/b/"):
        connect(front.account).busy(WEEK)


def test_a_list_with_a_failed_entry_is_not_taken_for_whole(front, connect):
    front.answer("PROPFIND", 207, multistatus(found("/work/", CALENDAR), failed("/personal/", 500)))
    with pytest.raises(TryLater, match="only some calendars"):
        connect(front.account).busy(WEEK)


def test_someone_elses_calendar_that_shows_only_free_busy_counts(front, connect):
    periods = "BEGIN:VCALENDAR\nBEGIN:VFREEBUSY\nFREEBUSY:20270112T170000Z/PT1H\nEND:VFREEBUSY\nEND:VCALENDAR"
    front.answer("/partner/", 403)
    front.answer("/partner/", 200, periods, when=lambda request: "free-busy-query" in request.body)
    calendars = connect(front.account, read=(front.url + "partner/home/",))
    assert calendars.busy(WEEK) == [NINE]
    assert calendars.locate("a") is None


def test_a_new_calendar_counts_in_a_process_that_keeps_running(radicale, connect, monkeypatch):
    calendars = connect(radicale.account)
    assert calendars.busy(WEEK) == []
    radicale.make_calendar("Choir")
    radicale.put("Choir", "a", event("a"))
    monkeypatch.setattr(caldav_calendars, "REFRESH_SECONDS", -1)
    assert calendars.busy(WEEK) == [NINE]


def test_an_event_moved_to_a_brand_new_calendar_is_not_taken_for_deleted(radicale, connect):
    calendars = connect(radicale.account)
    assert calendars.locate("a") is None
    radicale.make_calendar("Choir")
    radicale.put("Choir", "a", event("a"))
    assert calendars.locate("a") == Elsewhere("Choir", NINE)


def test_a_calendar_that_vanishes_is_unknown_until_the_server_lists_it_no_more(radicale, connect):
    reads_all, names_it = connect(radicale.account), connect(radicale.account, read=("Personal",))
    assert reads_all.busy(WEEK) == names_it.busy(WEEK) == []
    radicale.remove_calendar("Personal")
    for calendars in (reads_all, names_it):
        with pytest.raises(TryLater, match='"Personal" is no longer on the server'):
            calendars.busy(WEEK)
    assert reads_all.busy(WEEK) == []
    with pytest.raises(BadSettings, match="Personal"):
        names_it.busy(WEEK)
