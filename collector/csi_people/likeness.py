"""Measures how alike the stretches of speech in one recording are, and then any groups of them."""

import numpy as np

from .pieces import PIECE_FRAMES, Pieces
from .spectra import Flags, Floats, Integers, unit
from .speech import CHUNK_STEP_FRAMES, MAX_LOCAL_VOICES

EMBEDDING_POWER = 0.7
"""The encoder's outputs are sparse and skewed. This evens them out, so that no single one decides a distance."""
TIMBRE_WEIGHT, OCTAVE_WEIGHT = 0.1, 0.2
"""Beside the embedding, which has length 1. The three go wrong in different ways."""
WANDER = 0.08
"""The variance that no amount of speech averages out of a voice, in units of one piece's."""
USUAL_SCATTER = 0.3
"""About the squared distance of one piece from the centre of its voice."""
NEIGHBOURS = 4
"""About how many pieces of other stretches each piece is joined to."""


def voiceprints(pieces: Pieces) -> Floats:
    """Return the pieces' embeddings in the form that distances and mood axes apply to."""
    return unit(pieces.embeddings.astype(float) ** EMBEDDING_POWER)


def squared_distances(products: Floats) -> Floats:
    """Turn the dot products of all pairs of points into their squared distances."""
    lengths = np.diag(products)
    return np.asarray((lengths[:, None] + lengths - 2 * products).clip(0))


class Likeness:
    """Square tables over a recording's stretches, from which every feature of a pair of groups follows cheaply.

    `mood_axes` is (axes, embedding width). Row by row, it holds a direction in which one person's embedding moves
    with their mood, with the square root of the share of that movement to ignore as its length.
    """

    def __init__(self, pieces: Pieces, mood_axes: Floats) -> None:
        embeddings, spans = voiceprints(pieces), pieces.stretch_spans()
        moods = embeddings @ mood_axes.T
        voices, timbres = embeddings - moods @ mood_axes, TIMBRE_WEIGHT * pieces.timbres
        vectors = np.column_stack([voices, timbres, OCTAVE_WEIGHT * pieces.octaves])
        vectors -= vectors.mean(axis=0)
        members = np.eye(len(spans))[pieces.stretches].T
        mean = members / members.sum(axis=1, keepdims=True)

        def products(rows: Floats) -> Floats:
            centres = mean @ rows
            return np.asarray(centres @ centres.T)

        self.sizes: Floats = np.minimum(np.diff(spans)[:, 0] / PIECE_FRAMES, members.sum(axis=1) + 0.2)
        """How much speech each stretch holds, in pieces that do not overlap."""
        self.products = products(vectors)
        """The dot products of the stretches' centres."""
        self._parts = np.array([products(voices), products(moods), products(timbres)])
        self._octave, self._decibels = mean @ pieces.octaves, mean @ pieces.decibels
        self._disturbance, self._length = mean @ pieces.disturbance_db, mean @ np.diff(pieces.spans)[:, 0]
        self._energy = mean @ (voices**2).sum(axis=1)
        self._octave_energy = mean @ pieces.octaves**2
        self._together = pieces.stretches[:, None] == pieces.stretches
        self._graph = _neighbours(vectors, self._together)
        self._links = np.array([members @ self._graph @ members.T, *_heard_as(pieces.labels, spans)])

    def pairs(self, groups: Integers) -> tuple[Integers, Integers, dict[str, Floats]]:
        """Describe each pair of groups: return the smaller of each, the larger, and the features by name.

        `groups` numbers each stretch's group, from 0 without gaps. The logarithms, roots and small offsets only bring
        each feature to a range that a small network learns from easily.
        """
        members = np.eye(groups.max() + 1)[groups].T
        sizes = members @ self.sizes
        mean = members * self.sizes / sizes[:, None]
        small, large = np.argsort(sizes, kind="stable")[np.array(np.triu_indices(len(sizes), 1))]
        parts = mean @ self._parts @ mean.T
        voice, mood, timbre = (squared_distances(part)[small, large] for part in parts)
        neighbours, same, different = members @ self._links @ members.T
        neighbours /= neighbours.sum(axis=1, keepdims=True) + 1e-9
        octave, decibels = mean @ self._octave, mean @ self._decibels
        spread = (mean @ self._energy - np.diag(parts[0])).clip(0)
        chance = 1 / sizes[small] + 1 / sizes[large]  # How far apart two samples of one voice lie.
        rise, louder = octave[small] - octave[large], decibels[small] - decibels[large]
        pitch_spread = np.sqrt((mean @ self._octave_energy - octave**2).clip(0))
        scatter, usual_scatter = self._scatter(members, mean)
        own = {
            "scatter": np.log(scatter),
            "size": np.log(sizes),
            "stretches": np.log(members.sum(axis=1)),
            "spread": spread,
            "cohesion": np.diag(neighbours),
            "pitch_spread": pitch_spread,
            "disturbance": np.arcsinh(mean @ self._disturbance / 2),
            "piece_length": mean @ self._length / PIECE_FRAMES,
        }
        features = {
            "voice_distance": np.log(voice + 0.01),
            "mood_distance": np.sqrt(mood),
            "timbre_distance": np.log(timbre + 0.005),
            "chance_distance": np.log(chance),
            "separation": np.log((voice + timbre + 0.015) / (chance + WANDER)),
            "pitch_distance": np.sqrt(np.abs(rise)),
            "pitch_rise": np.tanh(2 * rise),
            "lower_pitch": np.minimum(octave[small], octave[large]) - np.log2(150),
            "louder_when_higher": np.tanh(louder / 6) * np.tanh(3 * rise),
            "neighbours_in_larger": np.sqrt(neighbours[small, large]),
            "neighbours_in_smaller": np.sqrt(neighbours[large, small]),
            "heard_as_same": np.log1p(same[small, large]),
            "heard_as_different": np.log1p(different[small, large]),
            "groups": np.full(len(small), np.log(len(sizes))),
            "all_speech": np.full(len(small), np.log(sizes.sum())),
            "usual_spread": np.full(len(small), spread @ sizes / sizes.sum()),
            "usual_scatter": np.full(len(small), np.log(usual_scatter)),
            "usual_pitch_spread": np.full(len(small), pitch_spread @ sizes / sizes.sum()),
        }
        for name, values in own.items():
            features |= {f"smaller_{name}": values[small], f"larger_{name}": values[large]}
        return small, large, features

    def _scatter(self, members: Floats, mean: Floats) -> tuple[Floats, float]:
        """Return how far each group's stretches lie apart, on the scale of a separation, and the same over all groups.

        It tells calm voices from lively ones. A group of few stretches leans on the whole, and that on USUAL_SCATTER.
        """
        squares = members @ (self.sizes * np.diag(self.products))
        squares -= members @ self.sizes * ((mean @ self.products) * mean).sum(axis=1)
        freedom = (members.sum(axis=1) - 1) * (1 + WANDER * members @ self.sizes / members.sum(axis=1))
        usual = (squares.sum() + 2 * USUAL_SCATTER) / (freedom.sum() + 2)
        return (squares.clip(0) + 2 * usual) / (freedom + 2), float(usual)

    def eigenvalues(self, count: int) -> Floats:
        """Return the smallest eigenvalues of the neighbour graph's normalised Laplacian.

        As many lie near 0 as the graph has parts. One person's moods shade into each other, and so make one part.
        """
        graph = self._graph + 0.15 * NEIGHBOURS * self._together / self._together.sum(axis=1)
        scale = graph.sum(axis=1) ** -0.5
        values = (1 - np.linalg.eigvalsh(graph * scale * scale[:, None])[::-1]).clip(0)
        return np.pad(values, (0, count), constant_values=1)[:count]


