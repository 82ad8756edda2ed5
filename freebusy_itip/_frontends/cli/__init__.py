"""The `freebusy` command. Commands import what they need when they run, to keep the others quick."""

import logging
import os
import sys

from freebusy_itip._core.model.errors import BadInput, BadSettings, FreebusyError, TryLater
from freebusy_itip._frontends.cli import listings, orders, reading, running
from freebusy_itip._frontends.cli.app import app

__all__ = ["listings", "main", "orders", "reading", "running"]

# As in sysexits.h, so that a mail server can pipe to us.
_STATUS = {BadInput: 65, TryLater: 75, BadSettings: 78}
_USAGE, _CLICKS_USAGE = 64, 2


def main() -> None:
    logging.getLogger("freebusy_itip").addHandler(logging.NullHandler())
    try:
        app(prog_name="freebusy")
    except FreebusyError as error:
        print(f"freebusy: {error}", file=sys.stderr)
        sys.exit(next(status for kind, status in _STATUS.items() if isinstance(error, kind)))
    except SystemExit as ending:
        sys.exit(_USAGE if ending.code == _CLICKS_USAGE else ending.code)
    except Exception as error:
        if os.environ.get("FREEBUSY_DEBUG"):
            raise
        # A mail server keeps the mail after 75, and would bounce it after anything else.
        print(f"freebusy: unexpected {error!r}. Set FREEBUSY_DEBUG=1 to see where.", file=sys.stderr)
        sys.exit(_STATUS[TryLater])
