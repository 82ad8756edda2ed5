"""What the commands that change the file have in common."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from freebusy_itip._core.model.errors import BadInput, BadSettings
from freebusy_itip._service.settings.editing import edit_settings
from freebusy_itip._service.settings.loading import load_settings
from freebusy_itip._service.settings.source import Key


def change(path: Path, changes: Mapping[Key, object | None]) -> None:
    """If the file was sound, a result that is not is the fault of what was typed."""
    try:
        edit_settings(path, changes)
    except BadSettings as error:
        load_settings(path)
        problems, count = re.subn(r"(?m)^.*?, line \d+: ", "", str(error))
        if count:
            raise BadInput(f"Nothing is changed. {problems}") from None
        raise


@contextmanager
def as_typed() -> Iterator[None]:
    """Around the reading of a command's words."""
    try:
        yield
    except ValueError as error:
        raise BadInput(str(error)) from None
