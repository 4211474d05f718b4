"""A live figure for each radio, which rises when someone moves near it. It shows a new owner that a receiver works."""

import math
from collections import defaultdict

import numpy as np

from ..engine import Link, Windows

FULL_SCALE = math.log(15)
"""The trace reaches 1 at this many times the dead zone. It only sets the picture's scale, and decides nothing."""
DEAD_ZONE = math.log(3)
"""When nothing moves, the variance of a single frame still scatters to about this many times the quiet level."""
FALL, RISE = 0.25, 0.02
"""How fast a link's quiet level follows a lower and a higher variance, per second. It settles near the low end."""
MIN_VARIANCE = {"rssi": 0.5}
"""By kind of link. Levels are whole decibels, so their variance is often exactly 0."""
DEFAULT_MIN_VARIANCE = 1e-6


class Trace:
    """Compares each link with its own quiet level, which it learns as it goes."""

    def __init__(self) -> None:
        self._quiet: dict[Link, float] = {}
        self._done_until = 0

    def advance(self, live: Windows, second: int) -> dict[str, float]:
        """Return, by receiver, from 0 for still to 1, how much moved in the second that starts at this epoch time."""
        rows = live.rows[(live.rows["start"] > min(self._done_until, second - 1)) & (live.rows["start"] <= second)]
        self._done_until = second
        excesses: defaultdict[str, dict[bool, list[float]]] = defaultdict(dict)
        for number, start, variance in np.sort(rows, order="start")[["link", "start", "variance"]].tolist():
            link = live.links[number]
            value = math.log(max(MIN_VARIANCE.get(link.kind, DEFAULT_MIN_VARIANCE), variance))
            quiet = self._quiet.get(link, value)
            self._quiet[link] = quiet + (RISE if value > quiet else FALL) * (value - quiet)
            if start == second:
                excesses[link.receiver].setdefault(link.kind != "rssi", []).append(value - quiet)
        # Signal levels count only for a radio that has nothing better.
        means = {receiver: float(np.mean(kinds[max(kinds)])) for receiver, kinds in excesses.items()}
        return {
            receiver: round(min(1.0, max(0.0, (mean - DEAD_ZONE) / FULL_SCALE)), 2) for receiver, mean in means.items()
        }
