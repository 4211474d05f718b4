"""What a person is shown of the activity, to see for themselves that room-mates behave alike."""

from collections.abc import Sequence

import numpy as np

from ..preprocessing.activity import Activity
from ..preprocessing.scene import filled

PLOTTED = 48


def humps(activity: Activity, groups: Sequence[Sequence[int]]) -> dict[str, list[float | None]]:
    """How near the movement was to each device, at a few moments of each group in turn."""
    level, heard = filled(activity.values), np.isfinite(activity.values)
    standout = level - level.mean(0)
    nearness = np.where(heard, standout - standout.mean(1, keepdims=True) + level / 2, np.float32(-50))
    each, moments = max(2, PLOTTED // len(groups)), []
    for group in groups[: PLOTTED // 2]:
        ranked = np.argsort(-nearness[list(group)].mean(0), stable=True)
        moments += np.sort(ranked[:: max(1, len(ranked) // (12 * PLOTTED))][:each]).tolist()
    shown = nearness[:, moments].astype(float)
    heights = np.exp((shown - np.percentile(shown, 95, axis=1, keepdims=True)).clip(max=0) / 1.3).round(2)
    heights[~heard[:, moments]] = np.nan
    return {
        device: [None if np.isnan(height) else height for height in row]
        for device, row in zip(activity.devices, heights.tolist(), strict=True)
    }
