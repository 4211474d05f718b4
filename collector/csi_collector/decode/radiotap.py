"""Reads what the receiver says about each frame, from its radiotap header (radiotap.org)."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from csi_rooms_measure.arrays import Integers, Mask, by_value

from .packets import Packets

HAS_FCS, PADDED, BAD_FCS = 0x10, 0x20, 0x40
RATE_CLASSES = ("", "802.11b rates", "low rates", "middle rates", "high rates")
"""Radios send each class at another power: 16-QAM (middle) and 64-QAM or more (high) each need a few dB of back-off."""
_DSSS, _LOW, _MIDDLE, _HIGH = 1, 2, 3, 4
_NOISE_FLOOR_DBM = -95
"""The zero that is assumed for old drivers' relative signal level."""

_FLAGS, _RATE, _CHANNEL, _SIGNAL, _RELATIVE_SIGNAL, _XCHANNEL, _HT, _VHT, _HE = 1, 2, 3, 5, 12, 18, 19, 21, 23
_SIZES = (8, 1, 1, 4, 2, 1, 1, 2, 2, 2, 1, 1, 1, 1, 2, 2, 1, 1, 8, 3, 8, 12, 12, 12, 12, 6, 1, 4)
_ALIGNMENTS = (8, 1, 1, 2, 2, 1, 1, 2, 2, 2, 1, 1, 1, 1, 2, 2, 1, 1, 4, 1, 4, 2, 8, 2, 2, 2, 1, 2)
"""Of each field, by its bit in the presence word."""
_MAX_PRESENCE_WORDS = 32
"""Real headers have one for each antenna and a few more."""

_MCS_CLASS = np.repeat([_LOW, _MIDDLE, _HIGH], [3, 2, 11])
_LEGACY_CLASS = np.repeat([0, _LOW, _MIDDLE, _HIGH], [1, 47, 48, 160])  # by rate in units of 500 kb/s
_LEGACY_CLASS[[2, 4, 11, 22]] = _DSSS


@dataclass(frozen=True, slots=True)
class Radio:
    """Per packet; zero, or NaN for levels, where the header does not say."""

    valid: Mask
    lengths: Integers
    flags: Integers
    frequencies: Integers
    """In MHz."""
    levels: NDArray[np.float32]
    """In dBm."""
    rate_classes: Integers
    """Indices into RATE_CLASSES."""

    @classmethod
    def unknown(cls, count: int) -> Radio:
        """Describe frames that come without a header."""
        lengths, flags, frequencies, rate_classes = np.zeros((4, count), np.int64)
        return cls(np.ones(count, bool), lengths, flags, frequencies, np.full(count, np.nan, np.float32), rate_classes)


@lru_cache(256)
def _layout(key: int) -> dict[int, int]:
    """Return the offset of each field that lies within the header. See `read` for the key."""
    first, second, position, length = key & 0xFFFF_FFFF, key >> 32 & 0x3F, 4 + 4 * (key >> 40 & 0xFF), key >> 48
    # Some drivers give a signal level only per antenna, in a second namespace.
    words = [first, second] if first >> 28 == 0b1010 and not first >> _SIGNAL & 1 else [first]
    offsets: dict[int, int] = {}
    for word in words:
        for bit, (size, alignment) in enumerate(zip(_SIZES, _ALIGNMENTS, strict=True)):
            if word >> bit & 1:
                position += -position % alignment + size
                if position <= length:
                    offsets.setdefault(bit, position - size)
    return offsets


def read(packets: Packets) -> Radio:
    """Read the headers. They come in a few layouts, so each is worked out once and read for all its packets."""
    block, starts = packets.block, packets.starts
    radio = Radio.unknown(len(packets))
    lengths, first = block.read("<u2", starts + 2), block.read("<u4", starts + 4)
    words, more = np.ones(len(packets), np.int64), np.flatnonzero(first >> 31)
    for word in range(1, _MAX_PRESENCE_WORDS):
        if not len(more):
            break
        words[more] += 1
        more = more[block.read("u1", starts[more] + 7 + 4 * word) >= 0x80]
    radio.valid[:] = (block.read("u1", starts) == 0) & (lengths <= packets.ends - starts) & (lengths >= 4 + 4 * words)
    radio.valid[more] = False
    radio.lengths[:] = lengths * radio.valid
    keys = first | (block.read("u1", starts + 8) & 0x3F) * (words > 1) << 32 | words << 40 | lengths.clip(max=255) << 48

    for key, rows in by_value(keys * radio.valid):
        at = {bit: starts[rows] + offset for bit, offset in _layout(key).items()}
        if _FLAGS in at:
            radio.flags[rows] = block.read("u1", at[_FLAGS])
        if _CHANNEL in at or _XCHANNEL in at:
            radio.frequencies[rows] = block.read("<u2", at[_CHANNEL] if _CHANNEL in at else at[_XCHANNEL] + 4)
        if _SIGNAL in at:
            level = block.read("i1", at[_SIGNAL])
            radio.levels[rows] = np.where((level != 0) & (level > -127), level, np.nan)  # drivers' words for "unknown"
        elif _RELATIVE_SIGNAL in at:
            level = block.read("u1", at[_RELATIVE_SIGNAL])
            radio.levels[rows] = np.where(level, level + _NOISE_FLOOR_DBM, np.nan)
        if _HE in at:
            radio.rate_classes[rows] = _MCS_CLASS[block.read("u1", at[_HE] + 5) & 15]
        elif _VHT in at:
            radio.rate_classes[rows] = _MCS_CLASS[block.read("u1", at[_VHT] + 4) >> 4]
        elif _HT in at:
            radio.rate_classes[rows] = _MCS_CLASS[block.read("u1", at[_HT] + 2) & 7]
        elif _RATE in at:
            radio.rate_classes[rows] = _LEGACY_CLASS[block.read("u1", at[_RATE])]
    return radio
