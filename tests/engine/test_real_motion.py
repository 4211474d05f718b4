import numpy as np
import pytest

from csi_rooms_engine.preprocessing.activity import measure
from csi_rooms_engine.preprocessing.grid import Grid
from csi_rooms_engine.types.records import Link, Windows
from csi_rooms_measure.frames import Frames
from csi_rooms_measure.frames import Link as SourceLink
from csi_rooms_measure.windows import Meter

DEVICE = "02:00:00:00:00:01"


def windows(path, start):
    """These clips have centred bins and about 100 frames a second."""
    samples = np.load(path)["csi_data"].astype(np.float32)
    amplitude = np.hypot(samples[:, ::2], samples[:, 1::2])[:, np.r_[6:32, 33:59], None]
    times, levels = start + np.arange(len(samples)) / 100, np.zeros(len(samples), np.float32)
    batch = Frames(SourceLink(DEVICE, "esp32", ""), times, amplitude / amplitude.mean(1, keepdims=True), levels)
    rows = Meter().measure(batch, 2)
    return Windows((Link("board", DEVICE, "esp32", ""),), rows[rows["count"] > 100])


@pytest.mark.parametrize("chip", ["esp32", "s3", "c3", "c5", "c6"])
def test_real_idle_and_movement_clips_are_told_apart(shared, chip):
    folder = shared / "captures" / "motion"
    idle, moving = (next(folder.glob(f"{label}_{chip}_*.npz")) for label in ("baseline", "movement"))
    activity = measure(Grid([windows(idle, 1.8e9), windows(moving, 1.8e9 + 600)]), {})
    still, stirred = np.split(activity.values[0], [np.searchsorted(activity.starts, 1.8e9 + 300)])
    assert np.median(stirred) - np.median(still) > np.log(5)
    assert np.mean(stirred[:, None] > still) > 0.95
