"""From `[colleagues]` to where each address's free/busy is found."""

from collections.abc import Mapping
from pathlib import Path

from freebusy_itip._service.settings import forms
from freebusy_itip._service.settings.source import Source


def by_address(key: str, typed: Mapping[str, str | Path], source: Source) -> dict[str, str]:
    found = {}
    for written, place in typed.items():
        try:
            found[forms.address(written)] = str(source.resolve(place)) if isinstance(place, Path) else place
        except ValueError as error:
            source.report(("colleagues", key, written), str(error))
    return found
