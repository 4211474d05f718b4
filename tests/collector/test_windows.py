import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csi_rooms_measure.frames import Frames, Link
from csi_rooms_measure.windows import Meter, measure_together, merge

LINK = Link("02:00:00:00:00:01", "esp32", "")


def frames(times, values):
    return Frames(LINK, times, values.astype(np.float32), np.full(len(times), -50, np.float32))


@given(st.integers(0, 1000), st.sampled_from([0.05, 1, 5, 200]), st.integers(1, 20))
def test_batches_and_short_windows_merge_to_the_same(seed, rate, batches):
    rng = np.random.default_rng(seed)
    times, values = 1.8e9 + rng.exponential(1 / rate, 300).cumsum(), rng.normal(1, 0.1, (300, 30, 2))
    whole, meter = Meter().measure(frames(times, values), 10), Meter()
    parts = [meter.measure(frames(times[part], values[part]), 2) for part in np.array_split(np.arange(300), batches)]
    merged = merge(np.concatenate(parts), 10)
    assert merged[["start", "count"]].tolist() == whole[["start", "count"]].tolist()
    np.testing.assert_allclose(merged["variance"], whole["variance"], rtol=1e-4)


@pytest.mark.parametrize("rate", [0.1, 1, 100])
def test_the_variance_is_unbiased_at_any_rate(rate):
    values = np.random.default_rng(0).normal(-50, 2, (20_000, 1, 1))
    rows = Meter().measure(frames(1.8e9 + np.arange(20_000) / rate, values), 10)
    assert np.average(rows["variance"], weights=rows["count"]) == pytest.approx(4, rel=0.05)


def test_a_gap_is_not_movement():
    times = 1.8e9 + np.r_[0:20, 1000:1020].astype(float)
    rows = Meter().measure(frames(times, np.repeat([-40, -70], 20)[:, None, None]), 10)
    assert rows["variance"].tolist() == [0, 0, 0, 0]


@given(st.integers(0, 1000), st.integers(1, 12))
def test_links_measured_together_give_what_each_gives_alone(seed, batches):
    rng = np.random.default_rng(seed)
    streams = []
    for shape, rate in zip([(30, 2), (1, 1), (30, 2), (1, 1), (30, 2)], rng.choice([0.02, 1, 50], 5), strict=True):
        times = 1.8e9 + rng.exponential(1 / rate, 60).cumsum()
        times[40:] -= 500 * rng.integers(2)  # the clock may step back
        values = rng.normal(1, 0.1, (60, *shape))
        parts = np.split(np.arange(60), np.unique([40, *rng.integers(1, 60, batches)]))
        streams.append([frames(times[part], values[part]) for part in parts])
    alone = [np.concatenate([meter.measure(part, 2) for part in parts]) for parts in streams for meter in [Meter()]]

    meters, together = [Meter() for _ in streams], [[] for _ in streams]
    while chosen := [link for link, parts in enumerate(streams) for _ in parts[: rng.integers(1, 3)]]:
        rows = measure_together([meters[link] for link in chosen], [streams[link].pop(0) for link in chosen], 2)
        for number, link in enumerate(dict.fromkeys(chosen)):
            together[link].append(rows[rows["link"] == number])
    for expected, pieces in zip(alone, together, strict=True):
        assert np.concatenate(pieces)[["start", "count"]].tolist() == expected[["start", "count"]].tolist()
        np.testing.assert_allclose(np.concatenate(pieces)["variance"], expected["variance"], rtol=1e-3)


def test_only_a_walks_windows_are_marked_whatever_their_length():
    heard = frames(1.8e9 + np.arange(40.0), np.ones((40, 1, 1)))
    assert not merge(Meter().measure(heard, 1), 2)["walk"].any()
    assert merge(Meter().measure(heard, 2, walk=True), 10)["walk"].all()
