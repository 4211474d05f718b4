"""What keeps a large home's week small: thinning, and the grid's layout."""

import tracemalloc

import numpy as np

from csi_rooms_engine import Link, Windows
from csi_rooms_engine.preprocessing import grid
from csi_rooms_engine.preprocessing.thinning import Tier, thin
from csi_rooms_measure.windows import WINDOW

START, DEVICES = 1_800_000_000, 16


def hour(number=0, setting="", walk=False):
    rows = np.zeros((360, DEVICES), WINDOW)
    rows["link"], rows["start"] = np.arange(DEVICES), START + number * 3600 + 10 * np.arange(360)[:, None]
    rows["seconds"], rows["count"], rows["variance"], rows["walk"] = 10, 10, 1, walk
    return Windows(tuple(Link("r", str(device), "esp32", setting) for device in range(DEVICES)), rows.ravel())


def test_thinning_keeps_the_one_minute_in_a_rare_room_and_some_still_ones():
    windows = hour()
    minute, device = (windows.rows["start"] - START) // 60, windows.rows["link"]
    windows.rows["variance"][(minute < 30) & (device < 6)] = 100
    windows.rows["variance"][(minute == 47) & (device == 15)] = 10
    (thinned,) = thin([windows], Tier(0, 3600, density=36), 3600)
    kept = set(((thinned.rows["start"] - START) // 60).tolist())
    assert len(thinned.rows) == len(kept) * 6 * DEVICES
    assert len(kept) <= 9
    assert 47 in kept
    assert kept & set(range(30, 47))


def test_memory_does_not_grow_with_the_channels_that_a_link_has_been_on():
    def size(channels):
        tracemalloc.start()
        _kept = grid.Grid(hour(number, str(number // 4 % channels)) for number in range(48))
        held, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return held

    assert size(12) < 1.1 * size(1)


def test_past_its_bound_the_grid_keeps_the_walk_and_some_of_every_hour(monkeypatch):
    monkeypatch.setattr(grid, "MAX_CELLS", 4 * 360 * DEVICES)
    laid = grid.Grid(hour(number, walk=number == 0) for number in range(20))
    assert len(laid.starts) <= 4 * 360
    assert (laid.seconds == grid.WALK_COLUMN_SECONDS).sum() == 360
    assert set(((laid.starts - START) // 3600).tolist()) == set(range(20))
    assert all(len(series.columns) == len(laid.starts) for _, own in laid.series() for series in own.values())
