"""Activity: how much each device's channel is disturbed, on one scale for every radio and every link.

It is the logarithm of the variance above a link's own idle floor, over the link's own usual peak. So 0 is a strong
response, and each unit below that is about 4 dB less.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import grey_opening, uniform_filter1d

from .grid import SLOT, Floats, Grid
from .records import Link

FEWEST_WINDOWS, FEWEST_FRAMES = 8, 24
"""A link with less than this is too quiet to measure."""
FEWEST_COLUMNS = 30
"""With less movement than this, the liveliest windows still give a guess at the groups."""
MOST_COLUMNS = 12000
"""The latest windows with movement that are used, besides those of guided walks: 33 hours of it."""
MOST_VIEWS = 6
HUM = 1800
"""Seconds. What disturbs a link for this long without a break is a fan or interference, and not movement."""
MOVING = 4.0
"""Standard deviations above the floor at which a window shows movement."""
ROUNDING = 1 / 12
"""The variance that rounding to whole dB adds, though a steady link may never show it."""


class Scale(NamedTuple):
    """A link's idle and busy variance."""

    floor: float
    hum: float
    """The floor as it was last, with whatever hums."""
    spread: float
    """The idle variance's standard deviation, as a share of the floor, in a window of one frame."""
    noise: float
    """The smallest excess over the floor that a usual window can show."""
    peak: float
    weight: float
    """Its say among the links of its device."""

    def activity(self, variance: Floats, count: Floats, floor: float) -> Floats:
        excess = variance - floor * (1 + self.spread / np.sqrt(count))
        return np.asarray(np.log((np.maximum(excess, 0) + self.noise) / self.peak))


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
    """(devices, 6): depth, log of the peak, level in tens of dB, log frames a window, is `rssi`, receivers."""
    scales: dict[Link, Scale]

    @property
    def depth(self) -> Floats:
        """How far below 0 each device's activity is in a still home."""
        return self.traits[:, 0]

    @property
    def echo(self) -> Floats:
        """What to add to each device's activity to compare the power of the bodies' echoes themselves."""
        power = self.traits[:, 1] + self.traits[:, 2] * np.log(10)
        heard = np.isfinite(power)
        usual = np.median(power[heard]) if heard.any() else 0
        return np.asarray(np.nan_to_num(power - usual).clip(-10, 10), np.float32)

    def of(self, chosen: Container[str]) -> Activity:
        """Some of the devices."""
        keep = [row for row, device in enumerate(self.devices) if device in chosen]
        devices = [self.devices[row] for row in keep]
        return replace(
            self, devices=devices, values=self.values[keep], moving=self.moving[keep], traits=self.traits[keep]
        )

    def during(self, columns: NDArray[np.bool_]) -> Activity:
        """Some of the columns."""
        values = self.values.compress(columns, axis=1)
        return replace(self, starts=self.starts[columns], seconds=self.seconds[columns], values=values)


def fit_scale(link: Link, variance: Floats, count: Floats, seconds: float) -> tuple[Scale, Floats]:
    """A link's scale from its windows (with no gaps), and for each of them the floor with any hum in it."""
    variance, coarse = variance.astype(np.float64), link.kind == "rssi"
    smooth = uniform_filter1d(variance * count, 5) / uniform_filter1d(count.astype(np.float64), 5)
    least = ROUNDING if coarse else 1e-7
    idle = smooth <= max(float(np.percentile(smooth, 4)), least) * (2.8 if coarse else 1.3)
    floor = max(float(np.mean(smooth[idle])), least)
    spread = max(float(np.std((variance[idle] / floor - 1) * np.sqrt(count[idle]))), 1.6 if coarse else 0.5)
    deviation = spread / np.sqrt(float(np.median(count)))
    hum = np.full(len(variance), floor)
    if len(variance) > (span := int(HUM / seconds)):
        hum = np.maximum(hum, grey_opening(smooth, (span,)) * (1 + deviation))

    stirred = variance[variance > hum * (1 + MOVING * spread / np.sqrt(count))] - floor
    peak = max(float(np.percentile(stirred, 90)) if len(stirred) else 0, 2 * MOVING * floor * deviation)
    weight = np.log(peak / floor / deviation) ** 3 * (0.25 if coarse else 1)
    return Scale(floor, float(hum[-1]), spread, floor * deviation, peak, float(weight)), hum


def echo_power(values: Floats, depth: Floats, echo: Floats) -> Floats:
    """From (devices, columns) activity, the power of the echo itself. A loud link's noise does not count as one."""
    noise = np.exp(echo - depth)[:, None]
    return np.asarray(np.maximum(np.exp(values + echo[:, None]) - 2.5 * noise, 0) + np.median(noise) / 4)


