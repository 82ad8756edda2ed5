"""Finished threads must cost nothing: the same work on a real store with 1,000 of them, and with 10,000."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from datetime import timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.figure import Figure
from tests.support.office import INTRODUCTION, Office
from tests.support.people import AGENT, DANA, LUKAS

FEW, MANY, ROUNDS, AT_MOST = 1_000, 10_000, 25, 1.2
# What makes each table's row a row of another thread, with another guest. `n` numbers the copies.
_OTHER = {
    "log": {"id": "NULL", "thread": "thread || n"},
    "audit": {"id": "NULL", "thread": "thread || n"},
    "threads": {"id": "id || n"},
    "thread_keys": {"key": "key || n", "thread": "thread || n"},
    "commitments": {"thread": "thread || n", "uid": "uid || n"},
    "people": {"address": "address || n"},
    "handled": {"key": "key || n"},
}


def with_history(folder: Path, threads: int) -> Office:
    """One meeting is really offered, booked and accepted. When it is over, its rows are copied."""
    office = Office(folder)
    office.deliver(office.rsvp(LUKAS, office.book(), "ACCEPTED"))
    office.wait(days=28)
    database = office.desk.workplace.store.database
    copies = f"WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < {threads})"
    with database.transaction():
        for table, changed in _OTHER.items():
            columns = database.column("SELECT name FROM pragma_table_info(?)", table)
            values = ", ".join(changed.get(column, column) for column in columns)
            database.run(f"{copies} INSERT INTO {table} SELECT {values} FROM copies, {table}")
    assert database.column("SELECT count(*) FROM threads") == [threads]
    office.restart()
    return office


def _cpu_seconds(office: Office, work: Callable[[], object]) -> float:
    """With opening the store, which every command does."""
    began = time.process_time()
    office.restart()
    work()
    return time.process_time() - began


def _round(office: Office, number: int) -> tuple[float, float]:
    mail = office.mail(DANA, [f"guest@firm{number}.example"], INTRODUCTION, cc=[AGENT])
    costs = (
        _cpu_seconds(office, lambda: office.desk.deliver(mail.as_bytes())),
        _cpu_seconds(office, office.wait),
    )
    assert len(office.held()) == 3
    office.writes(DANA, [AGENT], "@agent stop", after=mail)
    office.now += timedelta(hours=7)  # so that the rounds meet mornings and evenings too
    return costs


def figures() -> Iterator[Figure]:
    with ExitStack() as stack:
        folders = [Path(stack.enter_context(TemporaryDirectory())) for _ in range(2)]
        offices = [
            stack.enter_context(closing(with_history(*each)))
            for each in zip(folders, (FEW, MANY), strict=True)
        ]
        rounds = [[_round(office, number) for office in offices] for number in range(ROUNDS)]
    for index, what in enumerate(("a message", "an idle tick")):
        few, many = ([costs[size][index] for costs in rounds] for size in range(2))
        yield Figure(
            f"{what} with {MANY:,} finished threads stored, against {FEW:,}",
            median(slow / quick for quick, slow in zip(few, many, strict=True)),
            "times",
            at_most=AT_MOST,
            detail=f"{median(many) * 1000:.1f} against {median(few) * 1000:.1f} ms of CPU, {ROUNDS} pairs",
        )
