"""The speaker count of SensePresence (Khan, Hossain and Roy, IEEE MDM 2015), kept as the baseline.

docs/people.md lists the choices made where the paper is silent.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import RATE
from .pitch import pitch
from .spectra import Flags, Floats, Integers, band_power, cepstra, mel_bands, unit
from .voices import NO_SPEECH, TOO_SHORT, Voices

FRAME, HOP = 512, 256
"""32 ms, overlapping by half."""
# The band, the lengths, the pitch sets and the angle are the paper's.
PASS_BAND_HERTZ = 300, 4000
SEGMENT_FRAMES = range(20, 211, 10)
"""In frames: 0.32 to 3.36 s, in steps of 0.16 s."""
PITCH_SETS_HERTZ = (100, 146), (188, 221)
BUCKET_DEGREES = 15
BANDS, COEFFICIENTS = 26, 20
MIN_VOICED_SHARE = 0.25
"""The least share of a segment's frames that must have a pitch, for it to count as speech."""
MARGIN = 3
"""The stated range reaches this far either side of the count."""

# The paper leaves these two open. They were chosen with `python -m research.benchmarks.people sensepresence`.
LOUDNESS = 13
"""Coefficient 0 of an average voiced frame. The larger it is, the smaller every angle."""
OVERLAP_DEGREES = 25
"""Degrees between the halves of a segment beyond which it holds more than one voice."""


@dataclass(frozen=True)
class Frames:
    """A recording, frame by frame."""

    mfcc: Floats
    """Coefficient 0 is relative to the recording's voiced frames, so the microphone's gain does not matter."""
    pitch: Floats

    @classmethod
    def of(cls, audio: Floats) -> Frames:
        """Analyse a recording. The pitch is taken before the band-pass, which removes most voices' fundamental."""
        power = band_power(
            np.pad(band_pass(audio), FRAME // 2), np.hamming(FRAME), HOP, mel_bands(FRAME, BANDS, *PASS_BAND_HERTZ)
        )
        mfcc, hertz = cepstra(power, COEFFICIENTS), pitch(audio, HOP)
        if (voiced := np.isfinite(hertz)).any():
            mfcc[:, 0] -= mfcc[voiced, 0].mean()
        return cls(mfcc, hertz)


@dataclass(frozen=True)
class Segments:
    """The segments that hold speech, the steadiest first."""

    spans: Integers
    """(segments, 2), in samples."""
    means: Floats
    halves: Floats
    """Degrees between each one's halves."""
    pitch: Floats

    @classmethod
    def of(cls, frames: Frames, loudness: float) -> Segments:
        """Cut the recording at the length that gives most confidence."""
        mfcc = frames.mfcc + np.eye(1, COEFFICIENTS)[0] * loudness
        # The delta of coefficient 0 is the delta energy, and the others' are the delta spectrum.
        features = np.hstack([mfcc, np.gradient(mfcc, axis=0)])
        voiced = np.isfinite(frames.pitch)
        length = max(SEGMENT_FRAMES, key=lambda length: _confidence(_cut(features, length), _cut(voiced, length)))
        segments, masks = _cut(features, length), _cut(voiced, length)
        means = _means(segments, masks)
        own_angle = (_angle(segments, means[:, None]) * masks).sum(axis=1) / masks.sum(axis=1).clip(1)
        order = np.argsort(own_angle, kind="stable")
        kept = order[masks[order].mean(axis=1) >= MIN_VOICED_SHARE]
        pitches = np.array([np.nanmedian(row) for row in _cut(frames.pitch, length)[kept]])
        return cls(
            np.add.outer(kept, [0, 1]) * length * HOP, means[kept], _halves_angle(segments, masks)[kept], pitches
        )

    def speakers(self, overlap: float) -> list[Integers]:
        """Return the spans in each bucket of each pitch set."""
        sets = ((low <= self.pitch) & (self.pitch <= high) & (self.halves <= overlap) for low, high in PITCH_SETS_HERTZ)
        return [self.spans[members][bucket] for members in sets for bucket in _buckets(self.means[members])]


def band_pass(audio: Floats) -> Floats:
    """Keep PASS_BAND_HERTZ, with a windowed-sinc filter that has no delay."""
    taps = np.arange(-100, 101)
    low, high = (2 * hertz / RATE * np.sinc(2 * hertz / RATE * taps) for hertz in PASS_BAND_HERTZ)
    return np.convolve(audio, ((high - low) * np.hamming(len(taps))).astype(np.float32), "same")


def listen(audio: Floats) -> Voices:
    """Count the speakers in a recording."""
    if len(audio) < SEGMENT_FRAMES[-1] * HOP:
        return TOO_SHORT
    spans = Segments.of(Frames.of(audio), LOUDNESS).speakers(OVERLAP_DEGREES)
    return Voices(len(spans), max(1, len(spans) - MARGIN), len(spans) + MARGIN, spans) if spans else NO_SPEECH


def _cut[T: np.generic](array: NDArray[T], length: int) -> NDArray[T]:
    return array[: len(array) // length * length].reshape(-1, length, *array.shape[1:])


def _means(segments: Floats, masks: Flags) -> Floats:
    """Return the direction of each segment's voiced frames."""
    return unit(np.einsum("sfc,sf->sc", segments, masks))


def _angle(one: Floats, other: Floats) -> Floats:
    return np.asarray(np.degrees(np.arccos((unit(one) * unit(other)).sum(axis=-1).clip(-1, 1))))


def _halves_angle(segments: Floats, masks: Flags) -> Floats:
    half = segments.shape[1] // 2
    return _angle(_means(segments[:, :half], masks[:, :half]), _means(segments[:, half:], masks[:, half:]))


def _confidence(segments: Floats, masks: Flags) -> float:
    """Score how alike the segments' halves are. Short ones differ by their words, and long ones by their speakers."""
    spoken = masks.mean(axis=1) >= MIN_VOICED_SHARE
    return -float(np.median(_halves_angle(segments[spoken], masks[spoken]))) if spoken.any() else -np.inf


def _buckets(means: Floats) -> list[list[int]]:
    """Put each segment in the nearest bucket within BUCKET_DEGREES, or in a new one."""
    buckets: list[list[int]] = []
    sums = np.zeros_like(means)
    for index, mean in enumerate(means):
        angles = _angle(mean, sums[: len(buckets)])
        if (angles <= BUCKET_DEGREES).any():
            nearest = int(angles.argmin())
        else:
            nearest = len(buckets)
            buckets.append([])
        buckets[nearest].append(index)
        sums[nearest] += mean
    return buckets
