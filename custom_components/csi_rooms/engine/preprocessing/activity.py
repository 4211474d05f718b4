"""Activity: how much each device's channel is disturbed, on one scale for every radio and every link.

It is the logarithm of the variance above a link's own idle floor, over the link's own usual peak. So 0 is a strong
response, and each unit below that is about 4 dB less.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import grey_opening, uniform_filter1d

from ..types.records import Link
from .grid import SLOT, Floats, Grid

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
STEADY_LEVEL = 256
"""Windows over which a link's usual signal level is taken. Doors and warmth change it in the long run."""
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
    level: float = np.nan
    """Its usual signal level as it was last, in dBm."""

    def activity(self, variance: Floats, count: Floats, floor: float) -> Floats:
        excess = variance - floor * (1 + self.spread / np.sqrt(count))
        return np.asarray(np.log((np.maximum(excess, 0) + self.noise) / self.peak))


class _Measured(NamedTuple):
    """One link, in every column of the grid."""

    scale: Scale
    activity: Floats
    deviations: Floats
    """Standard deviations above its hum."""
    dips: Floats
    traits: Floats


@dataclass(frozen=True, slots=True)
class Activity:
    """The devices that can be measured, in the columns in which anything moved."""

    devices: list[str]
    starts: Floats
    seconds: Floats
    values: Floats
    """(devices, columns), NaN in gaps."""
    parts: Floats
    """(3, devices, columns): the activity of the channel's shape alone and of the signal level alone, and the dip.

    The dip is the signal level less its usual value, in dB. A body close to a device or to the straight path changes
    all subcarriers and antennas alike, so it shows in the level and hardly in the shape.
    """
    moving: Floats
    """(devices,): the number of columns in which each saw movement."""
    traits: Floats
    """(devices, 6): depth, log of the peak, level in tens of dB, log frames a window, is `rssi`, receivers."""
    part_traits: Floats
    """(2, devices, 4): the first four of those for each of the first two parts, or NaN."""
    scales: dict[Link, Scale]

    @property
    def depth(self) -> Floats:
        """How far below 0 each device's activity is in a still home."""
        return self.traits[:, 0]

    def of(self, chosen: Container[str]) -> Activity:
        """Some of the devices."""
        keep = [row for row, device in enumerate(self.devices) if device in chosen]
        return self.rows(keep, [self.devices[row] for row in keep])

    def rows(self, keep: list[int], devices: list[str]) -> Activity:
        """Copies of these rows, under these names."""
        own = {name: getattr(self, name)[keep] for name in ("values", "moving", "traits")}
        return replace(self, devices=devices, parts=self.parts[:, keep], part_traits=self.part_traits[:, keep], **own)

    def during(self, columns: NDArray[np.intp]) -> Activity:
        """Some of the columns."""
        names = ("starts", "seconds", "values", "parts")
        return replace(self, **{name: getattr(self, name).take(columns, -1) for name in names})


def _quantile(values: Floats, share: float) -> float:
    """Without interpolation, which is many times faster than numpy's own."""
    rank = round(share * (len(values) - 1))
    return float(np.partition(values, rank)[rank])


def fit_scale(link: Link, variance: Floats, count: Floats, seconds: float) -> tuple[Scale, Floats]:
    """A link's scale from its windows (with no gaps), and for each of them the floor with any hum in it."""
    variance, coarse = variance.astype(np.float64), link.kind == "rssi"
    smooth = uniform_filter1d(variance * count, 5) / uniform_filter1d(count.astype(np.float64), 5)
    least = ROUNDING if coarse else 1e-7
    idle = smooth <= max(_quantile(smooth, 0.04), least) * (2.8 if coarse else 1.3)
    floor = max(float(np.mean(smooth[idle])), least)
    spread = max(float(np.std((variance[idle] / floor - 1) * np.sqrt(count[idle]))), 1.6 if coarse else 0.5)
    deviation = spread / np.sqrt(_quantile(count, 0.5))
    hum = np.full(len(variance), floor)
    if len(variance) > (span := int(HUM / seconds)):
        hum = np.maximum(hum, grey_opening(smooth, (span,)) * (1 + deviation))

    stirred = variance[variance > hum * (1 + MOVING * spread / np.sqrt(count))] - floor
    peak = max(_quantile(stirred, 0.9) if len(stirred) else 0, 2 * MOVING * floor * deviation)
    weight = np.log(peak / floor / deviation) ** 3 * (0.25 if coarse else 1)
    return Scale(floor, float(hum[-1]), spread, floor * deviation, peak, float(weight)), hum


