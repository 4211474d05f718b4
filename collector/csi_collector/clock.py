"""Keeps Home Assistant's time, whatever this machine's clock does.

Frames are stamped by a steady clock, which starts at the system time and never jumps. An offset turns that into Home
Assistant's time. Stored windows note the run and the offset that they were made with, so a later and better offset
corrects them too.
"""

import math
import secrets
import time
from typing import Any, NamedTuple

STEADY = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)
TOLERANCE = 1.0
SLOWEST_REQUEST, SLOWEST_FIRST_REQUEST = 60.0, 5.0
"""Seconds that a request may be on its way, which looks just like a clock that was set back."""
DOUBT = 30.0
"""Seconds for which every request must look late before the clock is set back by a little."""
MOST_RUNS = 200


class Run(NamedTuple):
    """The best offset known for one run of the collector."""

    offset: float
    confirmed: bool
    """It came from Home Assistant, and not from this machine's clock."""


class Clock:
    """This run's clock, and what is known about earlier runs'."""

    def __init__(self, skew: float = 0.0, runs: dict[str, Run] | None = None) -> None:
        self.run = secrets.token_hex(4)
        self.skew = skew
        """Home Assistant's time less the system time, when it was last heard."""
        self.runs = dict(list((runs or {}).items())[-MOST_RUNS:]) | {self.run: Run(skew, False)}
        self._origin = time.time() - time.clock_gettime(STEADY)
        self._doubted_since = math.inf

    @classmethod
    def from_json(cls, data: Any) -> Clock:
        """A new run after those that `to_json` lists."""
        return cls(float(data["skew"]), {run: Run(float(a), bool(b)) for run, (a, b) in data["runs"].items()})

    def to_json(self) -> dict[str, Any]:
        """Changes only when a clock jumps or drifts."""
        return {"skew": self.skew, "runs": {run: list(known) for run, known in self.runs.items()}}

    @property
    def offset(self) -> float:
        """Home Assistant's time less the steady time."""
        return self.runs[self.run].offset

    def steady(self) -> float:
        """Seconds that pass evenly."""
        return self._origin + time.clock_gettime(STEADY)

    def now(self) -> float:
        """Home Assistant's time, as well as it is known."""
        return self.steady() + self.offset

    def follow_system(self) -> None:
        """Until Home Assistant is heard, the system's clock is the best there is."""
        if not self.runs[self.run].confirmed:
            self._adopt(time.time() + self.skew - self.steady(), confirmed=False)

    def hear(self, theirs: float) -> None:
        """Takes the time that a request carried."""
        now = self.steady()
        offset, slowest = theirs - now, SLOWEST_REQUEST if self.runs[self.run].confirmed else SLOWEST_FIRST_REQUEST
        if TOLERANCE < self.offset - offset < slowest and now - self._doubted_since < DOUBT:
            offset, self._doubted_since = self.offset, min(self._doubted_since, now)
        else:
            self._doubted_since = math.inf
        self._adopt(offset, confirmed=True)
        if abs((skew := self.now() - time.time()) - self.skew) > TOLERANCE:
            self.skew = skew

    def _adopt(self, offset: float, *, confirmed: bool) -> None:
        self.runs[self.run] = Run(offset if abs(offset - self.offset) > TOLERANCE else self.offset, confirmed)
