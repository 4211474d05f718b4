"""Turns an ESP32's log into amplitudes."""

import numpy as np

from csi_rooms_measure.arrays import Integers, Values, by_value
from csi_rooms_measure.clock import Anchor
from csi_rooms_measure.esp32 import Esp32, bins_to_read
from csi_rooms_measure.frames import Frames
from csi_rooms_measure.links import NO_PEER, Heard, Links

from .esp32_clock import BoardClock
from .esp32_lines import Lines, read_lines

MOST_LINE_BYTES = 1 << 16
_LINES = 512
"""At a time, to stay in the processor's cache."""


class Log:
    """One board's text, however it is cut into pieces."""

    def __init__(self, links: Links, anchor: Anchor) -> None:
        self.clock = BoardClock()
        self._links, self._anchor = links, anchor
        self._board = Esp32(links)
        self._pending = b""
        self._previous = np.full((3, 1), -1)

    def feed(self, data: bytes) -> list[Frames]:
        """The frames of the lines that these bytes complete."""
        data = data.replace(b"\0", b"")  # a serial line's breaks, and every other byte of what PowerShell saves
        end = data.rfind(b"\n") + 1
        end = data.rfind(b"\r", end) + 1 or end
        if not end:
            data, self._pending = self._pending + data, b""
            if len(data) > MOST_LINE_BYTES:
                end = data.rfind(b"CSI_DATA", -MOST_LINE_BYTES // 2) % (len(data) + 1)
        pending, self._pending = self._pending, data[end:]
        return self._decode(read_lines(pending, memoryview(data)[:end], links=self._links)) if end else []

    def close(self) -> list[Frames]:
        """The frame of a last line that has no end."""
        return self.feed(b"\n")

    def _decode(self, lines: Lines) -> list[Frames]:
        if not len(lines.devices):
            return []
        links, devices = self._links, lines.devices
        times = self._anchor.shift(self.clock.times(lines))
        keep = links.watched(devices, np.ones(len(devices), bool))
        keep = links.sift(keep, (times < 0) | (times >= 2**32), "no_time", devices)
        # Each frame of an aggregate is printed with the aggregate's one measurement.
        digests = lines.numbers.rows(lines.firsts + lines.counts.clip(max=96) // 2 - 4, 4).view(np.int64)[:, 0]
        marks = np.concatenate([self._previous, [devices, lines.counters, digests]], axis=1)
        self._previous = marks[:, -1:].copy()
        chosen = np.flatnonzero(links.sift(keep, (marks[:, 1:] == marks[:, :-1]).all(0), "repeated", devices))

        heard = Heard(devices, np.full(len(devices), NO_PEER), lines.settings, times, lines.levels)
        frames = []
        for bins, group in by_value(bins_to_read(lines.classic, lines.counts)[chosen]):
            frames += self._board.frames(heard, chosen[group], _amplitudes(lines, chosen[group], bins))
        return frames


def _amplitudes(lines: Lines, rows: Integers, bins: int) -> Values:
    """Return (rows, bins): the amplitudes of these lines' first bins."""
    amplitudes = np.empty((len(rows), bins), np.float32)
    for start in range(0, len(rows), _LINES):
        part = rows[start : start + _LINES]
        values = lines.numbers.rows(lines.firsts[part], 2 * bins)
        if values.max() > 128:
            values = np.where(lines.bytewise[part, None] & (values > 128) & (values < 256), 256 - values, values)
        squares = np.square(values, dtype=np.float32)
        np.sqrt(squares[:, 0::2] + squares[:, 1::2], out=amplitudes[start : start + _LINES])
    return amplitudes
