"""A few homes from each case of research/benchmarks/mishaps.py that needs no long life."""

import pytest

from research.benchmarks import mishaps


@pytest.mark.parametrize(
    ("case", "line"),
    [
        pytest.param(
            mishaps.open_plan,
            "three areas in one space",
            marks=pytest.mark.xfail(
                raises=AssertionError, reason="open plans still give wrong areas: docs/over-time.md"
            ),
        ),
        (mishaps.half_walk, "half the rooms, as the person says"),
    ],
)
def test_some_devices_are_placed_and_none_wrongly(case, line):
    marks = [mark for seed in range(mishaps.FIRST_SEED, mishaps.FIRST_SEED + 4) for mark in case(seed)]
    placed = [(given, truth) for own, given, truth in marks if own == line and given]
    assert len(placed) >= 8
    assert sum(given != truth for given, truth in placed) == 0
