"""Homes and cases for the network that recognises mobile devices, and its loss."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csi_rooms_engine.nn.network import Network
from csi_rooms_engine.preprocessing.activity import measure
from csi_rooms_engine.preprocessing.grid import Grid
from csi_rooms_engine.screening.mobility import mobility, mobility_features
from csi_rooms_engine.types.arrays import Floats

from .cases import log_loss
from .homes import simulate

DEVICES = 512


class Case(NamedTuple):
    features: Floats
    mobile: NDArray[np.bool_]


def measure_home(seed: int) -> Case | None:
    """Every device that can be measured in a home, or None if there is none."""
    trial = simulate(seed)
    if not (activity := measure(grid := Grid(trial.windows), {})).devices:
        return None
    return Case(mobility_features(grid, activity, {}), np.isin(activity.devices, list(trial.mobile)))


def draw(examples: Sequence[Case], rng: np.random.Generator) -> Case:
    """Devices from many homes."""
    homes = [examples[number] for number in rng.integers(len(examples), size=DEVICES // 8)]
    features, mobile = np.hstack([home.features for home in homes]), np.hstack([home.mobile for home in homes])
    chosen = rng.integers(len(mobile), size=DEVICES)
    return Case(features[:, chosen], mobile[chosen])


def loss(net: Network, case: Case) -> Any:
    return log_loss(net, mobility(net, case.features), case.mobile).mean()
