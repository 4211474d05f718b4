"""Scenes: one view's activity during guided walks or during ordinary life, and how much each moment of it tells."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from .activity import Activity
from .grid import SLOT, Floats

FEWEST_COLUMNS = 4
LANDMARKS = 256
RUN = 9
"""Columns. Moments are chosen in runs of about this many or more, since what comes before and after one tells too."""


@dataclass(frozen=True, slots=True)
class Scene:
    activity: Activity
    rarity: Floats
    """(columns,): the log of each one's weight. Rare situations count for as much as common ones, faint ones little."""
    together: bool
    """Whether it is what all receivers hear, and not one of several."""

    @property
    def walk(self) -> bool:
        return bool(self.activity.seconds[0] < SLOT)

    def during(self, columns: NDArray[np.intp]) -> Scene:
        return Scene(self.activity.during(columns), self.rarity[columns], self.together)

    def best(self, count: int) -> Scene:
        """At most this many columns: those of life that tell most, or the latest of walks."""
        worth = self.activity.starts if self.walk else uniform_filter1d(np.exp(self.rarity), RUN)
        return self if len(worth) <= count else self.during(np.sort(np.argsort(-worth, stable=True)[:count]))


def set_scenes(views: Sequence[Activity]) -> list[Scene]:
    """The scenes of each view that has any, or none if the first, in which all receivers are together, has none."""
    scenes = []
    for view in views:
        for columns in (view.seconds < SLOT, view.seconds >= SLOT):
            if len(view.devices) > 1 and columns.sum() >= FEWEST_COLUMNS:
                activity = view.during(np.flatnonzero(columns))
                scenes.append(Scene(activity, _rarity(activity.values), view is views[0]))
    return scenes if scenes and scenes[0].together else []


def share_columns(scenes: Sequence[Scene], most: int) -> list[Scene]:
    """The best of each scene, with this many columns in all. What a short scene leaves goes to the others."""
    sizes = np.sort([len(scene.rarity) for scene in scenes])
    each = ((most - sizes.cumsum() + sizes) // np.arange(len(sizes), 0, -1)).max()
    return [scene.best(int(each)) for scene in scenes]


def filled(values: Floats) -> Floats:
    """(devices, columns) activity with a neutral guess in its gaps: the device's own mean, following the home's."""
    heard = np.isfinite(values)
    level = np.where(heard, values, np.float32(0))
    own = np.where(heard.any(1), level.sum(1) / np.maximum(heard.sum(1), 1), -3).astype(np.float32)[:, None]
    home = ((level - own) * heard).sum(0) / np.maximum(heard.sum(0, np.float32), 1)
    return np.where(heard, level, own + home)


def _rarity(values: Floats) -> Floats:
    """The balance of situations of Ishida et al. (2025), without its randomness."""
    share = np.exp(filled(values) / 2)
    strength = share.max(0)
    share /= np.linalg.norm(share, axis=0)
    total = np.cumsum(np.minimum(strength, 1), dtype=np.float64)
    landmarks = np.searchsorted(total, (np.arange(LANDMARKS) + 0.5) / LANDMARKS * total[-1])
    apart = np.maximum(1 - share[:, landmarks].T @ share, 0)
    crowding = np.exp(apart / -(0.15 * apart.mean() + 1e-6)).mean(0) + 1 / LANDMARKS
    return np.asarray(np.log(crowding**-0.7 * np.minimum(strength, 0.7)), np.float32)
