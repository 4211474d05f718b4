"""Activity: how much each device's channel is disturbed, on one scale for every radio and every link.

It is the logarithm of the variance above a link's own idle floor, over the link's own usual peak. So 0 is a strong
response, and each unit below that is about 4 dB less.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import grey_opening, uniform_filter1d

from .grid import Floats, Grid, Series
from .records import Link

FEWEST_WINDOWS, FEWEST_FRAMES = 8, 24
"""A link with less than this is too quiet to measure."""
HUM = 1800
"""Seconds. What disturbs a link for this long without a break is a fan or interference, and joins its floor."""
MOVING = 4.0
"""Standard deviations above the floor at which a window shows movement."""
ROUNDING = {"rssi": 1 / 12}
"""The variance that rounding to whole dB adds, though a steady link may never show it."""


class Scale(NamedTuple):
    """A link's idle and busy variance."""

    floor: float
    spread: float
    """The idle variance's standard deviation, as a share of the floor, in a window of one frame."""
    noise: float
    """The smallest excess over the floor that a usual window can show."""
    peak: float
    weight: float
    """Its say among the links of its device."""

    def measure(self, variance: Floats, count: Floats, floor: Floats | float) -> tuple[Floats, Floats]:
        """Activity, and standard deviations above the floor."""
        deviation = floor * self.spread / np.sqrt(np.maximum(count, 1))
        excess = np.maximum(variance - floor - deviation, 0)
        return np.log((excess + self.noise) / self.peak), (variance - floor) / deviation


@dataclass(frozen=True, slots=True)
class Activity:
    """The devices that can be measured, in the columns in which anything moved."""

    devices: list[str]
    starts: Floats
    seconds: Floats
    values: Floats
    """(devices, columns), NaN in gaps."""
    moving: Floats
    """(devices,): the number of columns in which each saw movement."""
    traits: Floats
    """(devices, 5): depth from peak to noise, log of the peak, level in tens of dB, log frames a window, is `rssi`."""
    scales: dict[Link, Scale]
    """Each with its latest floor."""

    def of(self, rows: Sequence[int]) -> Activity:
        """Some of the devices."""
        keep, devices = list(rows), [self.devices[row] for row in rows]
        return Activity(
            devices, self.starts, self.seconds, self.values[keep], self.moving[keep], self.traits[keep], self.scales
        )


def fit_scale(link: Link, variance: Floats, count: Floats, seconds: float) -> tuple[Scale, Floats]:
    """A link's scale from its windows (with no gaps), and its floor in each of them."""
    variance = variance.astype(np.float64) + 1e-9
    smooth = uniform_filter1d(variance * count, 5) / uniform_filter1d(count.astype(np.float64), 5)
    least = ROUNDING.get(link.kind, 1e-8)
    idle = smooth <= max(np.percentile(smooth, 8), least) * (1.5 + 1.5 * (link.kind == "rssi"))
    idle_floor = max(float(np.mean(smooth[idle])), least)
    spread = max(
        float(np.std(variance[idle] * np.sqrt(count[idle]) - idle_floor * np.sqrt(count[idle]))) / idle_floor, 0.5
    )
    spread = max(spread, 1.6 * (link.kind == "rssi"))
    floor = np.full(len(variance), idle_floor)
    if len(variance) > (span := int(HUM / seconds)):
        floor = np.maximum(floor, grey_opening(smooth, span) * (1 + spread / np.sqrt(np.median(count))))

    noise = idle_floor * spread / np.sqrt(np.median(count))
    excess = variance - floor
    stirred = excess[excess > MOVING * floor * spread / np.sqrt(count)]
    peak = max(float(np.percentile(stirred, 90)) if len(stirred) else 0, 2 * MOVING * noise)
    weight = np.log(peak / noise) ** 3 * (0.25 if link.kind == "rssi" else 1)
    return Scale(float(floor[-1]), spread, float(noise), peak, float(weight)), floor


def blend(parts: Sequence[Floats], weights: Sequence[float]) -> Floats:
    """The weighted mean of a device's links, wherever any of them was heard."""
    stacked, shares = np.array(parts), np.array(weights)[:, None]
    total = (np.isfinite(stacked) * shares).sum(0)
    return np.asarray(np.nansum(stacked * shares, 0) / np.where(total > 0, total, np.nan))


def measure(grid: Grid, since: Mapping[str, float], most: int = 16000) -> Activity:
    """Each device's activity since its own moment, in a guided walk's columns and the latest `most` others."""
    devices, rows, seen, traits, scales = [], [], [], [], {}
    for device, links in grid.devices.items():
        counts = grid.starts >= since.get(device, 0)
        measured = {link: part for link in links if (part := _measure_link(link, grid, grid.series(link), counts))}
        if measured:
            own, activities, deviations, link_traits = zip(*measured.values(), strict=True)
            weights = [scale.weight for scale in own]
            devices.append(device)
            rows.append(blend(activities, weights).astype(np.float16))
            seen.append(blend(deviations, weights) > MOVING)
            traits.append(blend(link_traits, weights))
            scales.update(zip(measured, own, strict=True))

    witnesses = np.sum(seen, axis=0, dtype=np.int32) if seen else np.zeros(len(grid.starts))
    stirring = witnesses >= min(2, max(1, len(devices) - 2))
    walked = grid.seconds < grid.seconds.max(initial=0)
    columns = np.flatnonzero(stirring & (walked | (np.cumsum(stirring[::-1])[::-1] <= most)))
    values = np.array([row[columns] for row in rows], np.float32).reshape(len(rows), len(columns))
    moving = np.array([row[columns].sum() for row in seen], np.float32)
    starts, seconds = grid.starts[columns].astype(float), grid.seconds[columns].astype(float)
    return Activity(devices, starts, seconds, values, moving, np.reshape(traits, (-1, 5)), scales)


def _measure_link(
    link: Link, grid: Grid, series: Series, counts: Floats
) -> tuple[Scale, Floats, Floats, Floats] | None:
    heard = np.flatnonzero((series.count > 0) & np.isfinite(series.variance) & counts)
    variance, count = series.variance[heard], series.count[heard]
    if len(heard) < FEWEST_WINDOWS or count.sum() < FEWEST_FRAMES:
        return None
    scale, floor = fit_scale(link, variance, count, float(np.median(grid.seconds[heard])))
    activity, deviations = np.full((2, len(grid.starts)), np.nan, np.float32)
    activity[heard], deviations[heard] = scale.measure(variance, count, floor)
    levels = series.signature[:, 0][np.isfinite(series.signature[:, 0])]
    level = np.median(levels) / 10 if len(levels) else np.nan
    relative_peak = scale.peak / (75 if link.kind == "rssi" else 1)  # from dB squared to a share of the amplitude
    traits = [np.log(scale.peak / scale.noise), np.log(relative_peak), level, np.log(count.mean()), link.kind == "rssi"]
    return scale, activity, deviations, np.array(traits)
