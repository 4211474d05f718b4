"""Turns an ESP32's log into amplitudes."""

from functools import lru_cache, partial

import numpy as np

from csi_rooms_measure.frames import Frames

from .amplitude import normalise
from .clock import Anchor
from .esp32_clock import BoardClock
from .esp32_lines import CLASSIC_COUNTS, Lines, describe, read_lines
from .links import NO_PEER, Heard, Links, Values
from .packets import Integers, by_value

MOST_LINE_BYTES = 1 << 16
_LINES = 512
"""At a time, to stay in the processor's cache."""

_FIELDS = {
    53: [(53, 2, 24)],
    57: [(57, 2, 26)],
    64: [(64, 2, 26)],
    114: [(57, 2, 26)],
    117: [(117, 2, 56)],
    128: [(128, 2, 58), (64, 2, 26)],
    234: [(117, 2, 56)],
    245: [(245, 2, 120)],
    256: [(256, 2, 122), (128, 2, 58)],
    490: [(245, 2, 120)],
    512: [(256, 2, 122)],
}
"""By the bins in a line, the training fields that it can start with: their bins, and the subcarriers used on each side.

Those leave out the first two bins in either order, which some chips fill with junk.
"""


@lru_cache(64)
def _arrangements(bins: int) -> tuple[list[Integers], Values]:
    """Each way in which a chip may have laid out its subcarriers: the bins to use, lowest frequency first.

    With them comes a (bins, ways + 1) matrix that gives how badly each way fits a line, and the line's strength.
    """
    ways, columns = [], []
    for size, inner, outer in _FIELDS.get(bins, ()):
        for centre in (size // 2, 0):
            ways.append((np.r_[-outer : 1 - inner, inner : outer + 1] + centre) % size)
            nulls = (np.r_[-(size // 2) : -outer - 2, 0, outer + 3 : (size + 1) // 2] + centre) % size
            nulls = nulls[(nulls > 1) | (len(nulls) == 1)]  # a short field may have no other null than the junk bin
            columns.append(np.bincount(nulls, minlength=bins) / len(nulls))
            if size == bins and len(_FIELDS[bins]) > 1:  # two short fields have all the nulls of one long field
                columns[-1][ways[-1]] += 0.1 / len(ways[-1])
    if not ways:  # the firmware has removed the nulls
        ways, columns = [np.arange(2, bins)], [np.zeros(bins)]
    strength = np.bincount(np.concatenate(ways), minlength=bins)
    return ways, np.column_stack([*columns, strength]).astype(np.float32)


class Log:
    """One board's text, however it is cut into pieces."""

    def __init__(self, links: Links, anchor: Anchor) -> None:
        self.clock = BoardClock()
        self._links, self._anchor = links, anchor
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

        # Classic chips start with the L-LTF, which every frame has: 64 bins, or 52 once esp-radar has removed nulls.
        bins = np.where(lines.classic, np.minimum(lines.counts // 2, 52), lines.counts // 2)
        bins[lines.classic & np.isin(lines.counts, CLASSIC_COUNTS)] = 64
        heard = Heard(devices, np.full(len(devices), NO_PEER), lines.settings, times, lines.levels)
        frames = []
        for count, group in by_value(bins[chosen]):
            frames += self._measure(lines, heard, chosen[group], count)
        return links.with_levels(frames)

    def _measure(self, lines: Lines, heard: Heard, rows: Integers, bins: int) -> list[Frames]:
        """The chips' manuals disagree with their recordings on the order of bins, so each line's own nulls decide."""
        ways, weights = _arrangements(bins)
        amplitudes = np.empty((len(rows), bins), np.float32)
        for start in range(0, len(rows), _LINES):
            part = rows[start : start + _LINES]
            values = lines.numbers.rows(lines.firsts[part], 2 * bins)
            if values.max() > 128:
                values = np.where(lines.bytewise[part, None] & (values > 128) & (values < 256), 256 - values, values)
            squares = np.square(values, dtype=np.float32)
            np.sqrt(squares[:, 0::2] + squares[:, 1::2], out=amplitudes[start : start + _LINES])
        scores = amplitudes @ weights
        choices = np.where(scores[:, -1] > 0, scores[:, :-1].argmin(1), -1)
        positions = np.empty(len(heard.devices), np.int64)
        positions[rows] = np.arange(len(rows))

        def measure(used: Integers, order: Integers) -> tuple[Values, None]:
            values = amplitudes[positions[order]].take(used, axis=1)
            normalise(values)
            return values[:, :, None], None

        frames = []
        for choice, group in by_value(choices):
            if choice < 0:
                self._links.skip("no_signal", heard.devices[rows[group]])
                continue
            used = ways[choice]
            shape = f", {len(used)} of {bins} bins" + (", centred" if choice % 2 == 0 and bins in _FIELDS else "")
            frames += self._links.sort("esp32", heard, rows[group], partial(_setting, shape), partial(measure, used))
        return frames


def _setting(shape: str, setting: int) -> str:
    return describe(setting) + shape
