"""The spans of time in which one sensor or switch showed that someone was there."""

from collections.abc import Sequence
from itertools import pairwise

type Span = Sequence[int]
"""Start and end, in epoch seconds."""

MAX_SPANS = 400
MIN_SPAN_SECONDS = 10
"""Seconds that a press stands for. Spans closer together than this are one."""
PAUSE_SECONDS = 15 * 60
MAX_RUN_SECONDS = 8 * 3600
"""A sensor that keeps firing for longer than this without a pause is faulty, or watches a fan or a curtain."""


def add(spans: list[Span], start: int, end: int) -> None:
    """Adds a span, or lengthens the last. The spans stay in order, apart and bounded, even if the clock is set back."""
    end = max(end, start + MIN_SPAN_SECONDS)
    while spans and spans[-1][0] > end:
        spans.pop()
    while spans and start - spans[-1][1] < MIN_SPAN_SECONDS:
        earlier = spans.pop()
        start, end = min(start, earlier[0]), max(end, earlier[1])
    spans.append((start, end))
    del spans[:-MAX_SPANS]


def trusted(spans: Sequence[Span]) -> list[Span]:
    """Without those in which the sensor was stuck firing."""
    breaks = [
        index for index, (earlier, later) in enumerate(pairwise(spans), 1) if later[0] - earlier[1] > PAUSE_SECONDS
    ]
    runs = (spans[first:last] for first, last in pairwise([0, *breaks, len(spans)]))
    return [
        span for run in runs if 0 < len(run) < MAX_SPANS and run[-1][1] - run[0][0] <= MAX_RUN_SECONDS for span in run
    ]
