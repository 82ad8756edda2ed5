"""Passwords and tokens, fetched at each login.

An error names the setting, never its value or a command's output: people paste secrets into both.
"""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from freebusy_itip._adapters.accounts import Secret
from freebusy_itip._core.model.errors import BadSettings, TryLater

COMMAND_SECONDS = 30.0


def from_environment(variable: str, setting: str) -> Secret:
    def read() -> str:
        # A CRLF environment file leaves its CR on the value.
        if secret := os.environ.get(variable, "").strip("\r\n"):
            return secret
        is_plainly_a_name = re.fullmatch(r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+", variable)
        name = f" {variable}" if is_plainly_a_name else ""
        raise BadSettings(
            f"{setting}: the environment variable{name} is not set, or is empty. "
            "Set it where freebusy runs. This key takes the variable's name, not the secret itself."
        )

    return read


def from_command(
    words: Sequence[str], folder: Path, setting: str, seconds: float = COMMAND_SECONDS
) -> Secret:
    """The first line that the command prints. It runs in `folder`, without a shell."""

    def read() -> str:
        lines = _output(words, folder, setting, seconds).splitlines()
        try:
            secret = lines[0].decode("utf-8-sig") if lines else ""
        except UnicodeDecodeError:
            secret = ""
        if not secret.strip():
            raise _failed(setting, "printed no UTF-8 text on its first line")
        return secret

    return read


def _output(words: Sequence[str], folder: Path, setting: str, seconds: float) -> bytes:
    try:
        done = subprocess.run(
            words,
            cwd=folder,
            stdin=subprocess.DEVNULL,  # ours may be the mail that is being delivered
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise _failed(setting, f"did not finish in {seconds:g} seconds") from None
    except OSError as error:
        raise BadSettings(
            f"{setting}: the command cannot be started ({error.strerror}). "
            "Install the program, or give its full path."
        ) from None
    if done.returncode:
        raise _failed(setting, f"ended with status {done.returncode}")
    return done.stdout


def _failed(setting: str, how: str) -> TryLater:
    return TryLater(f"{setting}: the command {how}. Run it yourself to see why; a keychain may be locked.")
