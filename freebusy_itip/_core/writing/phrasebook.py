"""The words of each language, which are data."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from freebusy_itip._core.model.reading import Language
from freebusy_itip._core.model.rules import Tone


@dataclass(frozen=True, slots=True)
class Phrasebook:
    language: Language
    weekdays: Sequence[str]
    months: Sequence[str]
    twelve_hour_clock: bool
    phrases: Mapping[str, str]

    def say(self, key: str, **values: object) -> str:
        return self.phrases[key].format(**values)

    def join(self, key: str, items: Sequence[str]) -> str:
        """A list, ended by the phrase `either` or `both`."""
        *rest, last = items
        return self.say(key, first=", ".join(rest), last=last) if rest else last


@cache
def load_phrases(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "phrases" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def phrasebook(language: Language = Language.ENGLISH, tone: Tone = Tone.FRIENDLY) -> Phrasebook:
    data = load_phrases(language.value)
    return Phrasebook(language, phrases=data["phrases"] | data.get(tone.value, {}), **data["calendar"])
