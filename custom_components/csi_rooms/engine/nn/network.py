"""Fitted parameters, stored as JSON and rebuilt by `scripts/fit`, and the layers that the networks are made of.

Arrays have their features first. Layers use only what numpy and JAX have in common, so fitting runs this same code.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ..preprocessing.grid import Floats

type Array = Any
"""Of numpy or, during fitting, of JAX."""

FOLDER = Path(__file__).parent / "fitted"


class Network:
    """A set of named layers."""

    def __init__(self, weights: Mapping[str, Array], xp: ModuleType = np) -> None:
        self.weights, self.xp = weights, xp

    def linear(self, name: str, inputs: Array, size: int) -> Array:
        """(features, ...) in, (size, ...) out."""
        outputs = self.weights[name] @ inputs.reshape(len(inputs), -1)
        outputs += self.weights[f"{name}.bias"][:, None]
        return outputs.reshape(size, *inputs.shape[1:])

    def relu(self, values: Array) -> Array:
        return self.xp.maximum(values, 0)

    def exp(self, values: Array) -> Array:
        """Kept within what sums and ratios of 32-bit numbers can take."""
        return self.xp.exp(self.xp.clip(values, -10, 8))

    def join(self, *parts: Array) -> Array:
        return self.xp.concatenate(parts)

    def attention(self, logits: Array, allowed: Array) -> Array:
        """Weights along the last axis that add up to at most 1, so that heeding nobody is a choice too."""
        weights = self.exp(logits) * allowed
        return weights / (weights.sum(-1, keepdims=True) + 1)


@cache
def fitted(name: str) -> Network:
    stored = json.loads((FOLDER / f"{name}.json").read_text())
    return Network({layer: np.array(weights, np.float32) for layer, weights in stored.items()})


def probability(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
