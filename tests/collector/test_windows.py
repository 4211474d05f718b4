import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csi_rooms_measure.frames import Frames, Link
from csi_rooms_measure.windows import Meter, merge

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
