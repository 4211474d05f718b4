"""Fits the speaker count's weights on simulated conversations, and writes collector/csi_people/weights.json.

    python -m research.speakers.fit FOLDER

FOLDER holds speech/adult_* and speech/child_* (a minute of one calm voice each), noise/*, and one_microphone/ with
the recordings that corpus.ACTORS names. The table that it prints is cross-validated: each half of the readers is
scored with weights fitted on the other half, and each actor with the mood axes of the others.
"""

import argparse
import json
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import PoissonRegressor
from sklearn.neural_network import MLPClassifier

from csi_people import clustering, estimate, models, weights
from csi_people.auto import undisturbed
from csi_people.likeness import Likeness, voiceprints
from csi_people.pieces import Cutter, Pieces
from csi_people.spectra import Flags, Floats, Integers
from csi_people.speech import FRAMES_PER_SECOND
from csi_people.weights import Weights

from . import corpus
from .scores import HEADING, score_line

MOOD_AXES = 6
MOOD_VARIANCE = 0.008
"""Along a mood axis with this variance, distances shrink by the root of two. Words alone give about as much."""
EXCERPT_SECONDS = (30, 60)
MIN_SPOKEN_FRAMES = 30
"""Whoever says less in an excerpt is not one of its speakers."""
IMPORTANCE = {"even": 4, "uneven": 2, "lively": 2, "acted": 2}
"""Excerpts outnumber whole conversations and have fewer speakers, which would bias large groups' counts downwards."""
UNITS, NETWORKS = 8, 3
"""The pair network is the mean of this many small ones, which steadies it."""

type Features = dict[str, Floats]


@dataclass(frozen=True)
class Case:
    """A conversation or a part of one, with the truth."""

    kind: str
    half: int
    pieces: Pieces
    likeness: Likeness
    groups: Integers
    frames: Floats
    """How long each speaker talks in each stretch, (stretches, speakers)."""
    speakers: int

    @property
    def voices(self) -> int:
        """The speakers who have a stretch of their own."""
        return min(len(set(self.frames.argmax(axis=1))), int(self.groups.max()) + 1)


def mood_axes(actors: Sequence[Floats]) -> Floats:
    """Return the principal directions in which each actor's pieces differ among themselves, as `Likeness` wants."""
    deviations = np.concatenate([own - own.mean(axis=0) for own in actors])
    _, singular, axes = np.linalg.svd(deviations, full_matrices=False)
    variances = singular[:MOOD_AXES, None] ** 2 / len(deviations)
    return np.asarray(axes[:MOOD_AXES] * np.sqrt(1 - (1 + variances / MOOD_VARIANCE) ** -0.5))


def excerpts(heard: corpus.Heard, rng: np.random.Generator) -> Iterator[tuple[str, Flags]]:
    """Yield the frames of the whole conversation, of shorter parts, and of the talk among some of its speakers."""
    frames, speakers = heard.talking.shape
    style = heard.kind if heard.kind in ("talk", "acted") else "reading"
    yield heard.kind, np.ones(frames, bool)
    for seconds in EXCERPT_SECONDS:
        since = np.arange(frames) - rng.integers(max(1, frames - seconds * FRAMES_PER_SECOND))
        yield f"{seconds} s of {style}", (since >= 0) & (since < seconds * FRAMES_PER_SECOND)
    if speakers > 1:
        absent = rng.permutation(speakers)[: rng.integers(1, speakers)]
        yield "some speakers", heard.talking[:, absent].sum(axis=1) == 0


def cases(heard: corpus.Heard, axes: Floats, rng: np.random.Generator) -> Iterator[Case]:
    """Yield the excerpts of a conversation in which speech was found."""
    for kind, kept in excerpts(heard, rng):
        inside = np.array([kept[start:end].all() for start, end in heard.pieces.spans])
        if inside.any():
            pieces = undisturbed(replace(heard.pieces.select(inside), labels=heard.pieces.labels * kept))
            frames = np.array([heard.talking[start:end].sum(axis=0) for start, end in pieces.stretch_spans()])
            speakers = int((heard.talking[kept].sum(axis=0) >= MIN_SPOKEN_FRAMES).sum())
            likeness = Likeness(pieces, axes)
            yield Case(kind, heard.half, pieces, likeness, clustering.first_groups(likeness), frames, max(1, speakers))


def by_distance(features: Features) -> Floats:
    """Judge pairs as Ward's method would, for want of a network."""
    return -features["separation"]


