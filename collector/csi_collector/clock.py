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
TOLERANCE_SECONDS = 1.0
"""A smaller difference between two clocks is ignored, since following it would cut windows for nothing."""
MAX_DELAY_SECONDS, MAX_FIRST_DELAY_SECONDS = 60.0, 5.0
"""How long a request may be on its way, which looks just like a clock that was set back."""
CONFIRMATION_SECONDS = 30.0
"""For this long every request must look late before the clock is set back by a little."""
MAX_RUNS = 200
"""Earlier runs whose offsets are remembered: more than the spool holds windows of."""
MAX_OFFSET_SECONDS = 2**32
"""Windows count their time in 32 bits, so a stored offset beyond this is damage."""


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
        self.runs = dict(list((runs or {}).items())[-MAX_RUNS:]) | {self.run: Run(skew, False)}
        self._origin = time.time() - time.clock_gettime(STEADY)
        self._doubted_since = math.inf

    @classmethod
    def from_json(cls, data: Any) -> Clock:
        """Start a new run after those that `to_json` listed."""
        runs = {run: Run(_offset(offset), bool(confirmed)) for run, (offset, confirmed) in data["runs"].items()}
        return cls(_offset(data["skew"]), runs)

    def to_json(self) -> dict[str, Any]:
        """Return what to store, which changes only when a clock jumps or drifts."""
        return {"skew": self.skew, "runs": {run: list(known) for run, known in self.runs.items()}}

    @property
    def offset(self) -> float:
        """Home Assistant's time less the steady time."""
        return self.runs[self.run].offset

    def steady(self) -> float:
        """Return epoch seconds that pass evenly, whatever happens to the system's clock."""
        return self._origin + time.clock_gettime(STEADY)

    def now(self) -> float:
        """Return Home Assistant's time, as well as it is known."""
        return self.steady() + self.offset

    def follow_system(self) -> None:
        """Follow the system's clock, which is the best there is until Home Assistant is heard."""
        if not self.runs[self.run].confirmed:
            self._adopt(time.time() + self.skew - self.steady(), confirmed=False)

    def hear(self, theirs: float) -> None:
        """Take up the time that a request carried."""
        now = self.steady()
        offset, max_delay = (
            theirs - now,
            MAX_DELAY_SECONDS if self.runs[self.run].confirmed else MAX_FIRST_DELAY_SECONDS,
        )
        if TOLERANCE_SECONDS < self.offset - offset < max_delay and now - self._doubted_since < CONFIRMATION_SECONDS:
            offset, self._doubted_since = self.offset, min(self._doubted_since, now)
        else:
            self._doubted_since = math.inf
        self._adopt(offset, confirmed=True)
        if abs((skew := self.now() - time.time()) - self.skew) > TOLERANCE_SECONDS:
            self.skew = skew

    def _adopt(self, offset: float, *, confirmed: bool) -> None:
        self.runs[self.run] = Run(offset if abs(offset - self.offset) > TOLERANCE_SECONDS else self.offset, confirmed)


def _offset(stored: Any) -> float:
    if not abs(seconds := float(stored)) < MAX_OFFSET_SECONDS:
        raise ValueError(f"{seconds} is no difference between two clocks")
    return seconds
