"""Groups from the odds that pairs share a room, with ids that persist."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from ..types.arrays import Floats

JOIN_CHANCE = 0.3
"""Two groups are one if their devices share a room with this mean probability.

It is below a half because the far corners of one room look little alike.
"""


def cluster(alike: Floats, count: int | None = None) -> list[list[int]]:
    """Group rows by average linkage on the probabilities, into `count` groups if that is given."""
    if len(alike) < 2:
        return [[row] for row in range(len(alike))]
    tree = linkage(1 - alike[np.triu_indices(len(alike), 1)].astype(np.float64).clip(0, 1), "average")
    labels = fcluster(tree, count, "maxclust") if count else fcluster(tree, 1 - JOIN_CHANCE, "distance")
    return [np.flatnonzero(labels == label).tolist() for label in dict.fromkeys(labels.tolist())]


def belonging(alike: Floats, groups: Sequence[Sequence[int]]) -> Floats:
    """Return the probability that each device is with the rest of its group or, if it is alone, with no one."""
    others = alike * (1 - np.eye(len(alike)))
    chances = 1 - others.max(1, initial=0)
    for group in groups:
        if len(group) > 1:
            chances[group] = others[np.ix_(group, group)].sum(1) / (len(group) - 1)
    return np.asarray(chances)


def number(groups: Sequence[Sequence[str]], before: Mapping[str, int]) -> dict[str, int]:
    """Return each device's group id. An old id goes to the group with most of its devices."""
    overlaps = Counter(
        (index, before[device]) for index, group in enumerate(groups) for device in group if device in before
    )
    ids: dict[int, int] = {}
    for (index, old), _ in overlaps.most_common():
        if index not in ids and old not in ids.values():
            ids[index] = old
    last = max(before.values(), default=0)
    for index in range(len(groups)):
        if index not in ids:
            ids[index] = last = last + 1
    return {device: ids[index] for index, group in enumerate(groups) for device in group}
