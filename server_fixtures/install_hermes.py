"""Installs Hermes Agent for the tests, in an environment of its own. It needs only the standard library.

The tests do this themselves. `python3 server_fixtures/install_hermes.py` does it ahead of them.
"""

import fcntl
import os
import subprocess
import sys
from pathlib import Path

VERSION = "0.19.0"


def hermes_program() -> Path:
    """Installed once, by whichever process comes first. FREEBUSY_HERMES names one to use instead."""
    if given := os.environ.get("FREEBUSY_HERMES"):
        return Path(given)
    folder = Path(__file__).resolve().parents[1] / "build" / f"hermes-{VERSION}"
    folder.parent.mkdir(exist_ok=True)
    with folder.with_name("hermes.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "finished").exists():
            subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
            # Most of its modules are never loaded, and compiling them is most of the work.
            install = ["-m", "pip", "install", "--quiet", "--no-compile", f"hermes-agent=={VERSION}"]
            subprocess.run([folder / "bin" / "python", *install], check=True)
            (folder / "finished").touch()
    return folder / "bin" / "hermes"


if __name__ == "__main__":
    print(f"Hermes is at {hermes_program()}.")
