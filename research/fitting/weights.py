"""Writes files of weights, and carries stored weights over to code that has other features."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from csi_rooms_engine.nn.network import FORMAT_VERSION, Fit, Stored
from csi_rooms_engine.types.arrays import Floats

type Weights = dict[str, Floats]
type Features = Mapping[str, Sequence[str]]

DECIMALS = 3
"""More change no answer, and make the files larger."""


def carried_over(stored: Stored, features: Features) -> Weights:
    """The stored weights, for these features. A new feature gets the weight 0, so that it changes nothing at first."""
    weights: Weights = {layer: np.array(values, np.float32) for layer, values in stored["layers"].items()}
    for layer, names in features.items():
        columns = dict(zip(stored["features"][layer], weights[layer].T, strict=True))
        weights[layer] = np.column_stack([columns.get(name, np.zeros_like(weights[layer][:, 0])) for name in names])
    return weights


def averaged(start: Weights, end: Weights, kept: float) -> Weights:
    """This share of the way from `start` to `end`. A short fit forgets less so (Wortsman et al. 2022, WiSE-FT)."""
    return {layer: kept * values + (1 - kept) * start.get(layer, values) for layer, values in end.items()}


def write(path: Path, features: Features, fits: Sequence[Fit], weights: Weights) -> None:
    """Writes a file of weights, with its header."""
    layers = {layer: np.asarray(values, float).round(DECIMALS).tolist() for layer, values in weights.items()}
    names = {layer: list(own) for layer, own in features.items()}
    stored = Stored(version=FORMAT_VERSION, features=names, fits=list(fits), layers=layers)
    path.write_text(json.dumps(stored, separators=(",", ":"), allow_nan=False))


def install(drafts: Iterable[Path], folder: Path) -> None:
    """Puts finished files in a folder. All are copied before any takes its place, since each builds on another."""
    copies = [draft.copy(folder / f"{draft.stem}.new") for draft in drafts]
    for copy in copies:
        copy.replace(copy.with_suffix(".json"))
