"""Names for the arrays that describe many frames at once, and a way to group them."""

import numpy as np
from numpy.typing import NDArray

type Integers = NDArray[np.int64]
type Mask = NDArray[np.bool_]
type Times = NDArray[np.float64]
type Values = NDArray[np.float32]


def by_value(keys: Integers) -> list[tuple[int, Integers]]:
    """Return each distinct key, with the positions that hold it in ascending order."""
    if not len(keys):
        return []
    if (keys == keys[0]).all():
        return [(int(keys[0]), np.arange(len(keys)))]
    order = keys.argsort(kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)
    return [(int(keys[group[0]]), group) for group in groups]
