"""A few homes from each case of research/benchmarks/mishaps.py that needs no long life."""

import pytest

from research.benchmarks import mishaps


@pytest.mark.parametrize(
    ("case", "line"),
    [(mishaps.open_plan, "three areas in one space"), (mishaps.half_walk, "half the rooms, as the person says")],
)
def test_some_devices_are_placed_and_hardly_any_wrongly(case, line):
    marks = [mark for seed in range(mishaps.FIRST_SEED, mishaps.FIRST_SEED + 4) for mark in case(seed)]
    placed = [(given, truth) for own, given, truth in marks if own == line and given]
    assert len(placed) >= 8
    assert sum(given != truth for given, truth in placed) <= 1  # Over many homes, about one in a hundred is wrong.
