"""What a person is shown of the activity, to see for themselves that room-mates behave alike."""

from collections.abc import Sequence

import numpy as np

from ..preprocessing.activity import Activity
from ..preprocessing.scene import filled

PLOTTED = 48
"""Moments in a plot, which is about what a phone's width can show."""
CANDIDATES_PER_MOMENT = 12
"""A long history's best moments are taken at intervals, so that they are not all from one occasion."""
WIDTH = 1.3
"""A hump falls to 1 / e where nearness is this much below the device's 95th percentile."""
UNHEARD = np.float32(-50)
"""The nearness of a gap, which is lower than any that is measured."""


def humps(activity: Activity, groups: Sequence[Sequence[int]]) -> dict[str, list[float | None]]:
    """Return how near the movement was to each device, from 0 to 1, at a few moments of each group in turn.

    Nearness is how far a device's activity stands out from the home's, beyond its habit, plus half the activity itself.
    """
    level, heard = filled(activity.values), np.isfinite(activity.values)
    standout = level - level.mean(0)
    nearness = np.where(heard, standout - standout.mean(1, keepdims=True) + level / 2, UNHEARD)
    each, moments = max(2, PLOTTED // len(groups)), []
    for group in groups[: PLOTTED // 2]:
        ranked = np.argsort(-nearness[list(group)].mean(0), stable=True)
        moments += np.sort(ranked[:: max(1, len(ranked) // (CANDIDATES_PER_MOMENT * PLOTTED))][:each]).tolist()
    shown = nearness[:, moments].astype(float)
    heights = np.exp((shown - np.percentile(shown, 95, axis=1, keepdims=True)).clip(max=0) / WIDTH).round(2)
    heights[~heard[:, moments]] = np.nan
    return {
        device: [None if np.isnan(height) else height for height in row]
        for device, row in zip(activity.devices, heights.tolist(), strict=True)
    }
