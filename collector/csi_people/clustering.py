"""How many voices there are among some stretches of speech.

Ward's method proposes one partition for each number. A small logistic model, fitted by a benchmark, weighs
how far apart each partition's closest voices are and where the neighbour graph's spectrum has its gap. Its
probabilities give both the best number and the range.
"""

from dataclasses import dataclass

import numpy as np

from .encoder import WIDTH
from .spectra import Floats, Integers, unit

MOST_SPEAKERS = 14
WANDER = 0.08
"""The variance that no amount of speech averages out of a voice, in units of one piece's."""
NEIGHBOURS = 4
FEW, PLENTY = 25, 95
"""Pieces. The graph says little about few, so there is a set of weights for each, and a blend in between."""
COVERAGE = 0.91
"""A range grows by whole people until it holds this much probability, so it mostly holds a good deal more."""

NOISE_DOUBT = 0.45
"""Log odds against each further voice, when other sounds cover much of the talk."""

WEIGHTS = np.append(
    [2.77, 4.65, -0.72, -0.16, -1.25, 1.46, 2.22, 0.52, -1.35, 5.94, 1.45],
    [6.07, 2.41, 2.74, -1.93, -1.31, 1.23, 0.01, -0.49, 0.44, -0.41, 0.23],
)
"""One for each column of the evidence: with plenty of pieces, and with few."""


@dataclass(frozen=True)
class Candidates:
    """Row k is about there being k + 1 speakers."""

    labels: list[Integers]
    """The speaker of each stretch."""
    evidence: Floats


def candidates(vectors: Floats, stretches: Integers, weights: Floats) -> Candidates:
    """`vectors` and `stretches` have a row for each piece; `weights` is each stretch's length, in pieces."""
    points = _centres(vectors, np.ones(len(vectors)), stretches)[0]
    partitions = [_refine(points, weights, labels) for labels in _ward(points, weights)]
    splits = np.array([np.zeros(6), *(_split(points, weights, labels) for labels in partitions[1:])])
    count = min(len(partitions), MOST_SPEAKERS)
    separation = np.append(splits[:, 1], -1)  # With nothing left to split, as if the next split were a poor one.
    spectrum = _spectrum(vectors, stretches, count + 1)
    columns = [
        splits.cumsum(axis=0)[:count],
        np.arange(count) == 0,
        separation[:count],
        separation[1 : count + 1],
        np.diff(spectrum),
        np.diff(np.log(spectrum + 0.05)),
    ]
    plenty = np.interp(len(vectors), (FEW, PLENTY), (0, 1))
    return Candidates(partitions[:count], np.kron([plenty, 1 - plenty], np.column_stack(columns)))


def choose(evidence: Floats, weights: Floats = WEIGHTS, *, noisy: bool = False) -> tuple[int, int, int]:
    """The median number of speakers, and the ends of a range that holds at least COVERAGE of the probability."""
    scores = evidence @ weights - noisy * NOISE_DOUBT * np.arange(len(evidence))
    chances = np.exp(scores - scores.max())
    chances = np.pad(chances / chances.sum(), 1)  # so that the index is the number of speakers
    best = low = high = int(np.searchsorted(chances.cumsum(), 0.5))
    while chances[low : high + 1].sum() < COVERAGE:
        low, high = (low - 1, high) if low > 1 and chances[low - 1] >= chances[high + 1] else (low, high + 1)
    return best, low, high


def _centres(points: Floats, weights: Floats, labels: Integers) -> tuple[Floats, Floats]:
    members = np.eye(labels.max() + 1)[labels] * weights[:, None]
    sizes = members.sum(axis=0)
    return members.T @ points / sizes[:, None], sizes


def _distances(one: Floats, other: Floats) -> Floats:
    """Squared, between all pairs."""
    return np.asarray(((one**2).sum(axis=1)[:, None] + (other**2).sum(axis=1) - 2 * one @ other.T).clip(1e-6))


def _separations(centres: Floats, sizes: Floats) -> Floats:
    """Each pair's distance, against what chance gives two samples of one voice."""
    table = _distances(centres, centres) / (1 / sizes[:, None] + 1 / sizes + WANDER)
    np.fill_diagonal(table, np.inf)
    return table


def _ward(points: Floats, weights: Floats) -> list[Integers]:
    """The partitions into 1, 2, ... clusters, up to one more than MOST_SPEAKERS."""
    centres, sizes, partitions = points.copy(), weights.copy(), [np.arange(len(points))]
    while len(centres) > 1:
        kept, gone = sorted(divmod(int(_separations(centres, sizes).argmin()), len(centres)))
        centres[kept] = np.average(centres[[kept, gone]], axis=0, weights=sizes[[kept, gone]])
        sizes[kept] += sizes[gone]
        centres, sizes = np.delete(centres, gone, axis=0), np.delete(sizes, gone)
        labels = np.where(partitions[-1] == gone, kept, partitions[-1])
        partitions.append(labels - (labels > gone))
    return partitions[::-1][: MOST_SPEAKERS + 1]


def _refine(points: Floats, weights: Floats, labels: Integers) -> Integers:
    """Moves each stretch to the voice that it fits best, judging its own voice without it."""
    for _ in range(3):
        centres, sizes = _centres(points, weights, labels)
        rest = sizes - np.eye(len(sizes))[labels] * weights[:, None]
        alone, rest = rest < 1e-6, rest.clip(1e-6)
        misfit = _distances(points, centres) * (sizes / rest) ** 2 / (1 / weights[:, None] + 1 / rest + WANDER)
        moved = np.where(alone, 0, misfit).argmin(axis=1)
        if len(set(moved)) < len(sizes):
            break
        labels = moved
    return labels


def _split(points: Floats, weights: Floats, labels: Integers) -> Floats:
    """What speaks for the two closest clusters being two voices: a constant, then logarithms."""
    centres, sizes = _centres(points, weights, labels)
    separations = _separations(centres, sizes)
    one, other = divmod(int(separations.argmin()), len(sizes))
    embedded = ((centres[one] - centres[other])[:WIDTH] ** 2).sum() + 1e-6
    return np.log([np.e, separations[one, other], embedded, 1 / sizes[one] + 1 / sizes[other], len(points), len(sizes)])


def _spectrum(vectors: Floats, stretches: Integers, count: int) -> Floats:
    """The smallest eigenvalues of the Laplacian of the graph that joins each piece to its like in other stretches."""
    directions = unit(vectors - vectors.mean(axis=0))
    together = stretches[:, None] == stretches
    ranks = np.where(together, np.inf, -directions @ directions.T).argsort(axis=1).argsort(axis=1)
    graph = np.exp(-2 * ranks / NEIGHBOURS) * ~together
    graph = (graph + graph.T) / 2 + 0.15 * NEIGHBOURS * together / together.sum(axis=1)
    scale = graph.sum(axis=1) ** -0.5
    values = (1 - np.linalg.eigvalsh(graph * scale * scale[:, None])[::-1]).clip(0)
    return np.pad(values, (0, count), constant_values=1)[:count]
