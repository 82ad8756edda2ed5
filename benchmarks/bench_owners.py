"""A thousand owners in one `freebusy run`, fed by LMTP, each booking a meeting. Needs Linux.

Radicale and aiosmtpd are in other processes than the daemon. FREEBUSY_OWNERS sets another number.
"""

import os
import re
import signal
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from benchmarks.figure import Figure
from server_fixtures.radicale import Radicale
from server_fixtures.smtp import SmtpServer
from tests.many_owners.firm import BOOKED_ONCE, PASSWORD, Firm, Member, Worker, hand_over, measured

OWNERS = int(os.environ.get("FREEBUSY_OWNERS", "1000"))
PATIENCE = 45  # seconds in which no mail goes out, after which the rest count as lost


def figures() -> Iterator[Figure]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        radicale, post = Radicale(folder / "radicale", "admin", PASSWORD), SmtpServer()
        for server in (radicale, post):
            server.start()
            stack.callback(server.stop)
        firm, worker = Firm(radicale, post), Worker(folder / "owners")
        members = [firm.hire(worker.folder, f"owner{number}") for number in range(OWNERS)]
        stack.callback(worker.stop, signal.SIGKILL)
        worker.start(patience=600)
        began = time.monotonic()
        _book_all(members, firm, worker, post)
        yield _memory(worker, time.monotonic() - began)
        worker.stop()
        lost = sum(firm.outcome(member) != BOOKED_ONCE for member in members)
        detail = f"{len(post.received):,} mails went out, of {3 * OWNERS:,} expected"
        yield Figure(
            "owners without exactly one offer, invitation and booking", lost, "owners", 0, detail=detail
        )


def _book_all(members: list[Member], firm: Firm, worker: Worker, post: SmtpServer) -> None:
    for member in members:
        hand_over(worker.lmtp, member.introduction(), member.agent)
    _await_mail(worker, post, len(members))
    for member in members:
        for offer in firm.sent_to(member.guest)[:1]:
            hand_over(worker.lmtp, member.pick(offer), member.agent)
    _await_mail(worker, post, 3 * len(members))


def _await_mail(worker: Worker, post: SmtpServer, count: int) -> None:
    with suppress(AssertionError):
        while (so_far := len(post.received)) < count:
            worker.until(lambda: len(post.received) > so_far, PATIENCE)


def _memory(worker: Worker, seconds: float) -> Figure:
    status = Path(f"/proc/{worker.process.pid}/status").read_text()
    peak, now = int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024, measured(worker.metrics)
    detail = (
        f"{seconds:.0f} s for the bookings, {now['process_cpu_seconds_total']:.0f} s of processor in all;"
        f" {now['process_open_fds']:.0f} files open at the end, of {now['process_max_fds']:.0f} allowed"
    )
    return Figure(f"peak memory of one process with {OWNERS:,} owners", peak / 1e6, "MB", 500, detail=detail)
