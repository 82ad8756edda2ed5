"""A whole meeting with 50 guests against one with 5: the offer, every answer, and the booking."""

import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.figure import Figure
from tests.support.office import INTRODUCTION, Office
from tests.support.people import AGENT, DANA

FEW, MANY, ROUNDS, AT_MOST = 5, 50, 5, 12
_ANSWERS = ("A or B", "B or C", "Anything but A", "B works for me.")


def cpu_seconds(count: int) -> float:
    """Of the service alone, with fake servers and a real store. Each answer is a step of its own."""
    guests = [f"guest{number}@firm{number}.example" for number in range(count)]
    with TemporaryDirectory() as folder, closing(Office(Path(folder))) as office:
        spent = _delivering(office, office.mail(DANA, guests, INTRODUCTION, cc=[AGENT]).as_bytes())
        for number, (guest, offer) in enumerate(zip(guests, office.sent, strict=True)):
            spent += _delivering(office, office.reply(guest, offer, _ANSWERS[number % 4]).as_bytes())
        assert (len(office.booked()), len(office.post.received)) == (1, 2 * count + 1)
    return spent


def _delivering(office: Office, raw: bytes) -> float:
    began = time.process_time()
    office.desk.deliver(raw)
    return time.process_time() - began


def figures() -> Iterator[Figure]:
    cpu_seconds(FEW)  # what is loaded once would flatter the ratio
    few, many = zip(*((cpu_seconds(FEW), cpu_seconds(MANY)) for _ in range(ROUNDS)), strict=True)
    yield Figure(
        f"a meeting with {MANY} guests, against one with {FEW}",
        median(slow / quick for quick, slow in zip(few, many, strict=True)),
        "times",
        at_most=AT_MOST,
        detail=f"{median(many) * 1000:.0f} against {median(few) * 1000:.0f} ms of CPU, {ROUNDS} pairs",
    )
