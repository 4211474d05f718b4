"""Activity: how much each device's channel is disturbed, from all of its links, on the scale of `scale.py`."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..types.arrays import Floats, Indices
from ..types.records import Link
from .grid import WALK_COLUMN_SECONDS, Grid
from .scale import MOVEMENT_DEVIATIONS, Measured, Scale, Trait, measure_link

type Breaks = Mapping[tuple[str, str], Sequence[float]]
"""By receiver and device: the moments, in order, at which either of them moved. A new scale is fitted from each."""

MIN_COLUMNS = 30
"""With less movement than this, the liveliest windows still give a guess at the groups."""
MAX_COLUMNS = 12000
"""The latest windows with movement that are used, besides those of guided walks: 33 hours of it."""
MAX_VIEWS = 12
"""Receivers that are also looked at alone."""
MAX_VIEW_DEVICES = 650
"""The devices of those views together, which time and memory grow with: five views of a home of 150 devices."""
RECEIVER_EVENNESS = 0.75
"""A receiver's weights are divided by their sum to this power. At 1 all would count alike; at 0 the best would rule."""


class Part(IntEnum):
    """The rows of `Activity.parts`.

    A body close to a device or to the straight path changes all subcarriers and antennas alike, so it shows in the
    level and hardly in the shape.
    """

    SHAPE = 0
    """The activity of the channel's shape alone."""
    LEVEL = 1
    """The activity of the signal level alone."""
    DIP = 2
    """The signal level less its usual value, in dB."""


@dataclass(frozen=True, slots=True)
class Activity:
    """The devices that can be measured, in the columns in which anything moved."""

    devices: list[str]
    starts: Floats
    seconds: Floats
    """(columns,): when each starts, in epoch seconds, and how long it is."""
    values: Floats
    """(devices, columns), NaN in gaps."""
    parts: Floats
    """(`Part`, devices, columns), NaN in gaps."""
    moving: Floats
    """(devices,): the number of columns in which each saw movement."""
    traits: Floats
    """(devices, `Trait`)."""
    part_traits: Floats
    """(2, devices, 4): the traits before `Trait.LEVEL_ONLY`, of `Part.SHAPE` and of `Part.LEVEL`, or NaN."""
    scales: dict[Link, Scale]
    receiver: str | None = None
    """The one receiver that heard this, or None for all of them together."""

    @property
    def depth(self) -> Floats:
        """How far below 0 each device's activity is in a still home."""
        return self.traits[:, Trait.DEPTH]

    @property
    def walk(self) -> NDArray[np.bool_]:
        """Whether each column is made of windows that are marked as a guided walk's."""
        return np.asarray(self.seconds == WALK_COLUMN_SECONDS)

    def of(self, chosen: Container[str]) -> Activity:
        """Return the activity of some of the devices."""
        keep = [row for row, device in enumerate(self.devices) if device in chosen]
        return self.rows(keep, [self.devices[row] for row in keep])

    def rows(self, keep: list[int], devices: list[str]) -> Activity:
        """Return copies of these rows, under these names."""
        own = {name: getattr(self, name)[keep] for name in ("values", "moving", "traits")}
        return replace(self, devices=devices, parts=self.parts[:, keep], part_traits=self.part_traits[:, keep], **own)

    def forget(self, row: int, columns: NDArray[np.bool_]) -> None:
        """Make gaps of some of a device's columns, in place."""
        self.values[row, columns] = self.parts[:, row, columns] = np.nan
        # Which columns showed movement is not kept, so those that stand out from its floor are counted instead.
        stirred = self.values[row] > np.log(MOVEMENT_DEVIATIONS) - self.depth[row]
        self.moving[row] = min(self.moving[row], stirred.sum())

    def during(self, columns: Indices) -> Activity:
        """Return a copy of some of the columns."""
        names = ("starts", "seconds", "values", "parts")
        own = {name: getattr(self, name).take(columns, -1) for name in names}
        return replace(self, moving=self.moving.copy(), **own)


class _View:
    """Gathers devices, as one receiver hears them or as all do."""

    def __init__(self, grid: Grid, receiver: str | None) -> None:
        self._grid, self._receiver = grid, receiver
        self._devices: list[str] = []
        self._rows: list[Floats] = []
        self._seen: list[NDArray[np.bool_]] = []
        self._votes = np.zeros(len(grid.starts), np.uint16)
        self._traits: list[Sequence[float]] = []
        self._part_traits: list[Floats] = []
        self.scales: dict[Link, Scale] = {}

    def add(self, device: str, links: Sequence[Measured], sums: Floats) -> None:
        """Take in a device's links, with what `_sums` gives for them."""
        shape_weight, shape, level_weight, level, dip_weight, dip, deviations = sums
        with np.errstate(invalid="ignore"):  # Where no link was heard, 0 / 0 gives the NaN of a gap.
            weight = shape_weight + level_weight
            row = [(shape + level) / weight, shape / shape_weight, level / level_weight, dip / dip_weight]
            above = deviations / weight
        self._devices.append(device)
        self._rows.append(np.array(row, np.float16))
        self._seen.append(above > MOVEMENT_DEVIATIONS)
        self._votes += self._seen[-1]
        self._votes += above > 2 * MOVEMENT_DEVIATIONS
        self._traits.append([*_mean_traits(links), min(len({one.link.receiver for one in links}), 3)])
        kinds = ([one for one in links if _part(one.link) is part] for part in (Part.SHAPE, Part.LEVEL))
        self._part_traits.append(np.array([_mean_traits(own)[: Trait.LEVEL_ONLY] for own in kinds]))
        self.scales |= {one.link: one.scale for one in links}

    def finish(self) -> Activity:
        """Return what has been gathered, in the columns that matter."""
        grid, rows, self._rows = self._grid, self._rows, []
        # Something stirs when two devices see it, or one sees it plainly. Noise seldom does that twice in a row.
        stirring = self._votes >= 2
        lasting = stirring & np.roll(stirring, 1)
        moving = np.array([np.count_nonzero(seen & lasting) for seen in self._seen], np.float32)
        if rows and stirring.sum() < MIN_COLUMNS:
            liveliest = np.nan_to_num(np.fmax.reduce([row[0] for row in rows]), nan=-np.inf)
            stirring[np.argsort(-liveliest, stable=True)[:MIN_COLUMNS]] = True
        latest = stirring & (np.cumsum(stirring[::-1])[::-1] <= MAX_COLUMNS)
        columns = np.flatnonzero(latest | (grid.seconds == WALK_COLUMN_SECONDS))
        values = np.empty((len(rows), len(columns)), np.float32)
        parts = np.empty((len(Part), *values.shape), np.float16)
        for number, row in enumerate(rows):
            values[number], parts[:, number] = row[0, columns], row[1:].take(columns, 1)
        return Activity(
            self._devices,
            grid.starts[columns].astype(float),
            grid.seconds[columns].astype(float),
            values,
            parts,
            moving,
            np.reshape(self._traits, (-1, len(Trait))),
            np.reshape(self._part_traits, (-1, 2, Trait.LEVEL_ONLY)).swapaxes(0, 1),
            self.scales,
            self._receiver,
        )


