"""A COUNTER that waited for the mail server proposes a time that may no longer be held."""

from collections.abc import Sequence

from freebusy_itip._adapters.store import Store
from freebusy_itip._adapters.store.queues import Job
from freebusy_itip._core.model.booking import Method
from freebusy_itip._core.model.effects import SendMail


def withdrawn_counters(store: Store, thread_id: str, jobs: Sequence[Job]) -> list[Job]:
    """Only the last can stand, and only while the thread awaits its answer."""
    counters = [job for job in jobs if _is_counter(job)]
    return counters[:-1] if counters and store.journal.thread(thread_id).expected else counters


def _is_counter(job: Job) -> bool:
    mail = job.effect
    return isinstance(mail, SendMail) and mail.calendar is not None and mail.calendar.method is Method.COUNTER
