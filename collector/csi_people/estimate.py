"""Weighs each possible number of speakers, and gives the best one and a range.

The speakers are the voices that were told apart, plus those who said too little to be: a word over someone else's turn.
"""

import math
from collections.abc import Sequence

import numpy as np

from .clustering import MAX_SPEAKERS, Partition
from .likeness import Likeness
from .pieces import Pieces
from .spectra import Floats, runs
from .speech import MAX_LOCAL_VOICES
from .weights import Weights

FEW_PIECES, MANY_PIECES = 15, 70
"""The neighbour graph says little about few pieces, so some features gain weight between these numbers."""
SURELY_SAME, UNSEPARATED = 5, -2
"""The log odds and the separation of two halves of one calm voice."""
MISSED_SPEAKERS, MISSED_HALVING_PIECES = 0.8, 15
"""The mean number of speakers of whom the models notice nothing, and the amount of speech that halves it.

Real listeners murmur a word more softly than simulated ones do. Chosen on half-minute excerpts of meetings.
"""
COVERAGE = 0.87
"""A range grows by whole people until it holds this much probability, so it mostly holds a good deal more."""


def voice_features(likeness: Likeness, partitions: Sequence[Partition], pieces: int) -> dict[str, Floats]:
    """Describe each of `partitions`, which are into 1, 2, 3... voices. A weighted sum is the log of its odds.

    The right partition's closest pair is still two people, while that of the next one is a single person.
    """
    count, splits = min(len(partitions), MAX_SPEAKERS), partitions[1:]
    # One voice has no pair, and past the last partition there is nothing left to split.
    same = np.array([0, *(split.log_odds.max() for split in splits), SURELY_SAME])
    separation = np.array(
        [0, *(split.features["separation"][split.log_odds.argmax()] for split in splits), UNSEPARATED]
    )
    # A group of mixed or noisy stretches is nobody's for sure, yet surely somebody's: its odds add up.
    spare = np.array([0, *(np.log(np.bincount(split.smaller, np.exp(split.log_odds)).max()) for split in splits)])
    eigenvalues, number = likeness.eigenvalues(count + 1), np.arange(1, count + 1)
    logarithms = np.log(eigenvalues + 0.05)
    features = {
        "number": number,
        "log_number": np.log(number),
        "number_by_speech": number * np.log(pieces / MANY_PIECES),
        "alone": number == 1,
        "same": same[:count],
        "next_same": same[1 : count + 1],
        "sum_of_same": same[:count].cumsum(),
        "separation": separation[:count],
        "next_separation": separation[1 : count + 1],
        "sum_of_separation": separation[:count].cumsum(),
        "sum_of_spare": spare[:count].cumsum(),
        "sum_of_bounded_spare": np.tanh(spare[:count] / 2).cumsum(),
        "eigengap": np.diff(eigenvalues),
        "log_eigengap": np.diff(logarithms),
        "sum_of_eigenvalues": logarithms[:count].cumsum(),
    }
    many = np.interp(pieces, (FEW_PIECES, MANY_PIECES), (0, 1))
    blended = ("alone", "next_same", "sum_of_same", "eigengap", "log_eigengap")
    return features | {f"{name}_if_many": many * features[name] for name in blended}


def unheard_features(pieces: Pieces) -> dict[str, Floats]:
    """Describe the chance of further speakers, beside 1, 2, 3... voices. A weighted sum is the log of their mean."""
    number, overlaps = np.arange(1, MAX_SPEAKERS + 1), runs(pieces.labels > MAX_LOCAL_VOICES)
    features = {
        "constant": 1,
        "log_number": np.log(number),
        "alone": number == 1,
        "speech": np.log(len(pieces.spans)),
        "overlaps": np.log1p(len(overlaps)),
    }
    return {name: np.broadcast_to(values, number.shape).astype(float) for name, values in features.items()}


def chances(voices: dict[str, Floats], pieces: Pieces, weights: Weights) -> Floats:
    """Return the probability of each number of voices told apart, from 1 (rows), and of speakers, from 0 (columns)."""
    scores = np.column_stack(list(voices.values())) @ weights.voices
    means = np.exp(np.column_stack(list(unheard_features(pieces).values()))[: len(scores)] @ weights.unheard)
    means += MISSED_SPEAKERS / (1 + len(pieces.spans) / MISSED_HALVING_PIECES)
    table = np.zeros((len(scores), MAX_SPEAKERS + 1))
    for told, (odds, mean) in enumerate(zip(np.exp(scores - scores.max()), means, strict=True), start=1):
        poisson = [mean**more * math.exp(-mean) / math.factorial(more) for more in range(MAX_SPEAKERS + 1 - told)]
        table[told - 1, told:] = odds * np.array(poisson)
    return np.asarray(table / table.sum())


def choose(probabilities: Floats) -> tuple[int, int, int]:
    """Return the median number of speakers, and the ends of a range that holds at least COVERAGE."""
    padded = np.append(probabilities, 0)
    best = low = high = int(np.searchsorted(padded.cumsum(), 0.5))
    while padded[low : high + 1].sum() < COVERAGE:
        downward = low > 1 and padded[low - 1] >= padded[high + 1]
        low, high = (low - 1, high) if downward else (low, high + 1)
    return best, low, high
