"""Gives the lines of an ESP32's log their times."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from csi_rooms_measure.arrays import Mask, Times
from csi_rooms_measure.clock import Elapsed

from .esp32_lines import Lines
from .timestamps import SECONDS_PER_DAY, find_epoch_seconds, find_time

TOLERANCE_SECONDS = 2.0
"""How far the counter may stray from the log's clock, which firmware rounds and terminals add in bursts."""
FIRST_LINES = 10
"""Each of the first lines is searched for a clock. After them one a second is, which is as good and much faster."""
MIN_TIME_OF_DAY_SECONDS = 600
"""A first time of day this soon after midnight is far likelier to be the time since the terminal was opened."""
MAX_STEP_BACK_SECONDS = 2 * 3600
"""A time of day that falls by more than this, which allows for the end of summer time, belongs to the next day."""


class Origin(IntEnum):
    """What a log's times count from. A higher one says more."""

    BOOT = 0
    MIDNIGHT = 1
    """Of the day on which the log began, whichever that was."""
    EPOCH = 2


class _Stamp(NamedTuple):
    origin: Origin
    seconds: float


class LogClock:
    """The board's counter gives the spacing, and a clock in the log, if there is one, says where the counter starts."""

    def __init__(self) -> None:
        self.origin = Origin.BOOT
        self.boot_time = 0.0
        """When the board started, counted from `origin`."""
        self._offset = 0.0
        self._stopwatch = False
        self._lines = 0
        self._last_second = -1.0

    def times(self, lines: Lines, elapsed: Elapsed, repeats: Mask) -> Times:
        """Return the lines' times, counted from `origin` as it is afterwards."""
        whole_seconds = np.r_[self._last_second, np.floor(elapsed.seconds)]
        lost_track = elapsed.fell | (elapsed.steps == 0) & ~repeats  # some firmware prints no real counter
        checked = lost_track | (np.diff(whole_seconds) != 0)
        checked[: max(0, FIRST_LINES - self._lines)] = True
        self._lines, self._last_second = self._lines + len(checked), whole_seconds[-1]

        rows, offsets = [0], [self._offset]
        for row in np.flatnonzero(checked).tolist():
            if (stamp := _read_stamp(lines, row)) is None or stamp.origin < self.origin:
                continue
            since_boot = elapsed.seconds.item(row)
            expected, seconds = since_boot + self._offset, stamp.seconds
            if stamp.origin > self.origin:
                self._stopwatch |= stamp.origin == Origin.MIDNIGHT and seconds < MIN_TIME_OF_DAY_SECONDS
                if stamp.origin == Origin.EPOCH or not self._stopwatch:
                    self.origin, self.boot_time = stamp.origin, seconds - since_boot
                    self._offset, rows, offsets = self.boot_time, [0], [self.boot_time]  # for the lines above too
                continue
            if stamp.origin == Origin.MIDNIGHT:
                earliest = expected - MAX_STEP_BACK_SECONDS
                seconds = earliest + (seconds - earliest) % SECONDS_PER_DAY
            if lost_track[row] or abs(seconds - expected) > TOLERANCE_SECONDS:
                self._offset = seconds - since_boot
                rows.append(row)
                offsets.append(self._offset)
        offset_by_line: Times = np.repeat(offsets, np.diff([*rows, len(checked)]))
        return elapsed.seconds + offset_by_line


def _read_stamp(lines: Lines, row: int) -> _Stamp | None:
    """Find the best clock on a line. The computer's, after the list, is likelier to be right than the board's own."""
    text, best = lines.around(row), None
    for part in (text.after_list, text.board_time, text.before_marker):
        written = find_time(part)
        if written and written.has_seconds:
            if (seconds := written.epoch_seconds) is not None:
                return _Stamp(Origin.EPOCH, seconds)
            best = best or _Stamp(Origin.MIDNIGHT, written.seconds_of_day)
        if (seconds := find_epoch_seconds(part)) is not None:
            return _Stamp(Origin.EPOCH, seconds)
    # esp-radar puts a date after the marker, among numbers that could pass for epoch seconds.
    if (written := find_time(text.before_address)) and (seconds := written.epoch_seconds) is not None:
        return _Stamp(Origin.EPOCH, seconds)
    return best