def blend(parts: Sequence[Floats], weights: Sequence[float]) -> Floats:
    """The weighted mean of a device's links, wherever any of them was heard."""
    stacked, shares = np.array(parts), np.array(weights)[:, None]
    total = (np.isfinite(stacked) * shares).sum(0)
    return np.asarray(np.nansum(stacked * shares, 0) / np.where(total > 0, total, np.nan))


def measure(grid: Grid, since: Mapping[str, float], receiver: str | None = None) -> Activity:
    """Each device's activity since its own moment, as one receiver hears it or as all do."""
    devices, rows, seen, traits, scales = [], [], [], [], dict[Link, Scale]()
    for device, links in grid.devices.items():
        chosen = (link for link in links if receiver in (None, link.receiver))
        if measured := {link: part for link in chosen if (part := _measure_link(link, grid, since.get(device, 0)))}:
            own, activities, deviations, link_traits = zip(*measured.values(), strict=True)
            weights = _says(dict(zip(measured, own, strict=True)))
            devices.append(device)
            rows.append(blend(activities, weights).astype(np.float16))
            above = blend(deviations, weights)
            seen.append((above > MOVING).astype(np.uint8) + (above > 2 * MOVING))
            traits.append([*blend(link_traits, weights), min(len({link.receiver for link in measured}), 3)])
            scales |= {
                link: scale._replace(weight=say) for link, scale, say in zip(measured, own, weights, strict=True)
            }

    # Something stirs when two devices see it, or one sees it plainly. Noise seldom does that twice in a row.
    stirring = sum(seen, np.zeros(len(grid.starts), np.uint16)) >= 2
    lasting = stirring & np.roll(stirring, 1)
    moving = np.array([np.count_nonzero(row[lasting]) for row in seen], np.float32)
    if rows and stirring.sum() < FEWEST_COLUMNS:
        stirring[np.argsort(-np.nan_to_num(np.fmax.reduce(rows), nan=-50), stable=True)[:FEWEST_COLUMNS]] = True
    latest = stirring & (np.cumsum(stirring[::-1])[::-1] <= MOST_COLUMNS)
    columns = np.flatnonzero(latest | (grid.seconds < SLOT))
    values = np.array([row[columns] for row in rows], np.float32).reshape(len(rows), len(columns))
    starts, seconds = grid.starts[columns].astype(float), grid.seconds[columns].astype(float)
    return Activity(devices, starts, seconds, values, moving, np.reshape(traits, (-1, 6)), scales)


def measure_views(grid: Grid, since: Mapping[str, float]) -> list[Activity]:
    """What all receivers hear together and then, if there are several, what those that hear most do on their own.

    Each receiver has its own room and its own rooms on the way, so a mistake in one view is seldom made in another.
    """
    together = measure(grid, since)
    heard = Counter(link.receiver for link in together.scales)
    receivers = heard.most_common(MOST_VIEWS) if len(heard) > 1 else []
    return [together, *(measure(grid, since, receiver) for receiver, _ in receivers)]


def _says(scales: Mapping[Link, Scale]) -> list[float]:
    """The weights of a device's links: the best of a receiver's links leads, but each receiver has a fair say."""
    totals = defaultdict[str, float](float)
    for link, scale in scales.items():
        totals[link.receiver] += scale.weight
    return [scale.weight / totals[link.receiver] ** 0.75 for link, scale in scales.items()]


def _measure_link(link: Link, grid: Grid, since: float) -> tuple[Scale, Floats, Floats, Floats] | None:
    """Its scale, activity, standard deviations above its hum, and traits, from this moment on."""
    series = grid.series(link)
    heard = np.flatnonzero((series.count > 0) & np.isfinite(series.variance) & (grid.starts >= since))
    variance, count = series.variance[heard], series.count[heard]
    if len(heard) < FEWEST_WINDOWS or count.sum() < FEWEST_FRAMES:
        return None
    scale, hum = fit_scale(link, variance, count, float(np.median(grid.seconds[heard])))
    activity, deviations = np.full((2, len(grid.starts)), np.nan, np.float32)
    activity[heard] = scale.activity(variance, count, scale.floor)
    deviations[heard] = (variance / hum - 1) * np.sqrt(count) / scale.spread
    levels = series.signature[:, 0][np.isfinite(series.signature[:, 0]) & (grid.spells >= since)]
    level = np.median(levels) / 10 if len(levels) else np.nan
    relative_peak = scale.peak / (75 if link.kind == "rssi" else 1)  # from dB squared to a share of the amplitude
    traits = [np.log(scale.peak / scale.noise), np.log(relative_peak), level, np.log(count.mean()), link.kind == "rssi"]
    return scale, activity, deviations, np.array(traits)
