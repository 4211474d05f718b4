"""What the networks read of a device's links, by name: how it is disturbed, and how it is measured.

"Shape" is the activity of the channel's shape across subcarriers, and "level" that of the signal level. Each feature
is shifted and scaled to lie mostly between -2 and 2, where a network learns fastest; the factors mean nothing more.
"""

from typing import NamedTuple

import numpy as np

from ..preprocessing.activity import Activity, Part
from ..preprocessing.scale import Trait
from ..types.arrays import Floats

ACTIVITY_RANGE = (-12, 6)
"""Activity is the logarithm of a variance over its usual peak. Beyond this range, it is a fault of the radio."""
MAX_DIP_DB = 20
MAX_LOG_FRAMES = 4.5
"""Beyond 90 frames a window, more change nothing, and the fitting has seen none."""


class Disturbance(NamedTuple):
    """(devices, columns) each, and 0 where the link was not heard."""

    shape_heard: Floats
    level_heard: Floats
    shape_activity: Floats
    level_activity: Floats
    shape_standout: Floats
    level_standout: Floats
    """Activity above the device's own mean, less the mean of that over all devices."""
    shape_share: Floats
    level_share: Floats
    """The square root of the device's share in the disturbance of all devices."""
    dip: Floats
    """The signal level less its usual value, compressed."""


class Measurement(NamedTuple):
    """(devices, 1) each, and 0 where it is not known."""

    shape_depth: Floats
    level_depth: Floats
    """How far the usual peak is above the noise floor."""
    shape_peak: Floats
    level_peak: Floats
    shape_frames: Floats
    level_frames: Floats
    shape_mean: Floats
    level_mean: Floats
    loudness: Floats
    """The signal level above that of the median device, in tens of dB."""


def disturbance(parts: Floats, means: Floats) -> Disturbance:
    """From an activity's `parts`, and its `mean_parts`.

    A person disturbs a link in proportion to how well both of its ends reach them. In logarithms the receiver's part is
    the same for every device, so what is left after taking away the home's mean tells how near the person is to each.
    """
    finite = np.isfinite(parts)
    parts = np.where(finite, parts, 0).astype(np.float32)
    activity, heard, dip = (
        parts[: Part.DIP].clip(*ACTIVITY_RANGE),
        finite[: Part.DIP].astype(np.float32),
        parts[Part.DIP],
    )
    above = (activity - means) * heard
    standout = above - heard * above.sum(1, keepdims=True) / np.maximum(heard.sum(1, keepdims=True), 1)
    power = np.exp(activity) * heard
    share = np.sqrt(power / (power.sum(1, keepdims=True) + 1e-9))
    paired = [*heard, *(activity / 2 + heard), *standout, *(3 * share)]
    return Disturbance._make([*paired, np.arcsinh(dip.clip(-MAX_DIP_DB, MAX_DIP_DB))])


def mean_parts(activity: Activity) -> Floats:
    """(2, devices, 1): the mean activity of each device's shape and of its level."""
    parts = activity.parts[: Part.DIP].astype(np.float32)
    heard = np.isfinite(parts)
    return np.asarray(parts.sum(2, where=heard, keepdims=True) / np.maximum(heard.sum(2, np.float32, None, True), 1))


def measurement(activity: Activity, means: Floats) -> Measurement:
    """From an activity and its `mean_parts`."""
    depth, peak, frames = (
        activity.part_traits[..., trait] for trait in (Trait.DEPTH, Trait.LOG_PEAK, Trait.LOG_FRAMES)
    )
    level = activity.traits[:, Trait.LEVEL]
    loudness = level - np.median(level[np.isfinite(level)]) if np.isfinite(level).any() else level
    paired = [*(depth / 3 - 1.5), *(peak / 2 + 2), *(frames.clip(max=MAX_LOG_FRAMES) - 2), *(means[..., 0] / 2 + 1)]
    return Measurement._make(np.nan_to_num(np.array([*paired, loudness], np.float32)).clip(-4, 4)[..., None])
