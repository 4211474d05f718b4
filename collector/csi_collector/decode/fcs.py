"""Checks the CRC at the end of 802.11 frames."""

from zlib import crc32

import numpy as np

from csi_rooms_measure.arrays import Integers, Mask

from .packets import Block

_RESIDUE = 0x2144DF1C
"""The CRC of any bytes that end in their own CRC."""
_CHAIN = 64
"""Frames that are checked in one call. One damaged frame makes all of them be checked singly."""
MIN_FAILURES = 3
"""A driver is blamed once this many checksums have failed, and none has ever been right."""


class Checksums:
    """What one source's checksums have been like."""

    def __init__(self) -> None:
        self._right = self._wrong = 0

    @property
    def never_right(self) -> bool:
        """Whether the driver seems to pass on something else in place of the checksum."""
        return not self._right and self._wrong >= MIN_FAILURES

    def failed(self, block: Block, starts: Integers, ends: Integers) -> Mask:
        """Check frames, and mark those whose checksum is wrong."""
        good = _intact(block, starts, ends)
        self._right += (right := int(np.count_nonzero(good)))
        self._wrong += len(good) - right
        return ~good


def _intact(block: Block, starts: Integers, ends: Integers) -> Mask:
    """Tell whether each frame, of at least four bytes, ends in its own CRC.

    Frames of one length are checked in chains. An intact frame leaves the CRC's register at a constant; adding that
    constant to the start of the next frame cancels it, so a chain of intact frames has the CRC of a single one.
    """
    good = np.zeros(len(starts), bool)
    lengths = ends - starts
    for length in np.flatnonzero(np.bincount(lengths) >= _CHAIN).tolist():
        rows = np.flatnonzero(lengths == length)
        rows = rows[: len(rows) // _CHAIN * _CHAIN]
        chains = block.rows(starts[rows], length).reshape(-1, _CHAIN, length)
        chains[:, 1:, :4].view("<u4")[...] ^= _RESIDUE
        good[rows] = np.repeat([crc32(chain) == _RESIDUE for chain in chains], _CHAIN)
    rest, data = np.flatnonzero(~good), block.data
    good[rest] = [crc32(data[a:b]) == _RESIDUE for a, b in zip(starts[rest].tolist(), ends[rest].tolist(), strict=True)]
    return good
