"""Fitted weights, stored as JSON and rebuilt by `scripts/fit`, and the layers that the networks are made of.

Arrays have their features first. Layers use only what numpy and JAX have in common, so fitting runs this same code.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from types import ModuleType
from typing import Any, NotRequired, TypedDict

import numpy as np

from ..types.arrays import Floats

type Array = Any
"""Of numpy or, during fitting, of JAX."""

FOLDER = Path(__file__).parent / "fitted"
FORMAT_VERSION = 1
EXPONENT_RANGE = (-10, 8)
"""Keeps sums and ratios of exponentials, and their gradients, within what 32-bit numbers can take."""


class WeightsError(Exception):
    """A network's weights were not fitted for this code."""


class Fit(TypedDict):
    """One run of gradient descent."""

    commit: str
    seeds: list[int]
    """The first seed of the simulated homes, and the one after the last."""
    steps: int
    batch: int
    rate: float
    """The learning rate, which falls from this to zero over the steps."""
    stopped_at: NotRequired[int]
    """The step from which the weights are, if the run did not reach its last."""
    kept: NotRequired[float]
    """If the result was averaged with the weights that it was resumed from: its own share of the average."""
    resumed_from: NotRequired[int]
    """With `kept`: how many of the fits had been made when those weights were taken."""


class Stored(TypedDict):
    """A file of weights."""

    version: int
    features: dict[str, list[str]]
    """For each layer that reads measurements, the name of each of its inputs."""
    fits: list[Fit]
    """The first began from random weights, and each of the others where the one before it ended."""
    layers: dict[str, list[Any]]


class Network:
    """A set of named layers."""

    def __init__(self, weights: Mapping[str, Array], xp: ModuleType = np) -> None:
        self.weights, self.xp = weights, xp

    def linear(self, name: str, inputs: Array, size: int) -> Array:
        """(features, ...) in, (size, ...) out."""
        outputs = self.weights[name] @ inputs.reshape(len(inputs), -1)
        outputs += self.weights[f"{name}.bias"][:, None]
        return outputs.reshape(size, *inputs.shape[1:])

    def split(self, name: str, inputs: Array, *sizes: int) -> list[Array]:
        """One linear layer, whose outputs are cut into parts of these sizes."""
        outputs = self.linear(name, inputs, sum(sizes))
        return [outputs[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True)]

    def relu(self, values: Array) -> Array:
        """max(values, 0)."""
        return self.xp.maximum(values, 0)

    def exp(self, values: Array) -> Array:
        """The exponential, within `EXPONENT_RANGE`."""
        return self.xp.exp(self.xp.clip(values, *EXPONENT_RANGE))

    def join(self, *parts: Array) -> Array:
        """Concatenates features."""
        return self.xp.concatenate(parts)

    def normalise(self, values: Array) -> Array:
        """Divides the features by their root mean square (RMSNorm, without a gain)."""
        return values / self.xp.sqrt((values**2).mean(0) + 1e-3)

    def attention(self, logits: Array, allowed: Array) -> Array:
        """exp(logits) / (1 + their sum) along the last axis: a softmax that may also attend to nothing."""
        weights = self.exp(logits) * allowed
        return weights / (weights.sum(-1, keepdims=True) + 1)


def read(path: Path) -> Stored:
    """A file of weights, whatever features it was fitted on."""
    stored: Stored = json.loads(path.read_bytes())
    if stored.get("version") != FORMAT_VERSION:
        raise WeightsError(f"{path.name} is not a file of weights of version {FORMAT_VERSION}")
    return stored


@cache
def fitted(name: str, **features: Sequence[str]) -> Network:
    """The shipped network of this name, which must have been fitted on these inputs of these layers."""
    stored = read(FOLDER / f"{name}.json")
    if stored["features"] != {layer: list(names) for layer, names in features.items()}:
        raise WeightsError(f"{name}.json was fitted on other features than this code gives it: run scripts/fit")
    return Network({layer: np.array(weights, np.float32) for layer, weights in stored["layers"].items()})


def probability(logits: Floats) -> Floats:
    """The logistic function, in a form that cannot overflow."""
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
