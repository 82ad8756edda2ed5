"""A drag whose update has not gone yet: the owner may have dragged the meeting again, or deleted it."""

from collections.abc import Sequence

from freebusy_itip._adapters.store import Store
from freebusy_itip._adapters.store.queues import Job
from freebusy_itip._core.model.booking import Method
from freebusy_itip._core.model.effects import SendMail
from freebusy_itip._core.model.inputs import EventChanged


def updates_for_drags(store: Store, thread_id: str, jobs: Sequence[Job]) -> list[Job]:
    requests = [job for job in jobs if _invited(job)]
    entries = (store.journal.entry(thread_id, revision) for revision in {job.revision for job in requests})
    drags = {
        entry.thread.revision
        for entry in entries
        if entry and any(isinstance(given, EventChanged) for given in entry.inputs)
    }
    return [job for job in requests if job.revision in drags]


def superseded(updates: Sequence[Job], jobs: Sequence[Job]) -> list[Job]:
    """A REQUEST holds the whole meeting, so its reader needs only the last."""
    last = {_invited(job): job.id for job in jobs}
    return [update for update in updates if last[_invited(update)] != update.id]


def _invited(job: Job) -> tuple[str, ...]:
    mail = job.effect
    if isinstance(mail, SendMail) and mail.calendar and mail.calendar.method is Method.REQUEST:
        return mail.recipients
    return ()
