"""The errors that callers see. Each message names the cause, then the cure."""


class FreebusyError(Exception):
    """The base of every error that freebusy raises on purpose."""


class BadInput(FreebusyError):
    """What was handed in is not usable, or is past a limit. Trying again will not help."""


class TryLater(FreebusyError):
    """A server cannot be used just now. Nothing is lost, and the same call is safe to repeat."""


class BadSettings(FreebusyError):
    """The settings are wrong, or name something that does not exist."""
