"""The spans of time in which one sensor or switch showed that someone was there."""

from collections.abc import Sequence
from itertools import pairwise

type Span = Sequence[int]
"""Start and end, in epoch seconds."""

MOST_SPANS = 400
SHORTEST = 10
"""Seconds that a press stands for. Spans closer together than this are one."""
PAUSE = 15 * 60
LONGEST_RUN = 8 * 3600
"""A sensor that keeps firing for longer than this without a `PAUSE` is faulty, or watches a fan or a curtain."""


def add(spans: list[Span], start: int, end: int) -> None:
    """Adds a span, or lengthens the last. The spans stay in order, apart and bounded, even if the clock is set back."""
    end = max(end, start + SHORTEST)
    while spans and spans[-1][0] > end:
        spans.pop()
    while spans and start - spans[-1][1] < SHORTEST:
        earlier = spans.pop()
        start, end = min(start, earlier[0]), max(end, earlier[1])
    spans.append((start, end))
    del spans[:-MOST_SPANS]


def trusted(spans: Sequence[Span]) -> list[Span]:
    """Without those in which the sensor was stuck firing."""
    breaks = [index for index, (earlier, later) in enumerate(pairwise(spans), 1) if later[0] - earlier[1] > PAUSE]
    runs = (spans[first:last] for first, last in pairwise([0, *breaks, len(spans)]))
    return [span for run in runs if 0 < len(run) < MOST_SPANS and run[-1][1] - run[0][0] <= LONGEST_RUN for span in run]
