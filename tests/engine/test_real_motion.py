"""Public clips from five real chips, through the decoder, the meter and the engine's scale."""

import numpy as np
import pytest

from csi_rooms_engine.preprocessing.activity import measure
from csi_rooms_engine.preprocessing.grid import Grid
from csi_rooms_engine.types.records import Link, Windows
from csi_rooms_measure.windows import WALK_WINDOW_SECONDS, Meter
from tests.decode.build import decode, esp32_line, of_kind

CHIPS = {"esp32": "csi", "s3": "csi", "c3": "csi", "c5": "c5", "c6": "c5"}
"""The layout in which Espressif's example prints each chip's lines. The first three do not centre their bins."""
START = 1.8e9


def frames(shared, label, chip, start):
    """A clip has no times of its own, so its frames are spread evenly over its length."""
    clip = np.load(next((shared / "captures" / "motion").glob(f"{label}_{chip}_*.npz")))
    samples = clip["csi_data"]
    counters = np.linspace(0, clip["duration_ms"] * 1000, len(samples), dtype=int)
    lines = [esp32_line(own, CHIPS[chip], counter=at) for own, at in zip(samples, counters, strict=True)]
    batches = of_kind(decode(b"".join(lines))[0], "esp32")
    first = min(batch.times[0] for batch in batches)
    for batch in batches:
        batch.times[:] += start - first
    assert sum(len(batch.times) for batch in batches) > 0.9 * len(samples)
    return batches


def windows(batches):
    (link,), meter = {batch.link for batch in batches}, Meter()
    rows = np.concatenate([meter.measure(batch, WALK_WINDOW_SECONDS, walk=True) for batch in batches])
    return Windows((Link("board", *link),), rows)


@pytest.mark.parametrize("chip", CHIPS)
def test_no_null_subcarrier_is_measured(shared, chip):
    amplitudes = np.concatenate([batch.values for batch in frames(shared, "baseline", chip, START)])
    assert amplitudes.mean(0).min() > 0.1


@pytest.mark.parametrize("chip", CHIPS)
def test_real_idle_and_movement_clips_are_told_apart(shared, chip):
    idle, moving = frames(shared, "baseline", chip, START), frames(shared, "movement", chip, START + 600)
    activity = measure(Grid([windows(idle), windows(moving)]), {})
    still, stirred = np.split(activity.values[0], [np.searchsorted(activity.starts, START + 300)])
    assert np.median(stirred) - np.median(still) > np.log(5)
    assert np.mean(stirred[:, None] > still) > 0.95
