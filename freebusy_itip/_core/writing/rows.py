"""A line that starts `A. ` promises that its time is held, in any mail."""

import re

ROW_LINE = re.compile(r"^([A-C])\. (.*)", re.MULTILINE)


def unlike_rows(text: str) -> str:
    """For lines that may start with a name such as "A. Whitfield"."""
    return ROW_LINE.sub("\\1.\N{NO-BREAK SPACE}\\2", text)
