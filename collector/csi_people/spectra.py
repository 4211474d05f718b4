"""Short-time spectra. Audio is always mono float32 at RATE, with full scale at 1."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from . import RATE

type Floats = NDArray[np.floating]
type Integers = NDArray[np.intp]
type Flags = NDArray[np.bool_]

BLOCK_FRAMES = 1024
"""Transformed at a time, which bounds the memory that a long recording takes."""


def band_power(audio: Floats, window: Floats, hop: int, bands: Floats) -> Floats:
    """Return the power per frame and band, (frames, bands). `bands` weighs the window's FFT bins, (bins, bands)."""
    if len(audio) < len(window):
        return np.zeros((0, bands.shape[1]), np.float32)
    frames = sliding_window_view(audio, len(window))[::hop]
    window, bands = window.astype(np.float32), bands.astype(np.float32)
    blocks = (np.fft.rfft(frames[at : at + BLOCK_FRAMES] * window) for at in range(0, len(frames), BLOCK_FRAMES))
    return np.concatenate([(block.real**2 + block.imag**2) @ bands for block in blocks])


def mel_bands(size: int, count: int, low: float, high: float) -> Floats:
    """Return triangles of equal area on Slaney's mel scale, for an FFT of `size` samples: (bins, count)."""
    step = np.log(6.4) / 27
    ends = [hertz * 3 / 200 if hertz < 1000 else 15 + np.log(hertz / 1000) / step for hertz in (low, high)]
    mels = np.linspace(ends[0], ends[1], count + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    bins = np.fft.rfftfreq(size, 1 / RATE)
    return np.column_stack(
        [np.interp(bins, edges[i : i + 3], [0, 2 / (edges[i + 2] - edges[i]), 0]) for i in range(count)]
    )


def cepstra(power: Floats, count: int) -> Floats:
    """Return the first `count` mel-frequency cepstral coefficients: the orthonormal DCT-II of the log of `power`."""
    bands = power.shape[1]
    basis = np.cos(np.pi / bands * np.outer(np.arange(bands) + 0.5, np.arange(count)))
    return np.asarray(np.log(power + 1e-12) @ (basis / np.linalg.norm(basis, axis=0)))


def unit(rows: Floats) -> Floats:
    """Scale each row to length 1."""
    return np.asarray(rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-12))


def runs(flags: Flags) -> Integers:
    """Return the start and end of each stretch of True, (stretches, 2)."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
