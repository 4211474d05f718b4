"""Many packets in one buffer, so that numpy can read a field of all of them at once."""

from collections.abc import Buffer, Sequence
from dataclasses import dataclass, replace
from io import BufferedIOBase
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from csi_rooms_measure.arrays import Integers, Mask

SLACK_BYTES = 256
"""Zeros after the data: a header can be read first, and checked against its packet's length afterwards."""
_SPARE_BYTES = 1 << 16
"""Room in a refilled block for the slack, and for the start of a packet that the last read cut off."""


class Block:
    """Bytes that are read at many offsets at once."""

    def __init__(self, *parts: Buffer) -> None:
        self.data: bytes | bytearray = b"".join([*parts, bytes(SLACK_BYTES)])
        self.size = len(self.data) - SLACK_BYTES

    def refill(self, start: bytes, file: BufferedIOBase, count: int) -> int:
        """Replace the content by `start` and up to `count` bytes of a file, and return how many those were.

        The memory is used again, since fetching fresh pages from the system costs as much as decoding them.
        """
        if not isinstance(self.data, bytearray) or len(self.data) < len(start) + count + SLACK_BYTES:
            self.data = bytearray(len(start) + count + _SPARE_BYTES)
        view = memoryview(self.data)
        view[: len(start)] = start
        self.size = len(start) + file.readinto(view[len(start) : len(start) + count])
        view[self.size : self.size + SLACK_BYTES] = bytes(SLACK_BYTES)
        return self.size - len(start)

    def read(self, dtype: str, offsets: Integers) -> Integers:
        """Read the integer of this numpy type at each offset, aligned or not."""
        count = len(self.data) - np.dtype(dtype).itemsize + 1
        everywhere: NDArray[Any] = np.ndarray(count, dtype, self.data, strides=(1,))
        return everywhere[offsets].astype(np.int64, copy=False)

    def addresses(self, offsets: Integers) -> Integers:
        """Read the MAC address at each offset, as a 48-bit number."""
        return self.read(">i8", offsets) >> 16 & 0xFFFF_FFFF_FFFF

    def rows(self, offsets: Integers, length: int) -> NDArray[np.uint8]:
        """Return a (len(offsets), length) copy of the bytes from each offset on."""
        shape = (len(self.data) - length + 1, length)
        everywhere: NDArray[np.uint8] = np.ndarray(shape, np.uint8, self.data, strides=(1, 1))
        return everywhere[offsets]


@dataclass(frozen=True, slots=True)
class Packets:
    """Where each packet lies in a block, and when it was heard."""

    block: Block
    starts: Integers
    ends: Integers
    missing: Integers
    """Bytes at the end of each packet that the capture did not keep."""
    times: NDArray[np.float64]
    interface: int = 0
    """Which of a capture's radios heard them."""

    @classmethod
    def join(cls, packets: Sequence[bytes], times: Sequence[float]) -> Self:
        """Gather separate packets, as a socket delivers them."""
        lengths = np.fromiter(map(len, packets), np.int64, len(packets))
        ends = lengths.cumsum()
        return cls(Block(*packets), ends - lengths, ends, np.zeros_like(ends), np.array(times, np.float64))

    def __len__(self) -> int:
        return len(self.starts)

    def where(self, keep: Mask) -> Self:
        """Return only these packets."""
        if keep.all():
            return self
        starts, ends, missing, times = self.starts[keep], self.ends[keep], self.missing[keep], self.times[keep]
        return replace(self, starts=starts, ends=ends, missing=missing, times=times)
