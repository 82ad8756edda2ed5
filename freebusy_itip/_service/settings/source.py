"""The file itself: its bytes, its TOML, and the line on which each problem lies."""

import codecs
import re
import tomllib
from bisect import bisect_left
from pathlib import Path
from typing import Any

from freebusy_itip._core.model.errors import BadSettings

Key = tuple[str, ...]

_MAX_BYTES = 1_000_000
_STATEMENT = re.compile(r"\s*\[|[^#=]+=")
_QUOTED_OR_ODD_SPACE = re.compile("(\"[^\"\n]*\"|'[^'\n]*')|[\xa0\u202f\u200b]")
# What the line looks like, and the cure. The line is never shown, since it may hold a secret.
_SLIPS = (
    (r"^[^#\"']*[\u2018\u2019\u201c-\u201e\xab\xbb]|^[^\"]*\"[^\"]*[\u201c\u201d][^\"]*$",
     'Change the curly quotes to straight ones: "like this".'),
    (r"=\s*\[?\s*\"[^\"]*\\", "In double quotes a backslash is an escape. Put a path in 'single quotes'."),
    (r"^\s*```", "This fence was copied along with an example. Remove the line."),
    (r"^\s*(;|//)", "Begin a comment with #."),
    (r"^\s*\[", 'Write a heading like [groups.Work], or [groups."Old friends"] for a name with spaces.'),
    (r"^\s*[^\s\"'=]*@[^\s=]*\s*=", 'Put the address in double quotes: "sam@example.org" = 2.'),
    (r"^\s*[\w-]+\s*:", 'Write an equals sign, not a colon: key = "value".'),
    (r"^[^=\"']*@[^=]*$", 'Put each address in double quotes: "sam@example.org".'),
    (r"^\s*\w+ [\w ]*\w\s*=", "A key has no spaces. Join its words with _."),
    (r"=\s*(#|$)", "The value is missing. Fill it in, or remove the line."),
    (r"=\s*(True|False|TRUE|FALSE)\s*(#|$)", "Write true and false in small letters."),
    (r"=\s*\[?\s*[^\s\"'\[{]", 'Put text in double quotes: key = "like this".'),
    (r"^[^\"]*(\"[^\"]*\"[^\"]*)*\"[^\"]*$", "A double quote is not closed. Close it on the same line."),
    (r"=\s*\"[^\"]*\"\s*,", 'Put several values in brackets: key = ["one", "two"].'),
)  # fmt: skip


class Source:
    """A parsed file, and the problems found in it so far."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self._saved, self._encoding = decode(data, path)
        self.text = _tidy(self._saved)
        self._lines = self.text.split("\n")
        self.values = self._parse()
        self._problems: list[tuple[Key, str]] = []

    def has(self, *key: str) -> bool:
        return _holds(self.values, key)

    def is_sound(self, *key: str) -> bool:
        """False once this key, or a table around it, has a problem: what follows from it is only noise."""
        return not any(key[: len(faulty)] == faulty for faulty, _ in self._problems)

    def report(self, key: Key, problem: str) -> None:
        self._problems.append((key, problem))

    def raise_problems(self) -> None:
        found = sorted((self._line_of(key), key, problem) for key, problem in self._problems)
        if found:
            raise BadSettings(
                "\n".join(f"{self._at(line)}: {dotted(key)}: {why}" for line, key, why in found)
            )

    def resolve(self, path: Path) -> Path:
        return self.path.parent / path

    def saved_alike(self, text: str) -> bytes:
        """Other text, with this file's encoding, byte order mark and line ends."""
        line_end = re.search(r"\r\n?|\n", self._saved)
        text = text.replace("\n", line_end[0]) if line_end else text
        text = "\ufeff" + text if self._saved.startswith("\ufeff") else text
        try:
            return text.encode(self._encoding)
        except UnicodeEncodeError:
            return text.encode()  # Windows-1252 has no room for the new value

    def _at(self, line: int) -> str:
        return f"{self.path}, line {line}" if line else str(self.path)

    def _parse(self) -> dict[str, Any]:
        """Blank each line that is not TOML and try again, so as to name all of them at once."""
        lines, faults = list(self._lines), list[str]()
        while len(faults) < 10:
            try:
                values = tomllib.loads("\n".join(lines))
            except (ValueError, RecursionError) as error:
                position = re.search(r"at line (\d+)", str(error))
                number = int(position[1]) if position else len("\n".join(lines).rstrip().split("\n"))
                line, lines[number - 1] = lines[number - 1], ""
                faults.append(f"{self._at(number)}: This is not valid TOML. {_cure(line, str(error))}")
                if not position or not re.match(r"[^\[]+[=:][^\[]*$", line) or "Unclosed" in str(error):
                    break  # the lines after a heading or in a list depend on it
            else:
                if not faults:
                    return values
                break
        raise BadSettings("\n".join(faults))

    def _line_of(self, key: Key) -> int:
        """tomllib keeps no positions, so find the shortest beginning of the file that has the key."""
        while key and not self.has(*key):
            key = key[:-1]  # a missing key is reported at its table
        if not key:
            return 0
        starts = [index for index, line in enumerate(self._lines) if _STATEMENT.match(line)]
        ends = [*starts[1:], len(self._lines)]

        def is_given_by(statement: int) -> bool:
            for end in ends[statement:]:
                try:
                    return _holds(tomllib.loads("\n".join(self._lines[:end])), key)
                except tomllib.TOMLDecodeError:
                    continue  # that was the middle of a value
            return True

        return starts[bisect_left(range(len(starts) - 1), True, key=is_given_by)] + 1


def dotted(key: Key) -> str:
    return ".".join(part if re.fullmatch(r"[\w-]+", part) else f'"{part}"' for part in key)


def _holds(values: Any, key: Key) -> bool:
    return not key or (isinstance(values, dict) and key[0] in values and _holds(values[key[0]], key[1:]))


def _cure(line: str, error: str) -> str:
    if re.search("overwrite|twice|Duplicate|redefine", error):
        return "This key or table is given twice. Keep one of them."
    if "Unclosed" in error and not re.search(r"=\s*\[\s*[^\s\"']", line):
        return "A list here or above lacks a comma or its closing bracket."
    if "end of document" in error and "Unterminated" in error:
        return "A quote here or above is not closed. Close it."
    cures = (cure for looks, cure in _SLIPS if re.search(looks, line[:500]))
    return next(cures, 'Write each setting on its own line, as key = "value".')


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except FileNotFoundError:
        raise BadSettings(
            f"There is no settings file at {path}. "
            "Run `freebusy setup` to make one, or name yours with --config."
        ) from None
    except OSError as error:
        raise BadSettings(
            f"{path} cannot be read ({error.strerror}). Name a file that you may read."
        ) from None
    if len(data) > _MAX_BYTES:
        raise BadSettings(f"{path} is over 1 MB, too large to be settings. Name the TOML file with --config.")
    return data


def decode(data: bytes, path: Path) -> tuple[str, str]:
    """The text, with any byte order mark, and its encoding."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16-le" if data.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-le" if data[0] else "utf-16-be"]
    else:
        encodings = ["utf-8", "cp1252"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text and not text.startswith("{\\rtf"):
            return text, encoding
    raise BadSettings(f"{path} is not plain text. Save it as plain text, in UTF-8.")


def _tidy(text: str) -> str:
    """Text copied from a web page brings no-break spaces, which TOML allows only inside quotes."""
    text = re.sub(r"\r\r\n|\r\n?", "\n", text).strip("\ufeff\x1a")
    return _QUOTED_OR_ODD_SPACE.sub(lambda found: found[1] or " ", text)
