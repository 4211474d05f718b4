"""One connection to a node: parses its bytes, times its frames, and notices when it has been interrupted."""

from collections import defaultdict, deque
from collections.abc import Collection
from itertools import count
from typing import NamedTuple

import numpy as np

from ...measure.arrays import Times
from ...measure.clock import COUNTER_WRAP
from ...measure.rate import Rate
from ..report import Signal
from .clock import NodeClock
from .stream import STATUS_INTERVAL_SECONDS, FrameBatch, Parser, Status

MAX_FRAME_AGE_SECONDS = 60.0
MAX_FRAME_LEAD_SECONDS = 1.0
"""A frame that claims to be older than the first, or to come from further in the future, has a false counter."""
MAX_PAUSE_SECONDS = 3 * STATUS_INTERVAL_SECONDS
"""A node that has not reported for this long has stopped listening, as it does when its Wi-Fi drops."""
MIN_FROZEN_FRAMES = 200
"""Frames with repeated CSI before a node is blamed for them: more than a burst of aggregates explains."""

_stretches = count()


def receiver_id(mac: str) -> str:
    """Return the `receiver` of a node's links. It is stored in the history, so it must never change."""
    return f"esphome/{mac}"


class Chunk(NamedTuple):
    """Bytes from a node."""

    data: bytes
    arrival: float
    """In steady seconds."""


class TimedBatch(NamedTuple):
    """Frames, and when they were heard."""

    batch: FrameBatch
    times: Times
    """In steady seconds, or NaN."""


class Session:
    """The event loop appends to `inbox` and sets `ended`. All methods run in the executor, one at a time."""

    def __init__(self, mac: str, now: float) -> None:
        self.mac = mac
        self.inbox: deque[Chunk] = deque()
        self.ended = False
        self.parser = Parser()
        self.status: Status | None = None
        self.stretch = next(_stretches)
        """Numbers a span of unbroken listening. Frames of two stretches are never compared, so a gap is no movement."""
        self.retuned = False
        """Whether the last `read` found the node on another channel than before."""
        self.frozen_frames = 0
        self._frames = 0
        self._began = self._heard_at = now
        self._clock: NodeClock | None = None
        self._rates: defaultdict[str, Rate] = defaultdict(Rate)
        self._levels: dict[str, float] = {}

    @property
    def frozen(self) -> bool:
        """Whether the chip mostly repeats one measurement, as some builds for the ESP32-C5 do."""
        return self.frozen_frames > max(MIN_FROZEN_FRAMES, self._frames / 2)

    def read(self) -> list[TimedBatch]:
        """Empty the inbox, and return its frames."""
        self.retuned = False
        if not (chunks := [self.inbox.popleft() for _ in range(len(self.inbox))]):
            return []
        frames, statuses = self.parser.feed(b"".join(chunk.data for chunk in chunks))
        first, last, had_clock = chunks[0].arrival, chunks[-1].arrival, self._clock
        self._heard_at = (first + last) / 2
        for status in statuses:
            self._follow(status, last)
        # Frames cannot be timed before the first report, nor told apart by start when the node has just restarted.
        if self._clock is None or had_clock not in (None, self._clock):
            return []
        timed = [TimedBatch(batch, self._clock.times(batch.headers["counter"])) for batch in frames]
        for _, times in timed:
            times[(times > last + MAX_FRAME_LEAD_SECONDS) | (times < first - MAX_FRAME_AGE_SECONDS)] = np.nan
        return timed

    def _follow(self, status: Status, arrival: float) -> None:
        before, self.status = self.status, status
        if before is None or self._clock is None or before.boot_id != status.boot_id:
            self._clock, self.stretch = NodeClock(status.counter, arrival), next(_stretches)
            return
        self._clock.hear(status.counter, arrival)
        paused = (status.counter - before.counter) % COUNTER_WRAP > MAX_PAUSE_SECONDS * 1e6
        if paused or (before.channel, before.access_point) != (status.channel, status.access_point):
            self.retuned |= before.channel != status.channel
            self.stretch = next(_stretches)

    def note(self, device: str, frames: int, level_dbm: float) -> None:
        """Count a watched device's frames from the last `read`."""
        self._rates[device].add(frames, self._heard_at)
        self._levels[device] = level_dbm
        self._frames += frames

    def signals(self, devices: Collection[str], now: float) -> dict[str, Signal]:
        """Return how well each of these devices is heard, if it ever has been."""
        return {
            mac: Signal(self._rates[mac].per_second(now, self._began), self._levels[mac])
            for mac in devices
            if mac in self._levels
        }
