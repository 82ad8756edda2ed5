"""Reads what a person's own words say about a meeting. docs/reading.md explains the grammar."""

from freebusy_itip._core.reading.words.context import Context, ShownRow
from freebusy_itip._core.reading.words.reader import read_words

__all__ = ["Context", "ShownRow", "read_words"]