def examples(case: Case, partitions: Sequence[clustering.Partition]) -> Floats:
    """Return rows of features, then 1 for one person. Only the likeliest pairs matter, since only they are joined."""
    rows = []
    for partition in partitions[1:]:
        owners = (np.eye(partition.groups.max() + 1)[partition.groups].T @ case.frames).argmax(axis=1)
        table = np.column_stack([*partition.features.values(), owners[partition.smaller] == owners[partition.larger]])
        order = np.argsort(-partition.log_odds)
        rows.append(table[[*order[:3], *order[3:][len(order) // 5 :][:1]]])
    return np.concatenate(rows) if rows else np.zeros((0, len(partitions[0].features) + 1))


def fit_pairs(table: Floats, networks: int = NETWORKS) -> Weights:
    """Fit the pair network, and fold the scaling of its inputs into its first layer."""
    features, same = table[:, :-1], table[:, -1]
    centre, scale = features.mean(axis=0), features.std(axis=0)
    hidden, output, bias = [], [], 0.0
    for seed in range(networks):
        network = MLPClassifier(
            (UNITS,), "tanh", alpha=0.3, batch_size=512, learning_rate_init=0.01, max_iter=25, random_state=seed
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit((features - centre) / scale, same)
        first = network.coefs_[0] / scale[:, None]
        hidden.append(np.vstack([first, network.intercepts_[0] - centre @ first]))
        output += list(network.coefs_[1][:, 0] / networks)
        bias += network.intercepts_[1][0] / networks
    unfitted = np.zeros(0)
    return Weights(unfitted, np.hstack(hidden), np.array([*output, bias]), unfitted, unfitted)


def fit_voices(chosen: Sequence[Case], evidence: Sequence[Features]) -> Floats:
    """Fit a conditional logistic regression, lightly regularised."""
    tables = [np.column_stack(list(features.values())) for features in evidence]
    table = np.array([np.pad(rows, ((0, clustering.MAX_SPEAKERS - len(rows)), (0, 0))) for rows in tables])
    lengths = np.array([len(rows) for rows in tables])
    absent = np.where(np.arange(table.shape[1]) < lengths[:, None], 0, -np.inf)
    right = np.arange(len(table)), np.minimum([case.voices for case in chosen], lengths) - 1
    importance = np.array([IMPORTANCE.get(case.kind, 1) for case in chosen])

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax(table @ weights + absent, axis=1)
        slope = np.tensordot(importance[:, None] * np.exp(logs), table) - importance @ table[right]
        return float(0.1 * weights @ weights - importance @ logs[right]), slope + 0.2 * weights

    return np.asarray(minimize(loss, np.zeros(table.shape[2]), jac=True, method="BFGS").x)


def fit_unheard(chosen: Sequence[Case]) -> Floats:
    """Fit a Poisson regression of the speakers who have no stretch of their own."""
    rows = [[values[case.voices - 1] for values in estimate.unheard_features(case.pieces).values()] for case in chosen]
    more = [max(0, case.speakers - case.voices) for case in chosen]
    return np.asarray(PoissonRegressor(alpha=1e-4, fit_intercept=False, max_iter=1000).fit(rows, more).coef_)


def fit(every: Sequence[Case], axes: Floats) -> Weights:
    """Fit all the weights, and print how each half of the cases fares with those of the other."""
    halves = [[case for case in every if case.half == half] for half in (0, 1)]

    def merged(case: Case, judge: clustering.Judge) -> list[clustering.Partition]:
        return clustering.partitions(case.likeness, case.groups, judge)

    # The network must judge the pairs that its own choices lead to, so it is fitted twice.
    first = fit_pairs(np.concatenate([examples(case, merged(case, by_distance)) for case in every[::3]]), networks=1)
    tables = [np.concatenate([examples(case, merged(case, first.same_voice)) for case in half]) for half in halves]
    others = [fit_pairs(table) for table in tables[::-1]]
    evidence = [
        [estimate.voice_features(c.likeness, merged(c, other.same_voice), len(c.pieces.spans)) for c in half]
        for half, other in zip(halves, others, strict=True)
    ]
    results: dict[str, list[tuple[int, int, int, int]]] = {}
    for own, other in ((0, 1), (1, 0)):
        fitted = replace(first, voices=fit_voices(halves[other], evidence[other]), unheard=fit_unheard(halves[other]))
        for case, features in zip(halves[own], evidence[own], strict=True):
            table = estimate.chances(features, case.pieces, fitted)
            results.setdefault(case.kind, []).append((case.speakers, *estimate.choose(table.sum(axis=0))))
    print(HEADING, *(score_line(kind, results[kind]) for kind in sorted(results, reverse=True)), sep="\n")
    voices = fit_voices([*halves[0], *halves[1]], [*evidence[0], *evidence[1]])
    return replace(fit_pairs(np.concatenate(tables)), mood_axes=axes, voices=voices, unheard=fit_unheard(every))


def save(fitted: Weights, example: Case) -> None:
    """Write the weights under a header, replacing the old file in one step."""
    partitions = clustering.partitions(example.likeness, example.groups, fitted.same_voice)
    header = {
        "version": 1,
        "seeds": [0, corpus.CONVERSATIONS - 1],
        "actors": corpus.ACTORS,
        "pair_features": list(partitions[-1].features),
        "voice_features": list(estimate.voice_features(example.likeness, partitions, 1)),
        "unheard_features": list(estimate.unheard_features(example.pieces)),
    }
    stored = header | {name: values.round(4).tolist() for name, values in vars(fitted).items()}
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in stored.items())
    (draft := weights.PATH.with_suffix(".tmp")).write_text(f"{{\n{lines}\n}}\n")
    draft.replace(weights.PATH)


def main() -> None:
    """Hear the conversations, or read them from the cache, and fit."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--cache",
        type=Path,
        default=models.default_folder().with_name("conversations"),
        help="empty it after a change to pieces.py or to the simulation (default: %(default)s)",
    )
    args = parser.parse_args()
    conversations, cutter = list(corpus.heard(args.folder, args.cache)), Cutter(models.default_folder())
    found = {actor: cutter.pieces(corpus.load(corpus.actor_path(args.folder, actor))) for actor in corpus.ACTORS}

    @cache
    def axes_without(*actors: str) -> Floats:
        return mood_axes([voiceprints(pieces) for actor, pieces in found.items() if pieces and actor not in actors])

    rng = np.random.default_rng(0)
    every = [case for heard in conversations for case in cases(heard, axes_without(*heard.actors), rng)]
    save(fit(every, axes_without()), every[0])


if __name__ == "__main__":
    main()
