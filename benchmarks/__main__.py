"""Runs each `bench_NAME.py`, whose `figures()` yields what it measured. Fails if a goal is missed."""

import sys
from importlib import import_module
from pathlib import Path

NAMES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


def main(names: list[str]) -> int:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no benchmark {', '.join(sorted(unknown))}. Choose from: {', '.join(NAMES)}.")
    missed = 0
    for name in names or NAMES:
        for figure in import_module(f"benchmarks.bench_{name}").figures():
            verdict = "ok    " if figure.is_met else "MISSED"
            print(f"{verdict} {figure.what}: {figure.value:.2f} {figure.unit} ({figure.goal})", flush=True)
            if figure.detail:
                print(f"       {figure.detail}")
            missed += not figure.is_met
    return bool(missed)


sys.exit(main(sys.argv[1:]))
