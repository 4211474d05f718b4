"""Puts one link on the scale that all links share, whatever their radio, strength and noise.

    activity = log((max(variance - floor * (1 + spread / sqrt(frames)), 0) + noise) / peak)

So 0 is a strong response, and each unit below that is about 4 dB less.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.ndimage import grey_opening, uniform_filter1d

from ..types.arrays import Floats, Indices
from ..types.records import Link
from .grid import Series

MIN_WINDOWS, MIN_FRAMES = 8, 24
"""A link with less than this shows no floor, and cannot be measured."""
SMOOTHING_WINDOWS = 5
"""The floor is sought in means of this many windows, so that one lucky window does not set it."""
IDLE_QUANTILE = 0.04
"""Even a busy recording is taken to be still for this share of its time."""
PEAK_QUANTILE = 0.9
"""Of the windows with movement. It is high, but safe from a few outliers."""
STEADY_SECONDS = 1800
"""What disturbs a link for this long without a break is a fan or interference, and not movement."""
MOVEMENT_DEVIATIONS = 4.0
"""Standard deviations above the floor at which a window shows movement. Noise is skewed, so 3 is too few."""
USUAL_LEVEL_WINDOWS = 256
"""Windows over which a link's usual signal level is taken. Doors and warmth change it in the long run."""
DB_SQUARED_PER_SHARE = 75
"""(20 / ln 10) squared. A variance in dB squared, over this, is the variance of the amplitude as a share of itself."""


class _Kind(NamedTuple):
    """What differs between a link that has only whole-dB signal levels and one that has the channel's shape."""

    min_floor: float
    idle_margin: float
    """Smoothed variances within this factor of the `IDLE_QUANTILE` are idle."""
    min_spread: float
    """The variance of n normal numbers has a spread of sqrt(2 / n), and more once they are rounded or correlated."""
    weight: float


_LEVEL = _Kind(min_floor=1 / 12, idle_margin=2.8, min_spread=1.6, weight=0.25)
"""Rounding to whole dB adds a variance of 1/12, though a steady link may never show it. One number a frame is noisy."""
_SHAPE = _Kind(min_floor=1e-7, idle_margin=1.3, min_spread=0.5, weight=1.0)


class Trait(IntEnum):
    """The columns of `Activity.traits`. Those before `LEVEL_ONLY` are also the columns of `Activity.part_traits`."""

    DEPTH = 0
    """log(peak / noise): how far below 0 the activity is in a still home."""
    LOG_PEAK = 1
    LEVEL = 2
    """The usual signal level, in tens of dBm."""
    LOG_FRAMES = 3
    """The log of the frames in a window."""
    LEVEL_ONLY = 4
    """The share of the device's weight that links of kind `rssi` have."""
    RECEIVERS = 5
    """How many hear the device, up to three."""


class Scale(NamedTuple):
    """A link's idle and busy variance."""

    floor: float
    latest_floor: float
    """The floor as it was last, raised by any steady disturbance such as a fan."""
    spread: float
    """The idle variance's standard deviation, as a share of the floor, in a window of one frame."""
    noise: float
    """The smallest excess over the floor that a usual window can show."""
    peak: float
    weight: float
    """Its weight among the links of its device."""
    level: float = np.nan
    """Its usual signal level as it was last, in dBm."""

    def activity(self, variance: Floats, frames: Floats, floor: float) -> Floats:
        """Return the activity of windows with this variance and this many frames, over this floor."""
        excess = variance - floor * (1 + self.spread / np.sqrt(frames))
        return np.asarray(np.log((np.maximum(excess, 0) + self.noise) / self.peak))


class Measured(NamedTuple):
    """One link over a stretch of time in which neither of its ends moved."""

    link: Link
    scale: Scale
    series: Series
    activity: Floats
    deviations: Floats
    """Standard deviations above its floor of the moment."""
    dips: Floats
    """The signal level less its usual value, in dB."""
    traits: Floats
    """By `Trait`, without `RECEIVERS`."""


