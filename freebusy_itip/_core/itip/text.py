"""People's words on their way into and out of iCalendar values."""

import re

from icalendar import vText

# Control characters, marks that reverse the text around them, and what XML or UTF-8 cannot carry.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_ESCAPES = str.maketrans({"\\": "\\\\", ";": "\\;", ",": "\\,", "\n": "\\n"})


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def parameter(text: str) -> str:
    """Few clients know RFC 6868's escape for a quote, and some read a backslash as one."""
    return one_line(text.replace('"', "'").replace("\\", " "))


def unescaped(value: str) -> str:
    return re.sub(r"\\([\\;,:nN\"])", lambda found: "\n" if found[1] in "nN" else found[1], value)


class Text(vText):
    """icalendar's own TEXT turns the backslash and N of `C:\\Notes` into a line break."""

    def to_ical(self) -> bytes:
        return printable(self).translate(_ESCAPES).encode()
