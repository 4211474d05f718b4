"""Gives an ESP32's lines their times."""

import re
from contextlib import suppress
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from csi_rooms_measure.clock import BoardCounter

from .esp32_lines import Lines

_TOLERANCE = 2.0
"""Seconds by which the counter may stray from the wall clock."""
_REACH = 256
"""Lines that are checked together after the offset has changed, since it may soon change again."""
_SECONDS = re.compile(rb"(\d{10})(?:\.(\d+)|,(\d+)(?!\d|,))?")
_DATE = re.compile(rb"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?")


class BoardClock:
    """The board's counter gives the spacing, and a wall clock in the log, if there is one, says where it starts.

    Wall clocks are too coarse for more: firmware and spreadsheets round them, and terminals add them in bursts.
    """

    def __init__(self) -> None:
        self.wall_clock = False
        self._counter = BoardCounter()
        self._offset = 0.0

    def times(self, lines: Lines) -> NDArray[np.float64]:
        """Epoch seconds, or seconds since the board started for as long as no line has had a wall clock."""
        elapsed, steps, _ = self._counter.advance(lines.counters)

        text = lines.numbers.block.data
        walls = np.where(lines.seconds, lines.seconds + 0.5, np.nan)
        for row in np.flatnonzero((lines.prefixes[:, 1] > 0) & (lines.seconds == 0)).tolist():
            if date := _DATE.search(text, *lines.prefixes[row].tolist()):
                with suppress(ValueError, OverflowError):
                    walls[row] = datetime.fromisoformat(date[0].decode()).timestamp()
        stuck = (steps == 0) & ~np.isnan(walls)  # firmware that prints no real counter

        times, row, reach = np.empty(len(elapsed)), 0, _REACH
        while row < len(times):
            part = slice(row, row + reach)
            times[part] = elapsed[part] + self._offset
            astray = stuck[part] | (abs(walls[part] - times[part]) > _TOLERANCE)
            if not astray.any():
                row, reach = row + reach, 4 * reach
                continue
            row += int(astray.argmax())
            times[row] = walls[row]
            if lines.seconds[row] and (exact := _SECONDS.match(text, int(lines.seconds_at[row]))):
                times[row] = float(b"%s.%s" % (exact[1], exact[2] or exact[3] or b"5"))
            self._offset, self.wall_clock = times[row] - elapsed[row], True
            row, reach = row + 1, _REACH
        return times