def measure(grid: Grid, since: Mapping[str, float]) -> Activity:
    """Return each device's activity since its own moment, as all receivers hear it together."""
    return measure_views(grid, since, max_views=0)[0]


def measure_views(
    grid: Grid, since: Mapping[str, float], breaks: Breaks | None = None, max_views: int = MAX_VIEWS
) -> list[Activity]:
    """Return what all receivers hear together and then, if there are several, what those that hear most do alone.

    Each receiver has its own room and its own rooms on the way, so a mistake in one view is seldom made in another.
    """
    heard = Counter(
        receiver for receiver, _ in dict.fromkeys(link[:2] for own in grid.devices.values() for link in own)
    )
    ranked = heard.most_common(max_views) if len(heard) > 1 else []
    fitting = (np.cumsum([devices for _, devices in ranked]) <= MAX_VIEW_DEVICES).sum()
    together, alone = _View(grid, None), {receiver: _View(grid, receiver) for receiver, _ in ranked[:fitting]}
    for device, by_receiver in _measure_devices(grid, since, breaks or {}):
        sums = {receiver: _sums(links, len(grid.starts)) for receiver, links in by_receiver.items()}
        together.add(device, [one for links in by_receiver.values() for one in links], np.sum([*sums.values()], 0))
        for receiver in by_receiver.keys() & alone.keys():
            alone[receiver].add(device, by_receiver[receiver], sums[receiver])
    measured = [view for view in alone.values() if view.scales]
    several = len({link.receiver for link in together.scales}) > 1
    return [together.finish(), *(view.finish() for view in measured if several)]


def _measure_devices(
    grid: Grid, since: Mapping[str, float], breaks: Breaks
) -> Iterator[tuple[str, dict[str, list[Measured]]]]:
    """Yield each device that can be measured, with its links by receiver, and their weights among each other."""
    for device, links in grid.series():
        by_receiver, begins = defaultdict[str, list[Measured]](list), since.get(device, 0)
        for link, series in links.items():
            moments = [begins, *(at for at in breaks.get((link.receiver, device), ()) if at > begins), np.inf]
            for first, last in pairwise(series.columns.searchsorted(grid.starts.searchsorted(moments))):
                if measured := measure_link(link, series.part(first, last), grid.seconds):
                    by_receiver[link.receiver].append(measured)
        for own in by_receiver.values():
            divisor = sum(one.scale.weight for one in own) ** RECEIVER_EVENNESS
            own[:] = [one._replace(scale=one.scale._replace(weight=one.scale.weight / divisor)) for one in own]
        if by_receiver:
            yield device, by_receiver


def _part(link: Link) -> Part:
    return Part.LEVEL if link.kind == "rssi" else Part.SHAPE


def _sums(links: Sequence[Measured], columns: int) -> Floats:
    """Return (7, columns): for each `Part` its weights and its weighted sum, and then the weighted deviations."""
    sums = np.zeros((2 * len(Part) + 1, columns), np.float32)
    for one in links:
        heard, weight = one.series.columns, np.float32(one.scale.weight)
        where = slice(heard[0], heard[-1] + 1) if heard[-1] - heard[0] < len(heard) else heard  # A slice is faster.
        part = _part(one.link)
        sums[2 * part][where] += weight
        sums[2 * part + 1][where] += weight * one.activity
        sums[-1][where] += weight * one.deviations
        if part is Part.LEVEL:
            has_level = np.isfinite(one.dips)
            sums[2 * Part.DIP][where] += weight * has_level
            sums[2 * Part.DIP + 1][where] += weight * np.where(has_level, one.dips, 0)
    return sums


def _mean_traits(links: Sequence[Measured]) -> Floats:
    """Return the weighted mean of each trait over the links that have it, or NaN."""
    traits = np.reshape([one.traits for one in links], (-1, Trait.RECEIVERS))
    weights = np.isfinite(traits) * np.array([one.scale.weight for one in links])[:, None]
    total = weights.sum(0)
    return np.asarray((np.where(weights > 0, traits, 0) * weights).sum(0) / np.where(total > 0, total, np.nan))
