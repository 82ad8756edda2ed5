"""A self-hosted scheduling assistant that speaks CalDAV, iTIP and iMIP.

The names in `__all__` are the whole public interface.
"""

import logging
from typing import TYPE_CHECKING

from freebusy_itip._core.model.errors import BadInput, BadSettings, FreebusyError, TryLater

if TYPE_CHECKING:
    from freebusy_itip._service.assistant import Assistant
    from freebusy_itip._service.views import Waiting

__all__ = ["Assistant", "BadInput", "BadSettings", "FreebusyError", "TryLater", "Waiting"]

logging.getLogger(__name__).addHandler(logging.NullHandler())


def __getattr__(name: str) -> object:
    """The service is slow to import, and `freebusy --help` does not need it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from freebusy_itip._service import assistant

    return getattr(assistant, name)


def __dir__() -> list[str]:
    return sorted({*__all__, *(name for name in globals() if name.startswith("_"))})
