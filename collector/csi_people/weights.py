"""What the speaker count has learned. `python -m research.speakers.fit` writes the file."""

import json
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from .spectra import Floats

PATH = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Weights:
    """The file also has a header, which names the features and says what the weights were fitted on."""

    mood_axes: Floats
    """See `Likeness`."""
    pair_hidden: Floats
    """The pair network's first layer, (features + 1, units). The last row is the bias."""
    pair_output: Floats
    """(units + 1,). The last is the bias."""
    voices: Floats
    """One for each of `estimate.voice_features`."""
    unheard: Floats
    """One for each of `estimate.unheard_features`."""

    def same_voice(self, features: dict[str, Floats]) -> Floats:
        """Return the log odds that each pair of groups is one person."""
        hidden = np.column_stack(list(features.values())) @ self.pair_hidden[:-1] + self.pair_hidden[-1]
        return np.asarray(np.tanh(hidden) @ self.pair_output[:-1] + self.pair_output[-1])


@cache
def fitted() -> Weights:
    """Return the weights that ship with the package."""
    stored = json.loads(PATH.read_text())
    return Weights(**{field.name: np.array(stored[field.name]) for field in fields(Weights)})
