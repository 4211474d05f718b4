"""Turns the samples in Nexmon's packets into amplitudes."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from csi_rooms_measure.amplitude import normalise
from csi_rooms_measure.arrays import Integers, Values

from .packets import Block

BINS_PER_CHANNEL = 64
"""In each 20 MHz."""
SAMPLE_BYTES = 4
_RUNS = ((-26, -21), (-20, -7), (-6, 0), (1, 7), (8, 21), (22, 27))
"""The subcarriers that frames of every format fill in each 20 MHz. The rest are pilots, junk or status words."""
SUBCARRIERS_PER_CHANNEL = sum(end - start for start, end in _RUNS)
_BINS_AT_A_TIME = 1 << 17
"""These stay in the processor's cache through all the steps."""


def read_amplitudes(block: Block, offsets: Integers, channels: int, mantissa_bits: int) -> tuple[Values, Values]:
    """Read the samples at each offset, for this many channels of 20 MHz. A chip without a mantissa sends integers.

    Returns the amplitudes over each frame's mean, as (frames, subcarriers) from the lowest frequency up, and each
    channel's sum of amplitudes from before that division, as (channels, frames).
    """
    as_sent, used = _layouts(channels)
    amplitudes = np.empty((len(offsets), channels * SUBCARRIERS_PER_CHANNEL), np.float32)
    sums, step = np.empty((channels, len(offsets)), np.float32), _BINS_AT_A_TIME // (BINS_PER_CHANNEL * channels)
    for part in (slice(start, start + step) for start in range(0, len(offsets), step)):
        samples = block.rows(offsets[part], as_sent.itemsize).view(as_sent).astype(used).view("<i4")
        if mantissa_bits:
            _from_floating_point(samples, mantissa_bits, amplitudes[part])
        else:
            np.abs(samples.view("<i2").astype(np.float32).view(np.complex64), out=amplitudes[part])
        sums[:, part] = normalise(amplitudes[part], channels).T
    return amplitudes, sums


@cache
def _layouts(channels: int) -> tuple[np.dtype[np.void], np.dtype[np.void]]:
    """Describe the runs of used samples as they lie in a packet, and as they lie without gaps and in order.

    Casting from the one to the other copies a run at a time, which is twice as fast as picking single samples.
    """
    bins = BINS_PER_CHANNEL * channels
    centres = [BINS_PER_CHANNEL * channel + (BINS_PER_CHANNEL - bins) // 2 for channel in range(channels)]
    offsets = [(centre + start) % bins * SAMPLE_BYTES for centre in centres for start, _ in _RUNS]
    formats = [f"V{(end - start) * SAMPLE_BYTES}" for start, end in _RUNS] * channels
    names = [f"run{number}" for number in range(len(offsets))]
    as_sent = np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": bins * SAMPLE_BYTES})
    return as_sent, np.dtype({"names": names, "formats": formats})


def _from_floating_point(samples: NDArray[np.int32], mantissa_bits: int, out: Values) -> None:
    """Each sample holds, from its lowest bit up, an exponent and two mantissas whose top bits are their signs."""
    exponent_bits, mask = 5 if mantissa_bits == 9 else 6, (1 << mantissa_bits - 1) - 1
    real, imaginary = samples >> exponent_bits + mantissa_bits & mask, samples >> exponent_bits & mask
    out[...] = real * real + imaginary * imaginary
    np.sqrt(out, out=out)
    exponents = samples << 32 - exponent_bits >> 32 - exponent_bits
    out *= (exponents + 127 << 23).view(np.float32)  # 2 ** exponents, written as the bits of a float
