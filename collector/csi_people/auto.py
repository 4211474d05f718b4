"""The default speaker count: from pieces of speech, through clustering, to a number and its range."""

from pathlib import Path

import numpy as np

from . import RATE, clustering, estimate
from .likeness import Likeness
from .notes import Note
from .pieces import Cutter, Pieces
from .spectra import Floats
from .speech import FRAMES_PER_SECOND, HOP
from .voices import NO_SPEECH, TOO_SHORT, Voices
from .weights import Weights, fitted

MIN_SECONDS = 3
ENOUGH_SPEECH_SECONDS = 30
"""With less, the count says that some may not have spoken yet."""
MAX_DISTURBANCE_DB = 3.5
"""Nine in ten pieces of lively talk in a quiet room stay below this."""
NOISY_SHARE = 0.2
"""With more of the pieces disturbed, the count says that it is less sure."""


class Auto:
    """Holds the models."""

    def __init__(self, folder: Path) -> None:
        self._cutter = Cutter(folder)

    def listen(self, audio: Floats) -> Voices:
        """Count the speakers in a recording."""
        if len(audio) < MIN_SECONDS * RATE:
            return TOO_SHORT
        return count_voices(pieces, fitted()) if (pieces := self._cutter.pieces(audio)) else NO_SPEECH


def undisturbed(pieces: Pieces) -> Pieces:
    """Leave out up to half of the pieces, if they were spoken over a sound that would pass for a new voice."""
    return pieces.select(pieces.disturbance_db <= max(MAX_DISTURBANCE_DB, float(np.median(pieces.disturbance_db))))


def count_voices(every_piece: Pieces, weights: Weights) -> Voices:
    """Return the likeliest speakers."""
    pieces = undisturbed(every_piece)
    likeness = Likeness(pieces, weights.mood_axes)
    partitions = clustering.partitions(likeness, clustering.first_groups(likeness), weights.same_voice)
    evidence = estimate.voice_features(likeness, partitions, len(pieces.spans))
    chances = estimate.chances(evidence, pieces, weights)
    best, low, high = estimate.choose(chances.sum(axis=0))
    groups, spans = partitions[chances[:, best].argmax()].groups, pieces.stretch_spans() * HOP
    own_spans = [spans[groups == group] for group in range(groups.max() + 1)]
    return Voices(best, low, high, own_spans, _note(every_piece, high))


def _note(pieces: Pieces, high: int) -> Note | None:
    if (seconds := np.count_nonzero(pieces.labels) / FRAMES_PER_SECOND) < ENOUGH_SPEECH_SECONDS:
        return Note("little_speech", {"seconds": f"{seconds:.0f}"})
    if (pieces.disturbance_db > MAX_DISTURBANCE_DB).mean() > NOISY_SHARE:
        return Note("noisy")
    return Note("too_many_voices", {"limit": str(high)}) if high == clustering.MAX_SPEAKERS else None
