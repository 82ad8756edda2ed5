"""The obvious ways for a model to act as the owner. This stops a helpful model, and no determined one."""

import re
from collections.abc import Iterable
from pathlib import Path

REFUSAL = (
    "freebusy's command line, settings and state are for the owner alone. Use the freebusy tools. If"
    " something waits for the owner, tell them: they can type `/schedule approve ID`. Do not try another way."
)
_RUNS = ("terminal", "process", "execute_code")
_WRITES = ("write_file", "patch")


class SideDoors:
    def __init__(self, subcommands: Iterable[str], settings_file: Path) -> None:
        files = rf"freebusy\.(?:toml|sqlite3)|plugins/freebusy\b|{re.escape(str(settings_file))}"
        self._files = re.compile(files)
        self._commands = re.compile(
            rf"""\bfreebusy["',\s]+(?:--config|--now|{"|".join(map(re.escape, subcommands))})\b"""
            r"""|(?:-m|import|from)["',\s]+freebusy_itip\b"""
            r"|plugins\s+(?:disable|remove)\s+freebusy\b|plugins\.entries\.freebusy\b"
            rf"|{files}"
        )

    def is_tried_by(self, tool: str, args: dict[str, object]) -> bool:
        if tool in _WRITES:
            return bool(self._files.search(str(args.get("path"))))
        return tool in _RUNS and any(self._commands.search(str(value)) for value in args.values())