def measure_link(link: Link, series: Series, seconds: Indices) -> Measured | None:
    """Measure a link, or return None if it has too little. `seconds` is the length of each of the grid's columns."""
    variance, frames = series.variance, series.frames
    if len(frames) < MIN_WINDOWS or frames.sum() < MIN_FRAMES:
        return None
    level_only = link.kind == "rssi"
    scale, floors = _fit(_LEVEL if level_only else _SHAPE, variance, frames, _quantile(seconds[series.columns], 0.5))
    usual = _usual_levels(series.level)
    traits = np.empty(Trait.RECEIVERS)
    traits[Trait.DEPTH] = np.log(scale.peak / scale.noise)
    traits[Trait.LOG_PEAK] = np.log(scale.peak / (DB_SQUARED_PER_SHARE if level_only else 1))
    traits[Trait.LEVEL] = _quantile(usual[::USUAL_LEVEL_WINDOWS], 0.5) / 10
    traits[Trait.LOG_FRAMES], traits[Trait.LEVEL_ONLY] = np.log(frames.mean()), level_only
    activity = scale.activity(variance, frames, scale.floor).astype(np.float32)
    deviations = ((variance / floors - 1) * np.sqrt(frames) / scale.spread).astype(np.float32)
    scale = scale._replace(level=float(usual[-1]))
    return Measured(link, scale, series, activity, deviations, series.level - usual, traits)


def _fit(kind: _Kind, variance: Floats, frames: Floats, seconds: float) -> tuple[Scale, Floats]:
    """Return a link's scale, and each window's floor with any steady disturbance in it."""
    variance, roots = variance.astype(np.float64), np.sqrt(frames)
    smooth = uniform_filter1d(variance * frames, SMOOTHING_WINDOWS)
    smooth /= uniform_filter1d(frames.astype(np.float64), SMOOTHING_WINDOWS)
    idle = smooth <= max(_quantile(smooth, IDLE_QUANTILE), kind.min_floor) * kind.idle_margin
    floor = max(float(np.mean(smooth[idle])), kind.min_floor)
    spread = max(float(np.std((variance[idle] / floor - 1) * roots[idle])), kind.min_spread)
    deviation = spread / np.sqrt(_quantile(frames, 0.5))  # of a usual window, as a share of the floor
    floors = np.full(len(variance), floor)
    if len(variance) > (span := int(STEADY_SECONDS / seconds)):
        # An opening removes every rise that is shorter than the span. Being a minimum, it lies a deviation too low.
        floors = np.maximum(floors, grey_opening(smooth, (span,)) * (1 + deviation))

    stirred = variance[variance > floors * (1 + MOVEMENT_DEVIATIONS * spread / roots)] - floor
    # The peak is at least twice the threshold of movement, so that noise alone never looks like a strong response.
    peak = max(_quantile(stirred, PEAK_QUANTILE) if len(stirred) else 0, 2 * MOVEMENT_DEVIATIONS * floor * deviation)
    weight = np.log(peak / floor / deviation) ** 3 * kind.weight  # the cube of its depth, so that the clearest leads
    return Scale(floor, float(floors[-1]), spread, floor * deviation, peak, float(weight)), floors


def _quantile(values: Floats | Indices, share: float) -> float:
    """Return a quantile without interpolation, which is many times faster than numpy's own."""
    rank = round(share * (len(values) - 1))
    return float(np.partition(values, rank)[rank])


def _usual_levels(levels: Floats) -> Floats:
    """Return for each window the median level of the stretch that it is in."""
    stretches = max(1, len(levels) // USUAL_LEVEL_WINDOWS)
    size, spare = divmod(len(levels), stretches)
    medians = np.sort(levels[spare:].reshape(stretches, size))[:, size // 2]
    return np.repeat(medians, [size + spare, *[size] * (stretches - 1)])
