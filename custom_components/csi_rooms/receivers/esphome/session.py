"""Turns the bytes of one connection to a node into windows.

Each connection starts afresh, so no frame is ever compared with one from before a restart or an outage.
"""

from collections import defaultdict, deque
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ...measure.arrays import Integers, Mask, Times
from ...measure.clock import COUNTER_WRAP
from ...measure.esp32 import Esp32
from ...measure.features import Spec
from ...measure.frames import Frames
from ...measure.links import NO_PEER, Heard, Links, address_text
from ...measure.pipeline import Pipeline
from ...measure.rate import Rate
from ...measure.tally import Tally
from ..report import Signal
from .clock import NodeClock
from .stream import FLAG_CLASSIC, SECONDARY_SHIFT, STATUS_INTERVAL_SECONDS, FrameBatch, Parser, Status

MAX_FRAME_AGE_SECONDS = 60.0
"""A frame that claims to be older than this, or to come from the future, has a counter that cannot be trusted."""
MAX_PAUSE_SECONDS = 3 * STATUS_INTERVAL_SECONDS
"""A node that has not reported for this long has stopped listening, as it does when its Wi-Fi drops."""
MIN_BINS = 48
"""Every OFDM frame has at least this many subcarriers. Of a frame with fewer bins, only the level is used."""
MIN_FROZEN_FRAMES = 200
"""Frames with repeated CSI before a node is blamed for them: more than a burst of aggregates explains."""


def receiver_id(mac: str) -> str:
    """Return the `receiver` of a node's links. It is stored in the history, so it must never change."""
    return f"esphome/{mac}"


class Chunk(NamedTuple):
    """Bytes from a node."""

    data: bytes
    arrival: float
    """In steady seconds."""


class _Timed(NamedTuple):
    batch: FrameBatch
    devices: Integers
    """The node's own address where the batch has its access point's."""
    times: Times
    """In steady seconds, or NaN."""


def _is_defined(batch: FrameBatch) -> Mask:
    """Mark the frames whose mode and secondary channel are ones that ESP-IDF defines for their chip."""
    mode, flags = batch.headers["mode"], batch.headers["flags"]
    return np.asarray((flags & FLAG_CLASSIC == 0) | ((mode <= 3) & (flags >> SECONDARY_SHIFT & 3 <= 2)))


class Session:
    """The event loop appends to `inbox` and sets `ended`. All methods run in the executor, one at a time."""

    def __init__(self, mac: str, now: float) -> None:
        self.mac = mac
        self.inbox: deque[Chunk] = deque()
        self.ended = False
        self.parser = Parser()
        self.pipeline = Pipeline(receiver_id(mac))
        self.status: Status | None = None
        self.retuned = False
        """Whether the last `read` found the node on another channel than before."""
        self._address = int(mac.replace(":", ""), 16)
        self._began = now
        self._clock: NodeClock | None = None
        self._tally = Tally()
        self._board = Esp32(Links(self._tally))
        self._unmeasured: list[_Timed] = []
        self._rates: defaultdict[str, Rate] = defaultdict(Rate)
        self._levels: dict[str, float] = {}

    @property
    def frozen(self) -> bool:
        """Whether the chip mostly repeats one measurement, as some builds for the ESP32-C5 do."""
        return self._tally.skipped["frozen_csi"] > max(MIN_FROZEN_FRAMES, self._tally.used["esp32"])

    def read(self, watched: Collection[str]) -> dict[str, float]:
        """Parse the inbox, and return the mean level in dBm of each watched device that is in it."""
        self.retuned, self._unmeasured = False, []
        if not (chunks := [self.inbox.popleft() for _ in range(len(self.inbox))]):
            return {}
        frames, statuses = self.parser.feed(b"".join(chunk.data for chunk in chunks))
        arrival, had_clock = chunks[-1].arrival, self._clock
        for status in statuses:
            self._follow(status, arrival)
        # Frames cannot be timed before the first report, nor told apart by start when the node has just restarted.
        if self._clock is None or had_clock not in (None, self._clock):
            return {}
        for batch in frames:
            times = self._clock.times(batch.headers["counter"])
            times[(times > arrival + 1) | (times < chunks[0].arrival - MAX_FRAME_AGE_SECONDS)] = np.nan
            self._unmeasured.append(_Timed(batch, np.where(batch.own_link, self._address, batch.devices), times))
        return self._count(watched, (chunks[0].arrival + arrival) / 2) if frames else {}

    def _follow(self, status: Status, arrival: float) -> None:
        before, self.status = self.status, status
        if before is None or self._clock is None or before.boot_id != status.boot_id:
            self._clock = NodeClock(status.counter, arrival)
            self.pipeline.restart()
            return
        self._clock.hear(status.counter, arrival)
        paused = (status.counter - before.counter) % COUNTER_WRAP > MAX_PAUSE_SECONDS * 1e6
        if paused or (before.channel, before.access_point) != (status.channel, status.access_point):
            self.retuned |= before.channel != status.channel
            self.pipeline.restart()

    def _count(self, watched: Collection[str], heard_at: float) -> dict[str, float]:
        every_device = np.concatenate([timed.devices for timed in self._unmeasured])
        every_level = np.concatenate([timed.batch.headers["level"] for timed in self._unmeasured])
        devices, places, counts = np.unique(every_device, return_inverse=True, return_counts=True)
        means = np.bincount(places, every_level) / counts
        levels = {}
        for device, count, mean in zip(devices.tolist(), counts.tolist(), means.tolist(), strict=True):
            if (mac := address_text(device)) in watched:
                self._rates[mac].add(count, heard_at)
                self._levels[mac] = levels[mac] = mean
        return levels

    def measure(
        self, devices: Collection[str], now: float, epoch_offset: float, *, walk: bool, papers: Spec | None
    ) -> None:
        """Put these devices' frames from the last `read` in the pipeline. Steady time plus the offset is epoch time."""
        wanted = [int(mac.replace(":", ""), 16) for mac in devices]
        frames: list[Frames] = []
        for batch, senders, times in self._unmeasured:
            rows = np.flatnonzero(np.isin(senders, wanted, kind="sort") & ~np.isnan(times) & _is_defined(batch))
            peers = np.where(batch.own_link, batch.devices, NO_PEER)
            levels = batch.headers["level"].astype(np.float32)
            heard = Heard(senders, peers, batch.settings, times + epoch_offset, levels)
            if batch.amplitudes.shape[1] >= MIN_BINS:
                frames += self._board.frames(heard, rows, batch.amplitudes[rows].astype(np.float32))
            else:
                frames += self._board.level_frames(heard, rows)
        self.pipeline.add(frames, now + epoch_offset, walk=walk, papers=papers)

    def signals(self, devices: Collection[str], now: float) -> dict[str, Signal]:
        """Return how well each of these devices is heard, if it ever has been."""
        return {
            mac: Signal(self._rates[mac].per_second(now, self._began), self._levels[mac])
            for mac in devices
            if mac in self._levels
        }
