"""Hermes obeys some of the text that it sends, and ours may quote a stranger."""

import re

_JOINER = "\N{WORD JOINER}"  # which is not seen
_ATTACHES = re.compile(r"MEDIA(?=:)|\[(?=\[)|!(?=\[)|<(?=img)", re.IGNORECASE)
_PATH = re.compile(r"(?<![/:\w.])(?:~/|/|[A-Za-z]:[/\\])[\w./\\-]+")


def inert(text: str) -> str:
    """So that it attaches no file of this machine, and fetches no image."""
    text = _ATTACHES.sub(rf"\g<0>{_JOINER}", text)
    return _PATH.sub(lambda path: re.sub(r"(?<![/\\])\.(?=\w)", f"{_JOINER}.", path[0]), text)
