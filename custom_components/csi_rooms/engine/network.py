"""The fitted parameters: small neural networks, stored as JSON and rebuilt by `scripts/fit`."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from .grid import Floats

FOLDER = Path(__file__).parent / "fitted"
BATCH = 8192


@dataclass(frozen=True, slots=True)
class Network:
    """Layers of rectified linear units. Inputs are clipped to the range that it was fitted on."""

    low: Floats
    high: Floats
    layers: tuple[tuple[Floats, Floats], ...]

    def logits(self, features: Floats) -> Floats:
        """(..., features) in, (...) log odds out."""
        rows = features.reshape(-1, features.shape[-1])
        answers = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), BATCH):
            values = (np.clip(rows[start : start + BATCH], self.low, self.high) - self.low) / (self.high - self.low)
            for weights, biases in self.layers[:-1]:
                values = np.maximum(values @ weights + biases, 0)
            answers[start : start + BATCH] = (values @ self.layers[-1][0] + self.layers[-1][1])[:, 0]
        return answers.reshape(features.shape[:-1])


@cache
def fitted(name: str) -> Network:
    stored = json.loads((FOLDER / f"{name}.json").read_text())
    layers = tuple(
        (np.array(weights, np.float32), np.array(biases, np.float32)) for weights, biases in stored["layers"]
    )
    return Network(np.array(stored["low"], np.float32), np.array(stored["high"], np.float32), layers)


def probability(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