def _neighbours(vectors: Floats, together: Flags) -> Floats:
    """Join each piece to its like in other stretches, with weights that fall by rank."""
    directions = unit(vectors)
    ranks = np.where(together, np.inf, -directions @ directions.T).argsort(axis=1).argsort(axis=1)
    graph = np.exp(-2 * ranks / NEIGHBOURS) * ~together
    return np.asarray((graph + graph.T) / 2)


def _heard_as(labels: Integers, spans: Integers) -> tuple[Floats, Floats]:
    """Count, for each pair of stretches, the chunks in which pyannote took them for one voice, and for two."""
    frames = np.flatnonzero((labels >= 1) & (labels <= MAX_LOCAL_VOICES))
    stretches = np.searchsorted(spans[:, 0], frames, "right") - 1
    inside = (stretches >= 0) & (frames < spans[stretches, 1])
    heard = np.zeros((len(spans), len(labels) // CHUNK_STEP_FRAMES + 1, MAX_LOCAL_VOICES))
    np.add.at(heard, (stretches[inside], frames[inside] // CHUNK_STEP_FRAMES, labels[frames[inside]] - 1), 1)
    voices = np.minimum(heard / (PIECE_FRAMES / 2), 1)  # A glimpse at a chunk's edge counts for less.
    by_voice, by_chunk = voices.reshape(len(spans), -1), voices.sum(axis=2)
    same = by_voice @ by_voice.T
    return same, (by_chunk @ by_chunk.T - same).clip(0)
