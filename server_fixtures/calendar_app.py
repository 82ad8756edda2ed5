"""The owner's calendar app: what a person does to a CalDAV server behind the assistant's back."""

import hashlib
from datetime import date
from xml.etree import ElementTree

import icalendar
import requests

NAMESPACES = 'xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav"'
ALL_EVENTS = (
    f"<C:calendar-query {NAMESPACES}><prop><C:calendar-data/></prop>"
    '<C:filter><C:comp-filter name="VCALENDAR"/></C:filter></C:calendar-query>'
)


def zone_change(zone: str) -> str:
    """The body of a PROPPATCH that gives a calendar a zone of its own."""
    years = icalendar.Timezone.from_tzid(zone, first_date=date(2026, 1, 1), last_date=date(2028, 1, 1))
    # Xandikos loses the space that marks a folded line.
    definition = icalendar.Calendar.new(subcomponents=[years]).to_ical().decode().replace("\r\n ", "")
    value = f"<C:calendar-timezone>{definition}</C:calendar-timezone>"
    return f"<propertyupdate {NAMESPACES}><set><prop>{value}</prop></set></propertyupdate>"


class CalendarApp:
    def __init__(self, url: str, home: str, login: tuple[str, str] | None = None) -> None:
        self.url = url
        self._home = home
        self._login = login

    def calendar_url(self, name: str) -> str:
        return self.url + self._path(name)

    def make_calendar(self, name: str) -> None:
        named = f"<set><prop><displayname>{name}</displayname></prop></set>"
        self._request("MKCALENDAR", self._path(name), f"<C:mkcalendar {NAMESPACES}>{named}</C:mkcalendar>")

    def set_zone(self, calendar_name: str, zone: str) -> None:
        self._request("PROPPATCH", self._path(calendar_name), zone_change(zone))

    def put(self, calendar_name: str, uid: str, ical: str) -> None:
        """Adds the event, or replaces the one with that UID under the name it has."""
        fresh = f"{self._path(calendar_name)}app-{hashlib.sha256(uid.encode()).hexdigest()[:32]}.ics"
        self._request("PUT", self._hrefs(calendar_name).get(uid, fresh), ical, "text/calendar")

    def delete(self, calendar_name: str, uid: str) -> None:
        self._request("DELETE", self._hrefs(calendar_name)[uid])

    def empty(self, calendar_name: str) -> None:
        for href in self._hrefs(calendar_name).values():
            self._request("DELETE", href)

    def events(self, calendar_name: str) -> list[icalendar.Event]:
        return [event for whole in self._stored(calendar_name).values() for event in whole.events]

    def _hrefs(self, calendar_name: str) -> dict[str, str]:
        return {whole.events[0].uid: href for href, whole in self._stored(calendar_name).items()}

    def _stored(self, calendar_name: str) -> dict[str, icalendar.Calendar]:
        reply = ElementTree.fromstring(self._request("REPORT", self._path(calendar_name), ALL_EVENTS))
        return {
            item.findtext("{DAV:}href"): icalendar.Calendar.from_ical(item.findtext(".//{*}calendar-data"))
            for item in reply
        }

    def _path(self, calendar_name: str) -> str:
        return f"{self._home}{calendar_name}/"

    def _request(self, method: str, path: str, body: str = "", kind: str = "application/xml") -> bytes:
        headers = {"Content-Type": f"{kind}; charset=utf-8", "Depth": "1" if method == "REPORT" else None}
        with requests.Session() as app:
            app.auth, app.trust_env = self._login, False
            reply = app.request(method, self.url + path, data=body.encode(), headers=headers, timeout=30)
        assert reply.ok, f"The server answered {method} {path} with {reply.status_code}: {reply.text}"
        return reply.content
