"""Joins stretches of speech into voices, most alike first, until one is left.

Ward's method makes more groups than there can be people. From there a small network picks the two groups that are
likeliest to be one person, since distance alone would join two calm people before it joined one person's moods.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .likeness import WANDER, Likeness, squared_distances
from .spectra import Floats, Integers

MAX_SPEAKERS = 14
FIRST_GROUPS = 18
"""Enough for MAX_SPEAKERS, with a few to spare for noises and moods."""

type Judge = Callable[[dict[str, Floats]], Floats]
"""From the features of pairs of groups to the log odds that each pair is one person."""


@dataclass(frozen=True)
class Partition:
    """One way to share the stretches among voices. The other arrays have a row for each pair of voices."""

    groups: Integers
    """Each stretch's voice, numbered from 0 without gaps."""
    smaller: Integers
    larger: Integers
    features: dict[str, Floats]
    log_odds: Floats
    """That the two are really one person."""


def first_groups(likeness: Likeness) -> Integers:
    """Return each stretch's group among at most FIRST_GROUPS, by Ward's method and then by reassignment."""
    distances, sizes = squared_distances(likeness.products), likeness.sizes.copy()
    groups = np.arange(len(sizes))
    np.fill_diagonal(distances, np.inf)
    for _ in range(len(sizes) - FIRST_GROUPS):
        # Each distance is held against what chance gives two samples of one voice.
        kept, gone = divmod(int((distances / (1 / sizes[:, None] + 1 / sizes + WANDER)).argmin()), len(sizes))
        share = sizes[gone] / (sizes[kept] + sizes[gone])
        # Lance and Williams's update, for the distances from the joint centre.
        joint = (1 - share) * distances[kept] + share * distances[gone] - share * (1 - share) * distances[kept, gone]
        distances[kept] = distances[:, kept] = joint
        distances[gone] = distances[:, gone] = np.inf
        sizes[kept] += sizes[gone]
        groups[groups == gone] = kept
    return _reassign(likeness, np.unique(groups, return_inverse=True)[1])


def partitions(likeness: Likeness, groups: Integers, judge: Judge) -> list[Partition]:
    """Return the partitions into 1, 2, 3... voices, up to the given groups, found by joining a pair at a time."""
    found: list[Partition] = []
    while True:
        smaller, larger, features = likeness.pairs(groups)
        found.insert(0, Partition(groups, smaller, larger, features, judge(features)))
        if not len(smaller):
            return found
        best = found[0].log_odds.argmax()
        joined = np.where(groups == smaller[best], larger[best], groups)
        groups = _reassign(likeness, joined - (joined > smaller[best]))


def _reassign(likeness: Likeness, groups: Integers) -> Integers:
    """Move each stretch to the group that it fits best, judging its own group without it. No group is emptied."""
    weights = likeness.sizes[:, None]
    members = np.eye(groups.max() + 1)[groups] * weights
    sizes = members.sum(axis=0)
    with_centres = likeness.products @ members / sizes
    centre_lengths = (members * with_centres).sum(axis=0) / sizes
    distances = np.diag(likeness.products)[:, None] + centre_lengths - 2 * with_centres
    rest = (sizes - members).clip(1e-6)
    misfit = distances * (sizes / rest) ** 2 / (1 / weights + 1 / rest + WANDER)
    moved: Integers = np.where(rest <= 1e-6, -1, misfit).argmin(axis=1)
    return moved if len(set(moved.tolist())) == len(sizes) else groups