def blend(parts: Sequence[Floats], weights: Sequence[float]) -> Floats:
    """The weighted mean of a device's links, wherever any of them was heard."""
    if len(parts) == 1:
        return parts[0]
    stacked, shares = np.array(parts), np.array(weights, np.float32)[:, None]
    total = (np.isfinite(stacked) * shares).sum(0)
    return np.asarray(np.nansum(stacked * shares, 0) / np.where(total > 0, total, np.nan))


def measure(grid: Grid, since: Mapping[str, float], receiver: str | None = None) -> Activity:
    """Each device's activity since its own moment, as one receiver hears it or as all do."""
    devices, rows, seen, traits, part_traits, scales = [], [], [], [], [], dict[Link, Scale]()
    for device, links in grid.devices.items():
        chosen = (link for link in links if receiver in (None, link.receiver))
        if measured := {link: part for link in chosen if (part := _measure_link(link, grid, since.get(device, 0)))}:
            own, activities, deviations, _, link_traits = zip(*measured.values(), strict=True)
            weights = _says(dict(zip(measured, own, strict=True)))
            devices.append(device)
            parts, by_part = _parts(measured, weights)
            rows.append(np.vstack([blend(activities, weights), parts], dtype=np.float16))
            part_traits.append(by_part)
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
        liveliest = np.nan_to_num(np.fmax.reduce([row[0] for row in rows]), nan=-50)
        stirring[np.argsort(-liveliest, stable=True)[:FEWEST_COLUMNS]] = True
    latest = stirring & (np.cumsum(stirring[::-1])[::-1] <= MOST_COLUMNS)
    columns = np.flatnonzero(latest | (grid.seconds < SLOT))
    kept = np.array([row.take(columns, 1) for row in rows], np.float16).reshape(len(rows), 4, len(columns))
    return Activity(
        devices,
        grid.starts[columns].astype(float),
        grid.seconds[columns].astype(float),
        kept[:, 0].astype(np.float32),
        kept[:, 1:].swapaxes(0, 1).copy(),
        moving,
        np.reshape(traits, (-1, 6)),
        np.reshape(part_traits, (-1, 2, 4)).swapaxes(0, 1),
        scales,
    )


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


def _parts(measured: Mapping[Link, _Measured], weights: Sequence[float]) -> tuple[Floats, Floats]:
    """One device's `parts` and `part_traits`."""
    columns = len(next(iter(measured.values())).activity)
    parts, traits = np.full((3, columns), np.nan, np.float32), np.full((2, 4), np.nan)
    for part in {int(link.kind == "rssi") for link in measured}:
        chosen = [(link.kind == "rssi") == part for link in measured]
        own, says = list(compress(measured.values(), chosen)), list(compress(weights, chosen))
        parts[part] = blend([one.activity for one in own], says)
        traits[part] = blend([one.traits[:4] for one in own], says)
        if part:
            parts[2] = blend([one.dips for one in own], says)
    return parts, traits


def _measure_link(link: Link, grid: Grid, since: float) -> _Measured | None:
    """From this moment on."""
    series = grid.series(link)
    heard = np.flatnonzero((series.count > 0) & np.isfinite(series.variance) & (grid.starts >= since))
    variance, count, levels = series.variance[heard], series.count[heard], series.level[heard]
    if len(heard) < FEWEST_WINDOWS or count.sum() < FEWEST_FRAMES:
        return None
    scale, hum = fit_scale(link, variance, count, _quantile(grid.seconds[heard], 0.5))
    usual = _usual_levels(levels)
    activity, deviations, dips = np.full((3, len(grid.starts)), np.nan, np.float32)
    activity[heard] = scale.activity(variance, count, scale.floor)
    deviations[heard] = (variance / hum - 1) * np.sqrt(count) / scale.spread
    dips[heard] = levels - usual
    relative_peak = scale.peak / (75 if link.kind == "rssi" else 1)  # from dB squared to a share of the amplitude
    level = _quantile(usual[::STEADY_LEVEL], 0.5) / 10
    traits = [np.log(scale.peak / scale.noise), np.log(relative_peak), level, np.log(count.mean()), link.kind == "rssi"]
    return _Measured(scale._replace(level=float(usual[-1])), activity, deviations, dips, np.array(traits))


def _usual_levels(levels: Floats) -> Floats:
    """For each window, the median level of the stretch that it is in."""
    stretches = max(1, len(levels) // STEADY_LEVEL)
    size, spare = divmod(len(levels), stretches)
    medians = np.sort(levels[spare:].reshape(stretches, size))[:, size // 2]
    return np.asarray(medians[np.maximum(np.arange(len(levels)) - spare, 0) // size])
