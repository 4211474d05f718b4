"""Live feedback during a guided walk, before anything has been placed."""

from collections.abc import Iterable

import numpy as np

from ..preprocessing.activity import measure
from ..preprocessing.grid import Grid
from ..types.records import Windows

FULL = 4.0
"""Activity above a still home's at which a response counts as full: about 17 dB."""


def responses(windows: Iterable[Windows], since: float) -> dict[str, float]:
    """From 0 to 1, how strongly each device has responded since then. Pass all of the walk so far."""
    activity = measure(Grid(windows), {})
    depth = activity.depth[:, None]
    above = np.nan_to_num(activity.values[:, activity.starts >= since] + depth) / np.maximum(depth, FULL)
    strongest = np.sort(above, axis=1)[:, -3:].sum(1) / 3
    return dict(zip(activity.devices, strongest.clip(0, 1).tolist(), strict=True))
