"""From where a meeting is to how long it takes to get there."""

import re
import unicodedata
from datetime import timedelta

from freebusy_itip._core.model.travel import TravelRules

_PLACE_LINE = re.compile(r'LOCATION(?:;(?:"[^"]*"|[^":])*)?:(.*)', re.IGNORECASE)
_LINK_LINE = re.compile(
    r"(?:CONFERENCE|X-GOOGLE-CONFERENCE|X-MICROSOFT-SKYPETEAMSMEETINGURL|X-MICROSOFT-ONLINEMEETINGEXTERNALLINK"
    r"|X-MICROSOFT-ONLINEMEETINGCONFLINK)(?:;.*)?:\s*\S",
    re.IGNORECASE,
)
_MAP_LINK = re.compile(r"\S*(?:maps\.|/maps\b|openstreetmap\.org|osm\.org|\bgeo:)\S*")
_LINK = re.compile(
    r"\b(?:[a-z][a-z0-9+]*://|tel:|sips?:|www\.)\S+|\b[\w-]+\.[a-z]{2,}/\S*|\b(?:zoom\.us|meet\.google\.com)"
)
# Nine digits are a ZIP+4 code too, so a number without its country needs ten.
_PHONE = re.compile(r"\+\d(?:[ ()./-]*\d){6,}|\(?\d(?:[ ()./-]*\d){9,}")
_SERVICE = re.compile(
    r"\b(?:zoom|teams|webex|skype|facetime|jitsi|google meet|gmeet|hangouts?|whereby|goto ?meeting|bluejeans"
    r"|bigbluebutton|nextcloud talk|whatsapp|discord|huddle|online|virtual|virtuell|remote|en ligne|en linea"
    r"|video(?:call|konferenz|llamada)?|visio(?:conference)?|phone|tele(?:phone|fon|fono|fonat)|call)\b"
    r"|^(?:meet|slack|signal)$"
)
_STREET_ADDRESS = re.compile(
    r"\b\d+[a-z]? (?:[a-z0-9]+ ){1,3}"
    r"(?:st|street|ave|avenue|rd|road|blvd|boulevard|way|drive|dr|lane|square)\b"
    r"|\b\d+ (?:rue|avenue|boulevard|place)\b"
    r"|(?:strasse|str|gasse|weg|platz|allee) \d|\b(?:calle|avenida|plaza) (?:[a-z]+ )+\d"
)


def travel_of_event(lines: list[str], rules: TravelRules) -> timedelta:
    """From a VEVENT's own unfolded lines. They are not parsed, so no parser's error can quote them."""
    places = [re.sub(r"\\[nN]?", " ", found[1]) for found in map(_PLACE_LINE.match, lines) if found]
    return travel_time(" ".join(places), rules, has_link=any(map(_LINK_LINE.match, lines)))


def travel_time(location: str, rules: TravelRules, *, has_link: bool = False) -> timedelta:
    """Each way. `has_link` says that the event has a video link apart from its location."""
    written = _MAP_LINK.sub(" map ", _folded(location))
    plain, ways_in = _PHONE.subn(" ", _LINK.sub(" online ", written))
    words = _words(plain)
    names = [(_words(name), time) for name, time in rules.places]
    listed = [(name, time) for name, time in names if _mentions(words, name)]
    name, time = max(listed, key=lambda entry: (len(entry[0]), entry[1]), default=("", rules.otherwise))
    base = _words(rules.base.partition(",")[0])
    # The base "Office" is not the listed "Acme office".
    if not words or (_mentions(words, base) and (name == base or not _mentions(name, base))):
        return timedelta()
    # Calendars add a video link unasked, so a listed place or a street address outweighs one.
    is_virtual = has_link or ways_in or _SERVICE.search(words)
    return timedelta() if is_virtual and not name and not _STREET_ADDRESS.search(words) else time


def _folded(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", _folded(text)))


def _mentions(words: str, name: str) -> bool:
    return bool(name) and f" {name} " in f" {words} "
