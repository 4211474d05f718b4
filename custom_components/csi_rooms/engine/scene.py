"""Activity made ready for comparing devices.

A person disturbs a link in proportion to how well both of its ends reach them. In logarithms the receiver's part is
the same for every device, so what is left after taking away the home's mean tells how near the person is to each.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import grey_opening

from .activity import Activity
from .grid import SLOT, Floats

FEWEST_COLUMNS = 4
LANDMARKS = 256
SITTING = 19
"""Columns. A disturbance that lasts this long, about three minutes, is someone who sits."""


@dataclass(frozen=True, slots=True)
class Scene:
    """Arrays are (devices, columns), with a neutral guess in gaps."""

    activity: Activity
    heard: Floats
    """1, or 0 in gaps."""
    level: Floats
    """Activity."""
    standout: Floats
    """Activity less the home's mean at that moment, and less the device's own mean of that."""
    share: Floats
    """The square root of the device's share of all the disturbance at that moment."""
    nearness: Floats
    """High where the movement is close to the device: it is both strongly disturbed and more so than the others."""
    weights: Floats
    """(columns,), adding up to 1: rare situations count for as much as common ones, and faint ones for little."""

    def moments(self, share: float, span: Floats | None = None) -> Floats:
        """Weights that add up to 1 over each device's own moments: the share of the span that was nearest to it."""
        span = np.ones_like(self.weights) if span is None else span
        ranked = np.sort(self.nearness.compress(span > 0, axis=1))
        counts = np.round(share * (self.heard @ span)).astype(int).clip(4, ranked.shape[1])
        cut = ranked[np.arange(len(ranked)), -counts, None]
        moments = (self.nearness >= cut) * self.heard * (np.sqrt(self.weights) * span)
        return np.asarray(moments / np.maximum(moments.sum(1, keepdims=True), 1e-9))

    def mean_in(self, moments: Floats, values: Floats) -> Floats:
        """(devices, devices): the second's mean in the first's moments, as far as it was heard in them."""
        witnessed = moments @ self.heard.T
        return np.asarray((moments @ (values * self.heard).T + 0.01 * moments @ values.T) / (witnessed + 0.01))

    def sum_around(self, values: Floats, columns: int) -> Floats:
        """At each column, the sum over the movement within this many columns' time on either side."""
        starts, reach = self.activity.starts, columns * self.activity.seconds
        sums = np.zeros((len(values), len(starts) + 1), np.float32)
        np.cumsum(values, axis=1, out=sums[:, 1:])
        first, last = np.searchsorted(starts, starts - reach), np.searchsorted(starts, starts + reach, "right")
        return np.asarray(sums.take(last, axis=1) - sums.take(first, axis=1))

    def around(self, values: Floats, columns: int) -> Floats:
        """The same as a mean, less the mean over all time."""
        counts = self.sum_around(np.ones((1, values.shape[1]), np.float32), columns)
        return self.sum_around(values - values.mean(1, keepdims=True), columns) / counts


@dataclass(frozen=True, slots=True)
class Scenes:
    """The same devices at different times. None where there is too little to compare."""

    walk: Scene | None
    """Guided walks."""
    life: Scene | None
    """All other times."""
    bursts: Scene | None
    """Life without those who sit, whose one spot says little about a room and drowns out those who walk."""

    @property
    def devices(self) -> list[str]:
        return self.main.activity.devices

    @property
    def main(self) -> Scene:
        """The one with most to show."""
        return max(filter(None, (self.walk, self.life)), key=lambda scene: len(scene.weights))


def set_views(activities: Sequence[Activity]) -> list[Scenes]:
    """The scenes of each activity that has any, or none if the first has none."""
    views = [set_scenes(activity) for activity in activities]
    return [view for view in views if view] if views[0] else []


def set_scenes(activity: Activity) -> Scenes | None:
    if len(activity.devices) < 2:
        return None
    walk, life = (
        set_scene(activity.during(columns)) if columns.sum() >= FEWEST_COLUMNS else None
        for columns in (activity.seconds < SLOT, activity.seconds >= SLOT)
    )
    return Scenes(walk, life, life and _bursts(life)) if walk or life else None


def set_scene(activity: Activity) -> Scene:
    heard = np.isfinite(activity.values).astype(np.float32)
    level = np.nan_to_num(activity.values)
    own_mean = np.where(heard.any(1), level.sum(1) / np.maximum(heard.sum(1), 1), np.float32(-3))[:, None]
    home = ((level - own_mean) * heard).sum(0) / np.maximum(heard.sum(0), 1)
    level += (1 - heard) * (own_mean + home)
    share = np.exp(level / 2)
    strength = share.max(0)
    share /= np.linalg.norm(share, axis=0)

    apart = np.maximum(1 - share[:, evenly(np.minimum(strength, 1), LANDMARKS)].T @ share, 0)
    crowding = np.exp(apart / -(0.15 * apart.mean() + 1e-6)).mean(0) + 1 / LANDMARKS
    weights = crowding**-0.7 * np.minimum(strength, 0.7)
    weights /= weights.sum()
    standout = level - level.mean(0)
    standout -= (standout @ weights)[:, None]
    nearness = np.where(heard > 0, standout + 0.5 * level, np.float32(-50))
    return Scene(activity, heard, level, standout, share, nearness, weights)


def _bursts(life: Scene) -> Scene:
    power, quiet = np.exp(life.level), np.exp(-life.activity.depth[:, None], dtype=np.float32)
    lasting = np.exp(grey_opening(life.level, (1, SITTING)))
    burst = np.maximum(power - 1.5 * lasting, 0)
    columns = (burst > np.maximum(3 * quiet, 2 * lasting)).sum(0) >= max(2, min(len(power) / 8, 4))
    if columns.sum() < 20:
        return life
    values = np.where(life.heard > 0, np.log(burst + np.maximum(quiet, 0.01) + 0.3 * lasting), np.float32(np.nan))
    return set_scene(replace(life.activity, values=values).during(columns))


def evenly(weights: Floats, count: int) -> NDArray[np.intp]:
    """Indices drawn in proportion to the weights, with no randomness."""
    total = np.cumsum(weights, dtype=np.float64)
    return np.asarray(np.searchsorted(total, (np.arange(count) + 0.5) / count * total[-1]))
