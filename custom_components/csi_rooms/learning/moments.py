"""Turns the moments at which sensors and switches fired into visits."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf

from ..engine.records import Visit

BEFORE, AFTER = 1, 9
"""The seconds around a firing in which someone surely moves. How long a sensor then stays on is up to its timer."""
PAUSE = 15 * 60
LONGEST_RUN = 3 * 3600
"""A sensor that fires for longer than this without a `PAUSE` is faulty, or watches a fan or a curtain."""


def trusted(times: Sequence[int]) -> list[int]:
    """The times, which are in order, without those at which the sensor was stuck firing."""
    breaks = [index for index, (earlier, later) in enumerate(pairwise(times), 1) if later - earlier > PAUSE]
    runs = (times[start:end] for start, end in pairwise([0, *breaks, len(times)]))
    return [moment for run in runs if run and run[-1] - run[0] <= LONGEST_RUN for moment in run]


def visits(sensors: Iterable[Sequence[int]], area_id: str, most: int) -> list[Visit]:
    """The latest visits to an area, from the times of each of its sensors."""
    times = sorted(moment for own in sensors for moment in trusted(own))
    apart = [later for earlier, later in pairwise([-inf, *times]) if later - earlier >= BEFORE + AFTER]
    return [Visit(moment - BEFORE, moment + AFTER, area_id) for moment in apart[-most:]]
