"""Turns a node's microsecond counter into our steady time."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...measure.clock import COUNTER_WRAP

MAX_DRIFT = 1e-4
"""Seconds a second by which a node's clock may fall behind ours. Its crystal and ours are each good to 40 ppm."""


class NodeClock:
    """The clock of one start of one node.

    Nothing arrives before it was sent, so the reading that took least time on its way gives the best offset.
    """

    def __init__(self, counter: int, arrival: float) -> None:
        self._counter, self._time = counter, arrival

    def hear(self, counter: int, arrival: float) -> None:
        """Note that a reading of the counter had arrived by this time."""
        expected = float(self.times(counter))
        self._counter, self._time = counter, min(arrival, expected + MAX_DRIFT * abs(expected - self._time))

    def times(self, counters: ArrayLike) -> NDArray[np.float64]:
        """Return the steady times of readings that are within half a wrap, 35 minutes, of the last one heard."""
        steps = (np.asarray(counters, np.int64) - self._counter + COUNTER_WRAP // 2) % COUNTER_WRAP - COUNTER_WRAP // 2
        return np.asarray(self._time + steps / 1e6)
