"""Gives frames their times: from an ESP32's counter, and from a sender's clock to ours."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .arrays import Integers, Mask, Times

COUNTER_WRAP = 2**32
"""An ESP32 counts microseconds in 32 bits, so its counter wraps every 72 minutes."""
MAX_WRAP_STEP_MICROSECONDS = 60_000_000
"""A counter that falls has wrapped if it is then no further on than this. Otherwise the board restarted."""
MAX_BOOT_MICROSECONDS = 6_000_000
"""A restarted board hears its first frame within this time. A higher counter says nothing of the pause's length."""
MAX_LEAD_SECONDS = 1.0
"""By how much a live frame's time may lie after its arrival, which allows for a sender's clock that runs fast."""
MAX_LAG_SECONDS = 5.0
"""By how much a live stream's newest frame may lie before its arrival, which allows for buffers on the way."""


class Elapsed(NamedTuple):
    """What a run of an ESP32's counter values says, frame by frame."""

    seconds: Times
    """Time since the board first started. It never falls by more than a garbled counter made it rise."""
    steps: Integers
    """Microseconds since the frame before."""
    fell: Mask
    """Where the counter fell without wrapping, as it does when the board restarts."""


class BoardCounter:
    """Follows one ESP32's microsecond counter across wraps, restarts and single garbled values."""

    def __init__(self) -> None:
        self._last_two = np.zeros(2, np.int64)
        self._microseconds = 0

    def advance(self, new_counters: Integers) -> Elapsed:
        """Take the counters of the next frames, of which there must be at least one, in the order of their arrival."""
        counters = np.concatenate([self._last_two, new_counters])
        steps = np.diff(counters) % COUNTER_WRAP
        fell = (counters[1:] < counters[:-1]) & (steps > MAX_WRAP_STEP_MICROSECONDS)
        steps[fell] = np.where(counters[1:] < MAX_BOOT_MICROSECONDS, counters[1:], 0)[fell]
        # A counter that falls or leaps, and is back on the next frame, was only garbled.
        double_steps = (counters[2:] - counters[:-2]) % COUNTER_WRAP
        after_leap = fell[1:] & (steps[:-1] > MAX_WRAP_STEP_MICROSECONDS)
        recovered = (fell[:-1] | after_leap) & (double_steps <= MAX_WRAP_STEP_MICROSECONDS)
        steps = np.where(recovered, double_steps - steps[:-1], steps[1:])
        microseconds = self._microseconds + steps.cumsum()
        leaps = np.flatnonzero((recovered & after_leap)[1:])
        microseconds[leaps] = microseconds[leaps + 1]
        self._last_two, self._microseconds = counters[-2:], int(microseconds[-1])
        return Elapsed(microseconds / 1e6, steps, fell[1:])


class Anchor:
    """Puts a live stream's times on our clock.

    It adds a constant, which keeps the sender's spacing, and changes the constant only when it no longer fits.
    """

    def __init__(self, clock: Callable[[], float] | None) -> None:
        self.live = clock is not None
        self._clock = clock
        self._offset = 0.0

    def shift(self, times: Times) -> Times:
        """Return the times, on our clock, of frames that have just arrived. Without a clock they are unchanged."""
        if self._clock is None or not len(times) or np.isnan(times[-1]):
            return times
        now = self._clock()
        if not -MAX_LEAD_SECONDS <= now - (times[-1] + self._offset) <= MAX_LAG_SECONDS:
            self._offset = now - times[-1]
        # Frames from before the sender's clock stepped back would land in the future.
        shifted = times + self._offset
        return np.where(shifted > now + MAX_LEAD_SECONDS, now, shifted)
