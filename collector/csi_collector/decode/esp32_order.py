"""Checks that a saved log is one board's lines, in the order in which it printed them.

A counter that falls is normally a restart. If the lines were sorted, or two boards wrote to one file, that reading
would invent times without a word, and mix two receivers in one link.
"""

from collections import deque

import numpy as np

from csi_rooms_measure.arrays import Integers, Mask
from csi_rooms_measure.clock import MAX_BOOT_MICROSECONDS, MAX_WRAP_STEP_MICROSECONDS, Elapsed
from csi_rooms_measure.errors import InputError
from csi_rooms_measure.links import MAX_DEVICES

MAX_JITTER_MICROSECONDS = 20_000
"""A board's own counter can fall by a little, when its radio has slept."""
MIN_FALLS = 3
"""Fewer falls than this can be restarts, garbled digits or logs that were appended to each other."""
MAX_FALL_SHARE = 0.01
"""Of the lines. A board cannot restart this often, and lines are not garbled this often in their counters alone."""
MIN_RETURNS = 2
"""How often the counter must jump back up to where it fell from, several lines later, to show a second board."""

_SORTED = (
    "Each device's lines stand together, and the board's counter starts again for the next device, so the log was "
    "sorted by address or put together from several logs. Use it as it was recorded, or sort it by local_timestamp"
)
_MIXED = (
    "The board's counter keeps jumping back, so the lines come from more than one board or were put in another "
    "order. Give each board a file of its own, with the lines in the order in which they were recorded"
)


class OrderCheck:
    """Watches a log's counters as it is read, and judges at its end."""

    def __init__(self) -> None:
        self._lines = 0
        self._last_counter = self._last_device = -1
        self._devices: set[int] = set()
        self._one_block_each = True
        self._has_counter = False
        self._falls = self._falls_at_new_devices = self._returns = 0
        self._fell_from: deque[tuple[int, int]] = deque(maxlen=4)  # the line and the counter, of the last few falls

    def add(self, devices: Integers, counters: Integers, elapsed: Elapsed) -> None:
        """Take the next lines."""
        before = np.r_[self._last_counter, counters[:-1]]
        at_new_device = self._first_lines(devices)
        fell = elapsed.fell & (before - counters > MAX_JITTER_MICROSECONDS)
        self._falls_at_new_devices += int((fell & at_new_device).sum())
        self._falls += int((fell & ~at_new_device & (counters >= MAX_BOOT_MICROSECONDS)).sum())
        leapt = (counters - before > MAX_WRAP_STEP_MICROSECONDS) & (before >= 0)
        for row in np.flatnonzero(fell | leapt).tolist():
            line, counter = self._lines + row, counters.item(row)
            if fell[row]:
                self._fell_from.append((line, before.item(row)))
            else:
                self._returns += any(
                    line > then + 1 and 0 <= counter - left <= MAX_WRAP_STEP_MICROSECONDS
                    for then, left in self._fell_from
                )
        self._has_counter |= bool(counters.any())
        self._lines += len(devices)
        self._last_counter, self._last_device = counters.item(-1), devices.item(-1)

    def check(self, *, has_clock: bool) -> None:
        """Raise InputError if the lines' times cannot be trusted. A clock on each line mends a sorting by address."""
        if self._lines > 1 and not self._has_counter and not has_clock:
            raise InputError("The lines have no times. Keep the column local_timestamp, or add a clock", "no_time")
        if self._returns >= MIN_RETURNS or self._falls >= max(MIN_FALLS, MAX_FALL_SHARE * self._lines):
            raise InputError(_MIXED, "out_of_order")
        if self._one_block_each and self._falls_at_new_devices and not has_clock:
            raise InputError(_SORTED, "out_of_order")

    def _first_lines(self, devices: Integers) -> Mask:
        """Mark each device's first line, for as long as no device has come back after another."""
        changes = devices != np.r_[self._last_device, devices[:-1]]
        first_lines = np.zeros(len(devices), bool)
        for row in np.flatnonzero(changes).tolist() if self._one_block_each else ():
            if (device := devices.item(row)) in self._devices or len(self._devices) > MAX_DEVICES:
                self._one_block_each = False
                break
            self._devices.add(device)
            first_lines[row] = True
        return first_lines
