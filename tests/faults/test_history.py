"""No query reads finished threads. Counted in SQLite's own steps, which no other load can change."""

from contextlib import closing

from benchmarks.bench_history import with_history
from tests.support.people import AGENT, PRIYA, SAM


def steps_of_a_days_work(folder, threads):
    folder.mkdir()
    steps = []
    with closing(with_history(folder, threads)) as office:
        office.desk.workplace.store.database._sqlite.set_progress_handler(lambda: steps.append(1), 1)
        office.book(PRIYA)
        office.writes(SAM, [AGENT], "Do you have time for a call?")
        for _ in range(8):
            office.wait(hours=5)
        office.waiting()
        office.desk.views.taken()
    return len(steps)


def test_a_days_work_takes_no_more_steps_with_a_long_history(tmp_path):
    assert steps_of_a_days_work(tmp_path / "long", 500) - steps_of_a_days_work(tmp_path / "short", 2) < 498
