"""Plays a simulated month through the real daemon, and reports on it. Fails if a goal is missed."""

import argparse
import sys
from pathlib import Path

from month.judge import judge
from month.report import Report
from month.scenario import MEETINGS, month_of
from month.transcript import write_transcripts
from month.voice import FIRST, BadWording, load_wording
from month.world import play
from server_fixtures import dovecot


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m month", description=__doc__)
    parser.add_argument(
        "--meetings", type=int, default=MEETINGS, metavar="N", help="only the month's first N"
    )
    parser.add_argument("--seed", type=int, default=1, help="which month (default: 1)")
    parser.add_argument("--wording", default=FIRST, metavar="NAME", help="a set in month/wording")
    parser.add_argument("--fakes", action="store_true", help="on servers in memory, for speed")
    parser.add_argument("--transcript", type=Path, metavar="DIR", help="write each meeting's mail there")
    return parser


def main(arguments: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if not 1 <= options.meetings <= MEETINGS:
        parser.error(f"--meetings takes 1 to {MEETINGS}.")
    if not options.fakes and not dovecot.PROGRAM:
        parser.error("Dovecot is missing. Install dovecot-imapd and dovecot-lmtpd, or use --fakes.")
    try:
        wording = load_wording(options.wording)
        if options.transcript:
            options.transcript.mkdir(parents=True, exist_ok=True)
    except (BadWording, OSError) as error:
        parser.error(str(error))
    month = play(month_of(options.seed)[: options.meetings], options.seed, wording, fakes=options.fakes)
    findings = judge(month.cases, month.sightings)
    report, servers = Report(month, findings), "fake" if options.fakes else "real"
    setting = f"seed {options.seed}, wording {options.wording}, {servers} servers"
    text = "\n".join([f"A simulation with model-written guests: {setting}", "", *report.lines()])
    print(text)
    if options.transcript:
        write_transcripts(options.transcript, month, findings, text)
    return not all(report.goals().values())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
