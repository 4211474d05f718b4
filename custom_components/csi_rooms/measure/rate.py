"""A running estimate of how often something happens."""

import math

TIME_CONSTANT_SECONDS = 10.0
"""Long enough to smooth one ping a second, and short enough to show within a minute that a device fell silent."""


class Rate:
    """Events a second, averaged with exponentially fading weights."""

    __slots__ = ("_sum", "last")

    def __init__(self) -> None:
        self._sum = 0.0
        self.last = -math.inf
        """When something last happened."""

    def add(self, count: float, now: float) -> None:
        """Note that this many events happened just now."""
        if count:
            self._sum, self.last = self._faded(now) + count, now

    def per_second(self, now: float, since: float) -> float:
        """Return the rate. `since` is when counting began, so that the first seconds are not underestimated."""
        covered_seconds = TIME_CONSTANT_SECONDS * -math.expm1(-max(1.0, now - since) / TIME_CONSTANT_SECONDS)
        return self._faded(now) / covered_seconds

    def _faded(self, now: float) -> float:
        return self._sum * math.exp((self.last - now) / TIME_CONSTANT_SECONDS)
