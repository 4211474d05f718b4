"""Scenes: one view's activity during guided walks or during ordinary life, and how much each moment of it tells."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from ..types.arrays import Floats, Indices
from .activity import Activity

MIN_SCENE_COLUMNS = 4
"""Fewer moments than this show no likeness between devices."""
RUN_COLUMNS = 9
"""Moments are chosen in runs of about this many or more, since what comes before and after one tells too."""
UNHEARD_ACTIVITY = -3
"""Stands in for a device that was never heard. It is about that of a still home."""
LANDMARKS = 256
"""Each moment is compared with this many others, and not with all, to keep the cost linear."""
BANDWIDTH = 0.15
"""Two moments are one situation within this share of the mean distance between moments."""
BALANCE = 0.7
"""A moment's weight is its situation's frequency to the minus this. At 1, a rare glitch would count as a whole room."""
FULL_STRENGTH = 0.7
"""A moment in which the strongest amplitude is below this share of a usual peak counts for that much less."""


@dataclass(frozen=True, slots=True)
class Scene:
    """Either the walks or the ordinary life of one view."""

    activity: Activity
    rarity: Floats
    """(columns,): the log of each one's weight. Rare situations count for as much as common ones, faint ones little."""
    together: bool
    """Whether it is what all receivers hear, and not one of several."""

    @property
    def walk(self) -> bool:
        """Whether it is made of guided walks."""
        return bool(self.activity.walk[0])

    def during(self, columns: Indices) -> Scene:
        """Return a copy of some of the columns."""
        return Scene(self.activity.during(columns), self.rarity[columns], self.together)

    def best(self, count: int) -> Scene:
        """Return at most this many columns: those of life that tell most, or the latest of walks."""
        worth = self.activity.starts if self.walk else uniform_filter1d(np.exp(self.rarity), RUN_COLUMNS)
        return self if len(worth) <= count else self.during(np.sort(np.argsort(-worth, stable=True)[:count]))


def set_scenes(views: Iterable[Activity]) -> list[Scene]:
    """Return each view's scenes, or none at all if the first view, in which all receivers are together, has none."""
    scenes = []
    for number, view in enumerate(views):
        for columns in (view.walk, ~view.walk):
            if len(view.devices) > 1 and columns.sum() >= MIN_SCENE_COLUMNS:
                activity = view.during(np.flatnonzero(columns))
                scenes.append(Scene(activity, _rarity(activity.values), number == 0))
    return scenes if scenes and scenes[0].together else []


def filled(values: Floats) -> Floats:
    """Return (devices, columns) activity with a neutral guess in its gaps: the device's mean, following the home's."""
    heard = np.isfinite(values)
    level = np.where(heard, values, np.float32(0))
    own = np.where(heard.any(1), level.sum(1) / np.maximum(heard.sum(1), 1), UNHEARD_ACTIVITY)
    own = own.astype(np.float32)[:, None]
    home = ((level - own) * heard).sum(0) / np.maximum(heard.sum(0, np.float32), 1)
    return np.where(heard, level, own + home)


def _rarity(values: Floats) -> Floats:
    """Return the log weight of each column: the balance of situations of Ishida et al. (2025), without randomness.

    A situation is the direction of the vector of the devices' amplitudes. Its frequency is a kernel density estimate
    on the cosine distance, and

        weight = frequency ** -BALANCE * min(strongest amplitude, FULL_STRENGTH)
    """
    amplitudes = np.exp(filled(values) / 2)
    strength = amplitudes.max(0)
    amplitudes /= np.linalg.norm(amplitudes, axis=0)
    total = np.cumsum(np.minimum(strength, 1), dtype=np.float64)  # Landmarks are spread evenly over the movement.
    landmarks = np.searchsorted(total, (np.arange(LANDMARKS) + 0.5) / LANDMARKS * total[-1])
    distances = amplitudes[:, landmarks].T @ amplitudes  # This is large, so it is worked on in place.
    np.subtract(1, distances, out=distances).clip(0, out=distances)
    distances /= -(BANDWIDTH * distances.mean() + 1e-6)
    frequency = np.exp(distances, out=distances).mean(0) + 1 / LANDMARKS
    return np.asarray(np.log(frequency**-BALANCE * np.minimum(strength, FULL_STRENGTH)), np.float32)
