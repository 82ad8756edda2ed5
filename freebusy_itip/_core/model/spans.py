"""Stretches of time, and arithmetic on sets of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """Two instants and nothing else, so busy time has nowhere to carry a title."""

    start: datetime
    end: datetime  # exclusive, so back-to-back meetings do not clash

    def __post_init__(self) -> None:
        if self.start.tzinfo is UTC and self.end.tzinfo is UTC:
            return
        if self.start.tzinfo is None or self.end.tzinfo is None:
            raise ValueError("a span needs instants, not wall times")
        # Python compares and subtracts times of one zone by the wall clock, which is wrong at a clock change.
        object.__setattr__(self, "start", self.start.astimezone(UTC))
        object.__setattr__(self, "end", self.end.astimezone(UTC))

    @classmethod
    def of(cls, start: datetime, length: timedelta) -> "Span":
        return cls(start, start.astimezone(UTC) + length)

    @classmethod
    def day(cls, day: date, zone: tzinfo) -> "Span":
        """Midnight to midnight in that zone, even on a day the clocks change."""
        return cls(
            datetime.combine(day, time.min, zone), datetime.combine(day + timedelta(1), time.min, zone)
        )

    @property
    def length(self) -> timedelta:
        return self.end - self.start

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def padded(self, margin: timedelta) -> "Span":
        return Span(self.start - margin, self.end + margin)


def merge(spans: Iterable[Span]) -> list[Span]:
    """The same time as sorted spans that neither touch nor are empty."""
    merged: list[Span] = []
    for span in sorted(span for span in spans if span.start < span.end):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def subtract(spans: Iterable[Span], taken: Iterable[Span]) -> list[Span]:
    gaps, left = merge(taken), []
    for span in merge(spans):
        start = span.start
        for gap in filter(span.overlaps, gaps):
            left.append(Span(start, max(start, gap.start)))
            start = gap.end
        left.append(Span(min(start, span.end), span.end))
    return merge(left)


def intersect(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    whole = merge(spans)
    return subtract(whole, subtract(whole, others))


def hull(spans: Iterable[Span]) -> Span:
    """From the first start to the last end."""
    listed = list(spans)
    return Span(min(span.start for span in listed), max(span.end for span in listed))


def total(spans: Iterable[Span]) -> timedelta:
    return sum((span.length for span in merge(spans)), timedelta())
