"""The pitch of a voice, by autocorrelation (Boersma 1993)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from . import RATE
from .spectra import BLOCK_FRAMES, Floats

MIN_HERTZ, MAX_HERTZ = 50, 450
SIZE, PADDED = 768, 1536
"""Samples in a frame, which holds two periods of the lowest pitch, and in its FFT, so that lags do not wrap round."""
MIN_VOICED = 0.45
"""Boersma's threshold on the normalised autocorrelation."""
OCTAVE_COST = 0.04
"""Favours the higher of two pitches an octave apart, since a sound also repeats at twice its period."""


def pitch(audio: Floats, hop: int) -> Floats:
    """Return the hertz at every `hop` samples, NaN where the sound is not periodic within a voice's range."""
    window = np.hanning(SIZE).astype(np.float32)
    frames = sliding_window_view(np.pad(audio, SIZE // 2), SIZE)[::hop]
    hertz = np.fft.rfftfreq(PADDED, 1 / RATE)
    harmonics = ((hertz > 70) & (hertz < 2500)).astype(np.float32)
    lags = np.arange(RATE // MAX_HERTZ, RATE // MIN_HERTZ + 1)
    taper = np.correlate(window, window, "full")[SIZE - 1 + lags] / (window @ window)
    found = []
    for at in range(0, len(frames), BLOCK_FRAMES):
        spectra = np.abs(np.fft.rfft(frames[at : at + BLOCK_FRAMES] * window, PADDED)) * harmonics
        # An exponent below 2 keeps one strong formant from passing for the pitch.
        correlation = np.fft.irfft(spectra * np.sqrt(spectra))
        strength = correlation[:, lags] / (correlation[:, :1] + 1e-20) / np.sqrt(taper)
        best = (strength - OCTAVE_COST * np.log2(lags)).argmax(axis=1)
        clear = (strength[np.arange(len(best)), best] > MIN_VOICED) & (best > 0)
        found.append(np.where(clear, RATE / lags[best], np.nan))
    return np.concatenate(found)
