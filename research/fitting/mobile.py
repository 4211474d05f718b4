"""Cases for the network that recognises mobile devices, and its loss."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csi_rooms_engine.nn.network import Network
from csi_rooms_engine.preprocessing.grid import Floats
from csi_rooms_engine.screening.mobility import mobility

from .cases import log_loss
from .homes import Example

DEVICES = 512


class Case(NamedTuple):
    features: Floats
    mobile: NDArray[np.bool_]


def draw(examples: Sequence[Example], rng: np.random.Generator) -> Case:
    homes = [examples[number] for number in rng.integers(len(examples), size=DEVICES // 8)]
    features, mobile = np.hstack([home.mobility for home in homes]), np.hstack([home.mobile for home in homes])
    chosen = rng.integers(len(mobile), size=DEVICES)
    return Case(features[:, chosen], mobile[chosen])


def loss(net: Network, case: Case) -> Any:
    return log_loss(net, mobility(net, case.features), case.mobile).mean()
