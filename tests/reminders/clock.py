from contextlib import suppress

from freebusy_itip._core.model.errors import TryLater


def at(office, moment):
    """What is sent by a tick at that moment."""
    before, office.now = len(office.sent), moment
    with suppress(TryLater):  # some stories take a server down
        office.desk.tick()
    return office.sent[before:]
