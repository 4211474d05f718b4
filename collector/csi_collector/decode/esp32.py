"""Turns an ESP32's log into frames."""

import numpy as np

from csi_rooms_measure.arrays import Integers, Mask, Values, by_value
from csi_rooms_measure.clock import Anchor, BoardCounter
from csi_rooms_measure.esp32 import Esp32, bins_to_read
from csi_rooms_measure.frames import Frames
from csi_rooms_measure.links import NO_PEER, Heard, Links

from .esp32_clock import LogClock, Origin
from .esp32_lines import Lines, read_lines
from .esp32_order import OrderCheck
from .esp32_table import Table

MAX_LINE_BYTES = 1 << 16
"""Several times the longest real line. It bounds memory when no line ever ends."""
HEADER_SEARCH_BYTES = 1 << 14
"""The names of the columns come at the start, at the latest after a board's boot messages."""
_LINES_AT_A_TIME = 512
"""These stay in the processor's cache."""


class Log:
    """One board's text, however it is cut into pieces."""

    def __init__(self, links: Links, anchor: Anchor) -> None:
        self.clock = LogClock()
        self.table: Table | None = None
        """The log's header, once one has been found."""
        self._links, self._anchor = links, anchor
        self._board, self._counter, self._order = Esp32(links), BoardCounter(), OrderCheck()
        self._pending = b""
        self._searched_bytes = 0
        self._previous_line = np.full((3, 1), -1)

    def feed(self, data: bytes) -> list[Frames]:
        """Return the frames of the lines that these bytes complete."""
        data = data.replace(b"\0", b"")  # a serial line's breaks, and every other byte of what PowerShell saves
        end = data.rfind(b"\n") + 1
        end = data.rfind(b"\r", end) + 1 or end
        if not end:
            data, self._pending = self._pending + data, b""
            if len(data) > MAX_LINE_BYTES:
                end = data.rfind(b"CSI_DATA", -MAX_LINE_BYTES // 2) % (len(data) + 1)
        pending, self._pending = self._pending, data[end:]
        if not end:
            return []
        if (unsearched := HEADER_SEARCH_BYTES - self._searched_bytes) > 0:
            first_lines = (pending + data[: min(end, unsearched)]).replace(b"\r", b"\n")
            self.table = self.table or Table.find(first_lines)
            if self.table:
                self.table.check_numbers(first_lines)
            self._searched_bytes += len(pending) + end
        if self.table and self.table.needs_rewriting:
            return self._decode(read_lines(self.table.rewrite(pending + data[:end]), links=self._links))
        return self._decode(read_lines(pending, memoryview(data)[:end], links=self._links))

    def close(self) -> list[Frames]:
        """Return the frame of a last line that has no end. Raises InputError if a file's times make no sense."""
        frames = self.feed(b"\n")
        if not self._anchor.live:
            self._order.check(has_clock=self.clock.origin > Origin.BOOT)
        return frames

    def _decode(self, lines: Lines) -> list[Frames]:
        if not len(lines.devices):
            return []
        links, devices = self._links, lines.devices
        elapsed, repeats = self._counter.advance(lines.counters), self._repeats(lines)
        self._order.add(devices, lines.counters, elapsed)
        times = self._anchor.shift(self.clock.times(lines, elapsed, repeats))
        keep = links.watched(devices, np.ones(len(devices), bool))
        keep = links.sift(keep, (times < 0) | (times >= 2**32), "no_time", devices)
        chosen = np.flatnonzero(links.sift(keep, repeats, "repeated", devices))

        heard = Heard(devices, np.full(len(devices), NO_PEER), lines.settings, times, lines.levels)
        frames = []
        for bins, group in by_value(bins_to_read(lines.classic, lines.counts)[chosen]):
            frames += self._board.frames(heard, chosen[group], _amplitudes(lines, chosen[group], bins))
        return frames

    def _repeats(self, lines: Lines) -> Mask:
        """Mark the lines that repeat the one before: each frame of an aggregate is printed with its one measurement."""
        four_values = lines.numbers.rows(lines.firsts + lines.counts.clip(max=96) // 2 - 4, 4).view(np.int64)[:, 0]
        marks = np.concatenate([self._previous_line, [lines.devices, lines.counters, four_values]], axis=1)
        self._previous_line = marks[:, -1:].copy()
        return np.asarray((marks[:, 1:] == marks[:, :-1]).all(0))


def _amplitudes(lines: Lines, rows: Integers, bins: int) -> Values:
    """Return (rows, bins): the amplitudes of these lines' first bins."""
    amplitudes = np.empty((len(rows), bins), np.float32)
    for start in range(0, len(rows), _LINES_AT_A_TIME):
        part = rows[start : start + _LINES_AT_A_TIME]
        values = lines.numbers.rows(lines.firsts[part], 2 * bins)
        if values.max() > 128:
            values = np.where(lines.bytewise[part, None] & (values > 128) & (values < 256), 256 - values, values)
        squares = np.square(values, dtype=np.float32)
        np.sqrt(squares[:, 0::2] + squares[:, 1::2], out=amplitudes[start : start + _LINES_AT_A_TIME])
    return amplitudes
