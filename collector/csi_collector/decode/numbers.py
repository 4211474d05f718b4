"""Finds all the numbers in a text at once, with a few passes over its bytes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from csi_rooms_measure.arrays import Integers

from .packets import Block

MARGIN = 16
"""Bytes before the first number, so that its digits can be read backwards."""
_PIECE_BYTES = 1 << 17
"""Bytes at a time, to stay in the processor's cache."""
_SEPARATORS = np.zeros(256, bool)
_SEPARATORS[list(b";\t\"'")] = True


@dataclass(frozen=True, slots=True)
class Numbers:
    """The runs of digits in a block, and everything else in it that is no sign or separator."""

    block: Block
    ends: NDArray[np.int32]
    """The offset of each number's last digit."""
    values: NDArray[np.uint16]
    """Each number without its sign; right up to 65,535."""
    marks: Integers
    """The offsets of letters, punctuation and line ends."""
    characters: NDArray[np.uint8]
    """The byte at each mark."""

    def before(self, offsets: Integers) -> Integers:
        """Count the numbers that end before each offset."""
        return self.ends.searchsorted(offsets.astype(np.int32))

    def rows(self, firsts: Integers, count: int) -> NDArray[np.uint16]:
        """Return (len(firsts), count): the values of this many numbers from each of these on."""
        shape = (len(self.values) - count + 1, count)
        everywhere: NDArray[np.uint16] = np.ndarray(shape, np.uint16, self.values, strides=(2, 2))
        return everywhere[firsts]

    def signed(self, indices: Integers, digits: int) -> Integers:
        """Return these numbers in full and with their signs. A number with more digits than `digits` is 0."""
        text = self.block.rows(self.ends[indices] - np.int64(digits), digits + 1).T - np.uint8(ord("0"))
        value, length = np.zeros((2, len(indices)), np.int64)
        alive = np.ones(len(indices), bool)
        for place, digit in enumerate(text[::-1]):
            alive &= digit < 10
            value += (digit * alive).astype(np.int64) * 10**place
            length += alive
        starts = self.ends[indices] - length + 1
        return np.where(self.block.read("u1", starts - 1) == ord("-"), -value * ~alive, value * ~alive)


def scan(block: Block) -> Numbers:
    """Find the numbers after the first MARGIN bytes of a block."""
    data = np.frombuffer(block.data, np.uint8)
    ends, values, marks = np.empty(block.size // 2, np.int32), np.empty(block.size // 2, np.uint16), []
    count = 0
    for start in range(MARGIN, block.size, _PIECE_BYTES):
        text = data[start - 4 : min(start + _PIECE_BYTES, block.size) + 1]
        digits = text - np.uint8(ord("0"))
        is_digit = digits < 10
        digits *= is_digit.view(np.uint8)
        # At every byte, the number that would end there: two digits, then two more, then a fifth.
        pairs = digits[1:] + digits[:-1] * np.uint8(10)
        three = is_digit[3:-2] & is_digit[2:-3]
        upper = (digits[:-5] * (three & is_digit[1:-4]).view(np.uint8)).astype(np.uint16)
        upper *= 100
        upper += pairs[1:-3] * three.view(np.uint8)
        upper *= 100
        upper += pairs[3:-1]
        last = np.flatnonzero(is_digit[4:-1] > is_digit[5:])
        upper.take(last, out=values[count : count + len(last)], mode="clip")
        np.add(last, start, out=ends[count : count + len(last)], casting="unsafe")
        count += len(last)
        text = text[4:-1]
        other = (text - np.uint8(ord(",")) > ord("9") - ord(",")) & (text != ord(" ")) | (text | 1 == ord("/"))
        marks.append(np.flatnonzero(other) + start)
    offsets = np.concatenate(marks)
    characters = data.take(offsets)
    if (separators := _SEPARATORS.take(characters)).any():
        offsets, characters = offsets[~separators], characters[~separators]
    return Numbers(block, ends[:count], values[:count], offsets, characters)
