"""Busy time that is missed, and free time that is blocked. With nothing in the way, row A is Tuesday at 9."""

from datetime import UTC, date

import pytest

from freebusy_itip._core.model.errors import TryLater
from freebusy_itip._core.model.spans import Span
from freebusy_itip._service.doctor.calendars import CalendarChecks
from freebusy_itip._service.doctor.findings import Failed
from server_fixtures.quirky_proxy import Sabre, SeriesOutOfRange, WithoutReport
from tests.calendars.samples import ALL_TUESDAY, event, vcalendar, vevent
from tests.support.people import DANA, LUKAS, PRIYA, jan

NINE = jan(12, "9:00")
MORNINGS = ("DTSTART;TZID=America/Los_Angeles:20260707T090000", "DURATION:PT3H", "RRULE:FREQ=WEEKLY")
FREE = "TRANSP:TRANSPARENT"


def first_offered(office):
    office.introduce()
    return office.held()[0]


def invitation(partstat, *lines):
    return event(
        "private-a", *lines, f"ORGANIZER:mailto:{LUKAS}", f"ATTENDEE;PARTSTAT={partstat}:mailto:{DANA}"
    )


def test_a_calendar_that_takes_the_login_but_shows_nothing_is_not_free(office_on, serve, radicale):
    server = serve(behind=radicale)
    server.answer(f"REPORT /{radicale.username}/personal/", 400)
    office = office_on(server)
    with pytest.raises(TryLater, match="Personal"):
        office.introduce()
    assert (office.held(), office.sent_to(LUKAS)) == ([], [])


def test_a_report_that_is_always_empty_is_found_out_and_event_mode_cures_it(office_on, serve, radicale):
    server = serve(behind=radicale)
    server.answer("free-busy-query", 200, vcalendar("BEGIN:VFREEBUSY", "END:VFREEBUSY"))
    office = office_on(server)
    office.busy(NINE, 8 * 60)
    checks = CalendarChecks(office.desk.workplace.settings, office.now)
    checks.log_in()
    checks.read_all()
    with pytest.raises(Failed, match='mode = "events"'):
        checks.compare_modes()
    assert first_offered(office_on(server, mode="events")) > jan(13)


@pytest.mark.parametrize("kind", [Sabre, pytest.param(SeriesOutOfRange, marks=pytest.mark.slow)])
def test_a_series_blocks_its_later_dates_too(office_on, through, kind):
    office = office_on(through(kind))
    office.app.put("Personal", "private-a", event("private-a", *MORNINGS))
    assert not jan(12) < first_offered(office) < jan(12, "12:00")


def test_the_owners_own_events_count_beside_our_bookings_on_the_same_calendar(office):
    booked = office.book().event.start
    office.busy(NINE, 8 * 60, calendar="Work")
    office.introduce(PRIYA)
    assert min(office.held()) > jan(13)
    assert booked not in office.held()


@pytest.mark.parametrize(("setting", "is_blocked"), [("unless_free", False), ("always", True)])
def test_an_all_day_event_marked_free_blocks_the_day_only_if_the_owner_says_so(
    office_on, radicale, setting, is_blocked
):
    radicale.put("Personal", "private-a", event("private-a", *ALL_TUESDAY, FREE))
    assert (first_offered(office_on(radicale, all_day=setting)) > jan(13)) is is_blocked


@pytest.mark.slow
@pytest.mark.parametrize(("setting", "is_blocked"), [("unless_free", True), ("never", False)])
def test_an_unanswered_all_day_invitation_need_not_block_the_day(office_on, through, setting, is_blocked):
    office = office_on(through(WithoutReport), all_day=setting)
    office.app.put("Personal", "private-a", invitation("NEEDS-ACTION", *ALL_TUESDAY))
    assert (first_offered(office) > jan(13)) is is_blocked


@pytest.mark.slow
@pytest.mark.parametrize(("partstat", "is_blocked"), [("ACCEPTED", True), ("DECLINED", False)])
def test_a_declined_invitation_blocks_nothing_where_events_are_read(office_on, through, partstat, is_blocked):
    office = office_on(through(SeriesOutOfRange))
    office.app.put("Personal", "private-a", invitation(partstat, *MORNINGS))
    assert (first_offered(office) != NINE) is is_blocked


@pytest.mark.slow
def test_an_event_in_a_zone_is_not_read_as_gmt(office_on, through):
    office = office_on(through(WithoutReport))
    evening = ("DTSTART;TZID=Europe/Zurich:20270112T180000", "DTEND;TZID=Europe/Zurich:20270112T190000")
    office.app.put("Personal", "private-a", event("private-a", *evening))
    busy = office.desk.workplace.calendars.busy(Span(jan(12), jan(13)))
    assert busy == [Span(NINE, jan(12, "10:00"))]


@pytest.mark.parametrize(("day", "hour"), [("20270112", 17), ("20270713", 16)], ids=["winter", "summer"])
def test_outlooks_feed_is_not_read_an_hour_out(office_on, radicale, tmp_path, day, hour):
    """Outlook calls the zone "Standard" all the year, and may leave it undefined."""
    meeting = vevent("a", f"DTSTART;TZID=W. Europe Standard Time:{day}T180000", "DURATION:PT1H")
    (tmp_path / "outlook.ics").write_text(vcalendar(meeting))
    calendars = office_on(radicale, feeds=["outlook.ics"]).desk.workplace.calendars
    (busy,) = calendars.busy(Span.day(date.fromisoformat(day), UTC))
    assert (busy.start.hour, busy.end.hour) == (hour, hour + 1)


def test_a_deleted_event_frees_its_time_at_once(office_on, radicale):
    office = office_on(radicale)
    uid = office.busy(NINE, 8 * 60)
    assert first_offered(office) > jan(13)
    radicale.delete("Personal", uid)
    office.introduce(PRIYA)
    assert office.held()[0] == NINE
