"""Fuzz a reader with atheris: any input must give a reading or BadInput, within five seconds.

    pip install atheris
    python tools/fuzz.py mail 600 --seeds FOLDER_OF_MAILS

The run goes on after a finding, saves its input in WORK/READER/findings, and fails at the end.
Empty that folder once the faults are mended. WORK/READER/corpus is kept for the next run.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import atheris

with atheris.instrument_imports(include=["freebusy_itip"]):
    from freebusy_itip._core.itip.occurrences import occurrences
    from freebusy_itip._core.itip.read import describe, read_itip
    from freebusy_itip._core.model.booking import Booking, Organizer, Side
    from freebusy_itip._core.model.errors import BadInput
    from freebusy_itip._core.model.people import Person
    from freebusy_itip._core.model.spans import Span
    from freebusy_itip._core.reading.mail import read_mail, split_body
    from freebusy_itip._core.reading.mail.earlier import day_written, quoted_from
    from freebusy_itip._core.reading.words import Context, ShownRow, read_words
    from freebusy_itip._core.reading.words.cues import read_cues

HANG_SECONDS = 5
SAVED_AND_STOPPED = 70  # libFuzzer's exit status after a hang, and here after a crash too
NOW = datetime(2027, 1, 11, 17, tzinfo=UTC)
ZONE = "America/Los_Angeles"
OWNER = Person(address="dana@example.org", name="Dana Whitfield")


def hours_later(hours: int, length: int = 1) -> Span:
    return Span(NOW + timedelta(hours=hours), NOW + timedelta(hours=hours + length))


OPEN = Context(from_owner=False, sent=NOW, owner_zone=ZONE, owner_name=OWNER.name)
CONTEXTS = (
    OPEN,
    replace(OPEN, offered=(ShownRow("A", hours_later(25)), ShownRow("B", hours_later(53)))),
    replace(OPEN, offered=(ShownRow("A", hours_later(120, 3)),), stretches=True),
    replace(OPEN, booked=hours_later(79), known_zone="Asia/Kolkata"),
    replace(OPEN, zone_candidates=("America/Chicago", "Asia/Shanghai")),
    replace(OPEN, day_candidates=(date(2027, 1, 14), date(2027, 1, 21))),
    replace(OPEN, from_owner=True),
    replace(OPEN, from_owner=True, booked=hours_later(79)),
)


def mail(data: bytes) -> None:
    text = data.decode(errors="replace")
    split_body(text, html="</" in text)
    with suppress(BadInput):
        text = read_mail(data).text
    quoted_from(text, (OWNER,))
    day_written(text)


def words(data: bytes) -> None:
    text, context = data.decode(errors="replace"), CONTEXTS[len(data) % len(CONTEXTS)]
    read_words(text, context)
    read_cues(text, context)


def itip(data: bytes) -> None:
    message = read_itip(data.decode(errors="replace"), ZoneInfo(ZONE))
    describe(message)
    if timed := [one for one in message.instances if one.timing]:
        booking = Booking(message.uid, Organizer(OWNER.address), Side.ATTENDEE, OWNER.address, tuple(timed))
        first = timed[0].timing.span.start
        for start in (first, NOW):
            occurrences(booking, Span(start, start + timedelta(days=365)), ZoneInfo(ZONE))


# Each with its longest input, in bytes. Long inputs are slow to try, and the benchmark covers them.
READERS = {"mail": (mail, 16_000), "words": (words, 1_000), "itip": (itip, 8_000)}


def fuzz(name: str, seconds: int, folder: Path, seeds: list[Path]) -> None:
    """Keeps one input for each place that raises. Never returns: libFuzzer ends the process."""
    read, longest = READERS[name]

    def try_one(data: bytes) -> None:
        try:
            read(data)
        except BadInput:
            pass
        except Exception as error:  # noqa: BLE001
            place = traceback.extract_tb(error.__traceback__)[-1]
            kind = f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
            if not (finding := folder / "findings" / kind).exists():
                finding.write_bytes(data)
                traceback.print_exc()

    options = {
        "max_total_time": seconds,
        "timeout": HANG_SECONDS,
        "timeout_exitcode": SAVED_AND_STOPPED,
        "error_exitcode": SAVED_AND_STOPPED,
        "max_len": longest,
        "artifact_prefix": f"{folder / 'findings'}{os.sep}",
        "print_final_stats": 1,
    }
    flags = [f"-{option}={value}" for option, value in options.items()]
    atheris.Setup([sys.argv[0], *flags, str(folder / "corpus"), *map(str, seeds)], try_one)
    atheris.Fuzz()


def keep_fuzzing(name: str, seconds: int, work: Path, seeds: list[Path]) -> None:
    """Starts again after a hang. Any other failure is the harness's, and must not pass for a clean run."""
    end = time.monotonic() + seconds
    options = ["--once", f"--work={work}", *(f"--seeds={folder}" for folder in seeds)]
    while (left := int(end - time.monotonic())) > 0:
        status = subprocess.run([sys.executable, __file__, name, str(left), *options], check=False).returncode
        if status not in (0, SAVED_AND_STOPPED):
            sys.exit(f"The fuzzer stopped with status {status}. Its output is above.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reader", choices=READERS)
    parser.add_argument("seconds", type=int)
    parser.add_argument("--seeds", type=Path, action="append", default=[], help="a folder of sample inputs")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir()) / "freebusy-fuzz")
    parser.add_argument("--once", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    folder = args.work / args.reader
    for name in ("corpus", "findings"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    if args.once:
        fuzz(args.reader, args.seconds, folder, args.seeds)
    keep_fuzzing(args.reader, args.seconds, args.work, args.seeds)
    findings = sorted((folder / "findings").iterdir())
    print(f"{len(findings)} findings", *findings, sep="\n")
    return int(bool(findings))


if __name__ == "__main__":
    sys.exit(main())
