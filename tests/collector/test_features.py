import json
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from csi_rooms_measure.errors import InputError
from csi_rooms_measure.features import STATISTICS, Extractor, Spec
from csi_rooms_measure.frames import Frames, Link

START = 1_800_000_000
LINK = Link("02:00:00:00:00:01", "bfi", "3x1")


def frames(times, seed=0):
    values, phases = np.random.default_rng(seed).random((2, len(times), 4, 2), np.float32)
    return Frames(LINK, START + np.asarray(times, float), values, np.zeros(len(times), np.float32), phases * 6.28)


def part(whole, rows):
    return Frames(LINK, whole.times[rows], whole.values[rows], whole.levels[rows], whole.phases[rows])


def extract(spec, batches):
    extractor = Extractor(spec)
    records = [*map(extractor.add, batches), extractor.flush()]
    return tuple(np.concatenate(column) for column in zip(*records, strict=True))


@pytest.mark.parametrize("angle", ["psi", "phi"])
def test_statistics_are_the_textbook_ones(angle):
    whole = frames(np.arange(0, 20, 0.13))
    starts, values = extract(Spec(tuple(STATISTICS), angle, 10, 5), [whole])
    assert (starts.astype(int) - START).tolist() == [-5, 0, 5, 10, 15]
    inside = part(whole, (whole.times >= START + 5) & (whole.times < START + 15))
    series = inside.values if angle == "psi" else np.dstack([np.sin(inside.phases), np.cos(inside.phases)])
    expected = [f(series, axis=0) for f in (np.mean, np.median, np.max, np.min, np.std, np.ptp, stats.iqr)]
    np.testing.assert_allclose(values[2], np.ravel(expected), atol=1e-3)


def test_a_link_without_angles_uses_its_values():
    levels = np.array([-60, -50, -55, -52, -58], np.float32)
    heard = Frames(LINK._replace(kind="rssi"), START + np.arange(5.0), levels[:, None, None], levels)
    assert extract(Spec(("mean", "p2p"), "phi", 10, 10), [heard])[1].tolist() == [[-55, 10]]


def test_windows_with_too_few_frames_are_left_out():
    starts, _ = extract(Spec(seconds=10, step=10), [frames([0, 1, 2, 3, 4, 10, 11, 12, 13, *range(10**7, 10**7 + 5)])])
    assert (starts - START).tolist() == [0, 10**7]


@settings(max_examples=60)
@given(st.integers(0, 999), st.sampled_from([(10, 10), (10, 3), (60, 30), (600, 300)]), st.integers(1, 40))
def test_batching_changes_nothing(seed, shape, pieces):
    rng = np.random.default_rng(seed)
    whole = frames(np.cumsum(rng.choice([0, 0.01, 0.5, 2, 90], 400, p=[0.1, 0.3, 0.4, 0.19, 0.01])), seed)
    spec = Spec(seconds=shape[0], step=shape[1])
    cuts = np.sort(rng.choice(np.arange(1, 400), pieces, replace=False))
    batched = extract(spec, [part(whole, rows) for rows in np.split(np.arange(400), cuts)])
    for one, other in zip(extract(spec, [whole]), batched, strict=True):
        assert len(one)
        np.testing.assert_array_equal(one, other)


def test_a_silent_link_is_flushed_once():
    extractor = Extractor(Spec(seconds=10, step=10))
    assert not len(extractor.add(frames(range(8))).starts)
    assert not len(extractor.flush(START + 9).starts)
    assert extractor.flush(START + 10).starts.tolist() == [START]
    extractor.add(frames(np.linspace(8, 9.9, 9)))
    assert not len(extractor.flush().starts)


def test_it_carries_on_when_the_clock_is_set_back():
    starts, _ = extract(Spec(seconds=10, step=10), [frames(range(3600, 3611)), frames(range(10))])
    assert (starts - START).tolist() == [3600, 0]


def test_a_flood_of_frames_takes_no_more_memory():
    extractor, flood = Extractor(Spec()), frames(np.full(2000, 0.5))
    tracemalloc.start()
    for _ in range(200):
        extractor.add(flood)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 3 * flood.values.nbytes


def test_a_spec_survives_json():
    spec = Spec(("mean", "iqr"), "phi", 10, 10, 20)
    assert Spec.from_json(json.loads(json.dumps(spec.to_json()))) == spec
    assert Spec.from_json({}) == Spec()


@pytest.mark.parametrize(
    "data",
    [
        None,
        [],
        {"colour": 1},
        {"statistics": []},
        {"statistics": "std"},
        {"statistics": ["std", "std"]},
        {"statistics": [["std"]]},
        {"angle": "theta"},
        {"seconds": "60"},
        {"seconds": 10**6},
        {"step": 1},
        {"step": 61},
        {"least_frames": 0},
    ],
)
def test_a_bad_spec_is_refused(data):
    with pytest.raises(InputError):
        Spec.from_json(data)
