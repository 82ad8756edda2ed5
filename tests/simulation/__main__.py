"""Runs many seeds on every core, and goes on after a failure: `python -m tests.simulation 0-10000`."""

import argparse
import gc
import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests.simulation.seeds import live, seeds_in


def outcome_of(seed):
    """What the seed held, and the first line of its failure."""
    began = time.process_time()
    try:
        tally = live(seed).tally
    except Exception as failure:  # noqa: BLE001 - whatever it is, the other seeds go on
        return Counter(), f"{type(failure).__name__}: {failure}".splitlines()[0][:160]
    return tally + Counter({"CPU seconds": time.process_time() - began}), None


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("seeds", type=seeds_in, help=seeds_in.__doc__)
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many processes")
    asked = parser.parse_args()
    total, failed = Counter(), []
    with ProcessPoolExecutor(asked.jobs, initializer=gc.freeze) as pool:
        for seed, (tally, failure) in zip(asked.seeds, pool.map(outcome_of, asked.seeds), strict=True):
            total += tally
            if failure:
                failed.append(seed)
                print(f"seed {seed}: {failure}", flush=True)
            if seed % 500 == 499:
                print(f"up to seed {seed}, {len(failed)} failed", flush=True)
    _summarize(total, len(asked.seeds) - len(failed), failed)
    return bool(failed)


def _summarize(total, passed, failed):
    print(f"{passed} seeds passed, with on average:")
    for what, count in sorted(total.items()):
        print(f"{count / passed:8.2f} {what}")
    if failed:
        print(f"{len(failed)} failed:", *failed)
        print(f"To replay one: FREEBUSY_SEEDS={failed[0]}-{failed[0] + 1} pytest tests/simulation")


if __name__ == "__main__":
    sys.exit(main())
