"""What the networks' cases and losses have in common."""

from typing import Any

import numpy as np

from csi_rooms_engine.nn.network import Network
from csi_rooms_engine.types.arrays import Floats


def pad(values: Any, *shape: int) -> Floats:
    """With zeros, until its last axes have this shape."""
    padded = np.zeros((*values.shape[: -len(shape)], *shape), np.float32)
    padded[tuple(map(slice, values.shape))] = values
    return padded


def log_loss(net: Network, logits: Floats, truth: Any) -> Any:
    return net.xp.logaddexp(logits, 0) - logits * truth
