"""A short run of every fuzzing target, so that none of them goes stale."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fuzz.target import targets

edits = st.lists(st.tuples(st.integers(0, 150) | st.integers(0, 2000), st.integers(0, 4), st.binary(max_size=4)))


@pytest.mark.parametrize("name", targets())
def test_mutated_seeds_give_no_unexpected_error(name):
    target = targets()[name]
    seeds = target.seeds()
    target.run(seeds)

    @settings(max_examples=60)
    @given(st.lists(st.tuples(st.sampled_from(seeds), edits), min_size=1, max_size=4))
    def mutated(cases):
        inputs = [bytearray(seed) for seed, _ in cases]
        for data, (_, changes) in zip(inputs, cases, strict=True):
            for position, length, replacement in changes:
                data[position : position + length] = replacement
        target.run([bytes(data) for data in inputs])

    mutated()
