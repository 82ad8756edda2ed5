"""Timing two things against each other on a machine whose speed drifts."""

import time
from collections.abc import Callable
from statistics import median


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def medians(rounds: int, *timers: Callable[[], float]) -> list[float]:
    """Each timer's median. They take turns, and a first round that warms the servers is left out."""
    turns = [[timer() for timer in timers] for _ in range(rounds + 1)]
    return [median(times) for times in zip(*turns[1:], strict=True)]
