"""The engine's self-test, run so that its hold never stays on the calendar."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from freebusy_itip._core.model.thread import Thread
from freebusy_itip._service.courier import MailWaits
from freebusy_itip._service.desk import Desk


@contextmanager
def rehearsal(desk: Desk, *, with_mail: bool) -> Iterator[Thread]:
    """A test that fails or is interrupted returns no thread, so its thread is found as the one that is new."""
    with desk.lock():
        before = _holding(desk)
        try:
            yield desk.self_test(with_mail=with_mail)
        finally:
            for thread_id in _holding(desk) - before:
                with suppress(MailWaits):  # the calendar is written first
                    desk.end_self_test(thread_id)


def _holding(desk: Desk) -> set[str]:
    place = desk.workplace
    return {thread.id for thread in place.store.journal.with_events(place.now())}
