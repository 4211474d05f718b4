"""Puts a live stream's times on our own clock."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

AHEAD = 1.0
BEHIND = 5.0
"""Seconds by which a stream's newest frame may lead or lag its arrival."""


class Anchor:
    """Shifts times by a constant, which keeps the sender's spacing, and changes it only when it no longer fits."""

    def __init__(self, clock: Callable[[], float] | None) -> None:
        self.live = clock is not None
        self._clock = clock
        self._offset = 0.0

    def shift(self, times: NDArray[np.float64]) -> NDArray[np.float64]:
        """The times of frames that have just arrived; unchanged without a clock."""
        if self._clock is None or not len(times) or np.isnan(times[-1]):
            return times
        now = self._clock()
        if not -AHEAD <= now - (times[-1] + self._offset) <= BEHIND:
            self._offset = now - times[-1]
        # Frames from before the sender's clock stepped back would land in the future.
        shifted = times + self._offset
        return np.where(shifted > now + AHEAD, now, shifted)
