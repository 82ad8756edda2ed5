"""Reading a mail: its cost beside the standard library's parser, and how the cost grows with length."""

import email
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from email import policy
from functools import partial

from benchmarks.figure import Figure
from benchmarks.mails import AROUND_THEM, OWN_WORDS, TYPICAL, Shape
from freebusy_itip._core.model.spans import Span
from freebusy_itip._core.reading.mail import read_mail
from freebusy_itip._core.reading.words import Context, ShownRow, read_words

SENT = datetime(2027, 1, 11, 17, tzinfo=UTC)
OFFERED = tuple(
    ShownRow(letter, Span(SENT + timedelta(hours=hours), SENT + timedelta(hours=hours, minutes=30)))
    for letter, hours in zip("ABC", (25, 53, 72), strict=True)
)
CONTEXT = Context(from_owner=False, sent=SENT, owner_zone="America/Los_Angeles", offered=OFFERED)
LONGER = 8  # times: so the cost of a byte stays at 1 if time is linear, and is 8 if it is quadratic


def read(raw: bytes) -> None:
    read_words(read_mail(raw).own_words, CONTEXT)


def parse_with_standard_library(raw: bytes) -> None:
    email.message_from_bytes(raw, policy=policy.default).get_body(("plain", "html")).get_content()


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def best_seconds(jobs: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """The jobs take turns, so that a busy moment slows them all alike."""
    times = [[seconds(job) for job in jobs] for _ in range(rounds)]
    return [min(of_one_job) for of_one_job in zip(*times, strict=True)]


def typical(name: str, raw: bytes) -> Figure:
    ours, theirs = best_seconds([partial(read, raw), partial(parse_with_standard_library, raw)], rounds=100)
    detail = f"{ours * 1000:.2f} ms against {theirs * 1000:.2f} ms, {len(raw):,} bytes"
    return Figure(f"reading {name}", ours / theirs, "times the standard library", at_most=10, detail=detail)


def growth(name: str, shape: Shape, reader: Callable[[bytes], object]) -> Figure:
    make, limit = shape
    short, long = best_seconds([partial(reader, make(size)) for size in (limit // LONGER, limit)], rounds=3)
    what = f"cost of a character at {limit:,} of {name}"
    unit = f"times that at {limit // LONGER:,}"
    return Figure(what, long / short / LONGER, unit, at_most=2, detail=f"{long * 1000:.0f} ms in all")


def figures() -> Iterator[Figure]:
    for name, raw in TYPICAL.items():
        yield typical(name, raw)
    for name, shape in OWN_WORDS.items():
        yield growth(name, shape, read)
    # Without the grammar, which skips own words past its limit and so would flatter the longer mail.
    for name, shape in AROUND_THEM.items():
        yield growth(name, shape, read_mail)
