"""Compares what several phones heard: who shares a conversation, who hears it best, and whose voice is whose."""

import warnings
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from . import RATE
from .spectra import Floats, Integers, band_power, mel_bands

SIZE, HOP = 512, 256
"""Samples in a frame, and between frames."""
BANDS = 16
STRIDE_FRAMES = 3
"""A bit compares frames this far apart, so that echo, which smears neighbouring ones, flips few."""
MIN_AGREEMENT = 0.025
"""The share of fingerprint bits, beyond half, on which two phones in one room agree at the least."""
MIN_DEVIATIONS = 6.5
"""And by how many standard deviations the best lag must stand out. Unrelated talk reaches about 4."""
MIN_OVERLAP_FRAMES = 3 * RATE // HOP
"""Over less than three seconds, unrelated sounds can agree by chance."""


@dataclass(frozen=True)
class Fingerprint:
    """What one microphone heard, in a form too coarse to play back."""

    bits: Floats
    """The fingerprint (Haitsma and Kalker 2002): +1 or -1 for each frame and pair of neighbouring bands."""
    level: Floats
    """For each frame, the mean over bands of the decibels above this microphone's own noise."""

    @classmethod
    def of(cls, audio: Floats) -> Fingerprint:
        """Take the fingerprint of a recording."""
        padded = np.pad(audio, (0, max(0, SIZE + STRIDE_FRAMES * HOP - len(audio))))
        power = band_power(padded, np.hanning(SIZE), HOP, mel_bands(SIZE, BANDS, 300, 5000))
        decibels = 10 * np.log10(power + 1e-12)
        bits = np.sign(np.diff(decibels[STRIDE_FRAMES:] - decibels[:-STRIDE_FRAMES], axis=1))
        return cls(bits, (decibels - np.percentile(decibels, 3, axis=0)).mean(axis=1))


def conversations(prints: list[Fingerprint]) -> list[dict[int, int]]:
    """Group the phones that heard the same sounds, largest group first. Each maps to the frame at which it began."""
    size = 1 << (2 * max(len(own.bits) for own in prints)).bit_length()
    spectra = [np.fft.rfft(own.bits, size, axis=0) for own in prints]
    lags = np.fft.fftfreq(size, 1 / size).round()
    matches = []
    for one, other in combinations(range(len(prints)), 2):
        agreed = np.fft.irfft((spectra[one] * spectra[other].conj()).sum(axis=1)) / (BANDS - 1)
        overlap = np.minimum(len(prints[one].bits), lags + len(prints[other].bits)) - np.maximum(0, lags)
        if (usable := np.flatnonzero(overlap >= MIN_OVERLAP_FRAMES)).size:
            surprise = agreed[usable] / np.sqrt(overlap[usable])
            best = usable[surprise.argmax()]
            agreement = agreed[best] / overlap[best] / 2
            if agreement > MIN_AGREEMENT and surprise.max() > MIN_DEVIATIONS * surprise.std():
                matches.append((agreement, one, other, int(lags[best])))
    groups = [{index: 0} for index in range(len(prints))]
    for _, one, other, lag in sorted(matches, reverse=True):
        first, second = (next(group for group in groups if index in group) for index in (one, other))
        if first is not second:
            first |= {index: start - second[other] + first[one] + lag for index, start in second.items()}
            groups.remove(second)
    return sorted(groups, key=len, reverse=True)


def levels(prints: list[Fingerprint], starts: dict[int, int]) -> tuple[Floats, Integers]:
    """Return a group's levels on one clock, (phones, frames), and each phone's first frame.

    A level is NaN where that phone was not listening.
    """
    firsts = np.array(list(starts.values())) - min(starts.values())
    rows = [prints[index].level for index in starts]
    table = np.full((len(rows), max(first + len(row) for first, row in zip(firsts, rows, strict=True))), np.nan)
    for line, first, row in zip(table, firsts, rows, strict=True):
        line[first : first + len(row)] = row
    return table, firsts


def leader(table: Floats) -> int:
    """Return the row that heard the talk best: all of it, and the faint voices too, unlike a speaker's own phone."""
    typical = np.nanmedian(table, axis=0)
    talk = np.nan_to_num(table[:, typical >= np.median(typical)]).clip(0)
    return int(np.log1p(talk).sum(axis=1).argmax())


def prominence(table: Floats, frames: list[Integers]) -> Floats:
    """Return the decibels by which each voice stands out at each phone, (phones, voices), or NaN for no evidence.

    A loud voice is loud at every phone, and a sensitive phone hears every voice well, so both are taken out.
    """
    typical = np.nanmedian(table, axis=0)
    # The louder half of a voice's frames holds the direct sound. The rest is echo, the same all over the room.
    loud = [own[typical[own] >= np.median(typical[own])] for own in frames]
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # NaN is the right mean of nothing
        level = np.column_stack([np.nanmean(table[:, own], axis=1) for own in loud])
        if len(level) == 1:
            lead = [own - max(np.delete(level, voice), default=np.nan) for voice, own in enumerate(level[0])]
            # With one phone, a loud voice passes for a near one, so it takes twice the lead.
            return np.asarray(np.array([lead]) / 2)
        among_phones = _above_the_rest(level)
        if len(frames) == 1:
            return among_phones
        both = _above_the_rest(among_phones.T).T
    # Between just two, a voice that stands out at one phone would seem to make the other stand out at the other.
    return np.asarray(np.minimum(both, among_phones)) if min(level.shape) == 2 else both


def _above_the_rest(table: Floats) -> Floats:
    """Return each row less the median of the other rows."""
    return np.array([row - np.nanmedian(np.delete(table, index, axis=0), axis=0) for index, row in enumerate(table)])
