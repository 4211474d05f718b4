"""k-means, and the silhouette that chooses k."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

STARTS = 10
"""Lloyd's algorithm finds only a local best, so it is run this many times."""
SEED_TRIES = 3
"""Candidates for each centre. Greedy k-means++ usually takes 2 + log(k)."""
MAX_ROUNDS = 100
"""Only a safeguard: so few points settle within some rounds."""


def kmeans(points: NDArray[np.float64], clusters: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Labels for (points, dimensions): the best of several runs of Lloyd's algorithm from k-means++ seeds.

    Labels count from 0 in order of first appearance. Too few distinct points give fewer clusters than were asked for.
    """
    runs = (_lloyd(points, _seeds(points, clusters, rng)) for _ in range(STARTS))
    _, labels = min(runs, key=lambda run: run[0])
    _, first, labels = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[labels]


def silhouette(points: NDArray[np.float64], labels: NDArray[np.intp]) -> float:
    """Rousseeuw's mean silhouette, from -1 to 1, for labels that count from 0. A point that is alone scores 0."""
    member = np.eye(labels.max() + 1)[labels]
    sizes, sums = member.sum(0), cdist(points, points) @ member
    if len(sizes) == 1:
        return 0.0
    own = (sums * member).sum(1) / np.maximum(sizes[labels] - 1, 1)
    other = np.where(member, np.inf, sums / sizes).min(1)
    return float(np.mean((sizes[labels] > 1) * (other - own) / np.maximum(own, other)))


def _seeds(points: NDArray[np.float64], clusters: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """Greedy k-means++: each centre is the best of a few points, drawn by their distance from the centres so far."""
    chosen = [int(rng.integers(len(points)))]
    nearest = cdist(points[chosen], points, "sqeuclidean")[0]
    while len(chosen) < clusters and nearest.any():
        tried = rng.choice(len(points), SEED_TRIES, p=nearest / nearest.sum())
        after = np.minimum(nearest, cdist(points[tried], points, "sqeuclidean"))
        best = after.sum(1).argmin()
        chosen.append(int(tried[best]))
        nearest = after[best]
    return points[chosen]


def _lloyd(points: NDArray[np.float64], centres: NDArray[np.float64]) -> tuple[float, NDArray[np.intp]]:
    """The sum of squared distances to the centres, and the labels."""
    labels = np.full(len(points), -1)
    for _ in range(MAX_ROUNDS):
        distances = cdist(points, centres, "sqeuclidean")
        labels, before = distances.argmin(1), labels
        if np.array_equal(labels, before):
            break
        member = np.eye(len(centres))[labels]
        sizes = member.sum(0)[:, None]
        centres = np.where(sizes, member.T @ points / np.maximum(sizes, 1), centres)
    return float(distances.min(1).sum()), labels
