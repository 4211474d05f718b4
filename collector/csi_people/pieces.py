"""Cuts a recording into short pieces of one voice each, and describes how each piece sounds."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from . import models
from .encoder import Encoder, mel_power
from .pitch import pitch
from .spectra import Flags, Floats, Integers, cepstra
from .speech import HOP, Detector, solos

LEVEL = 0.03
"""The root mean square to which every recording is brought, so that its gain does not matter."""
MIN_FRAME_SPEECH, MIN_STRETCH_SPEECH = 0.1, 0.4
"""The gate's least probability for a frame, and its least mean over a stretch. Household noise stays below both."""
PIECE_FRAMES, STEP_FRAMES = 150, 100
"""The encoder was trained on about 1.5 s at a time. More overlap between pieces costs time, and adds little."""
MIN_PIECE_FRAMES = 60
"""In less, the encoder hears the word rather than the voice."""
SLACK_FRAMES = 25
"""A stretch that is only this much longer than a piece does not get a second one."""
MAX_PIECES = 180
"""About three minutes of talk. More would cost time, and only split each voice by its moods."""
COEFFICIENTS = 32
MIN_RELATIVE_POWER = 1e-5
"""Codecs differ most in what lies 50 dB below the speech, so the timbre ignores that."""


@dataclass(frozen=True)
class Pieces:
    """Overlapping pieces of speech, in order of time. Each array but `labels` has a row for each piece."""

    spans: Integers
    """First and past-the-last frame."""
    stretches: Integers
    """Which stretch of one voice the piece is from, numbered from 0 without gaps."""
    embeddings: Floats
    timbres: Floats
    """The mean cepstrum, in units of how much it varies within a piece."""
    octaves: Floats
    """The median pitch, as its logarithm to base 2."""
    decibels: Floats
    disturbance_db: Floats
    """How far the piece's quietest moments lie above the usual, as they do under rain or crying."""
    labels: Integers
    """For each frame of the recording, what `Detector.turns` heard."""

    def stretch_spans(self) -> Integers:
        """Return the first and past-the-last frame of each stretch."""
        firsts = np.flatnonzero(np.diff(self.stretches, prepend=-1))
        return np.column_stack([self.spans[firsts, 0], np.maximum.reduceat(self.spans[:, 1], firsts)])

    def select(self, kept: Flags) -> Pieces:
        """Return only the pieces that are flagged."""
        columns = {name: value[kept] for name, value in vars(self).items() if name != "labels"}
        columns["stretches"] = np.unique(columns["stretches"], return_inverse=True)[1]
        return Pieces(**columns, labels=self.labels)


class Cutter:
    """Holds the three models."""

    def __init__(self, folder: Path) -> None:
        self._detector = Detector(folder)
        self._encoder = Encoder(models.read(models.ENCODER, folder))

    def pieces(self, audio: Floats) -> Pieces | None:
        """Return the pieces of a recording, or None if nobody speaks in it."""
        audio = (audio - audio.mean()) * (LEVEL / max(float(audio.std()), 1e-6))
        speech = self._detector.speech(audio)
        labels, change = self._detector.turns(audio, speech > MIN_FRAME_SPEECH)
        cut = [
            _cut(start, end)
            for start, end in solos(labels, change)
            if end - start >= MIN_PIECE_FRAMES and speech[start:end].mean() > MIN_STRETCH_SPEECH
        ]
        if not cut:
            return None
        cut, power = _thin(cut), mel_power(audio)
        spans, noise_floor = np.concatenate(cut), np.percentile(power, 10, axis=0)
        cleaned = np.maximum(power - 2 * noise_floor, 0.05 * power)
        return Pieces(
            spans=spans,
            stretches=np.repeat(np.arange(len(cut)), [len(stretch) for stretch in cut]),
            embeddings=self._encoder.embed([cleaned[start:end] for start, end in spans]),
            timbres=_timbres(spans, power, noise_floor),
            octaves=_octaves(spans, audio),
            decibels=10 * np.log10([power[start:end].mean() + 1e-20 for start, end in spans]),
            disturbance_db=_disturbance(spans, power),
            labels=labels,
        )


def _cut(start: int, end: int) -> Integers:
    """Cover a stretch with evenly spaced pieces."""
    count = 1 + max(0, -((start + PIECE_FRAMES + SLACK_FRAMES - end) // STEP_FRAMES))
    starts = np.linspace(start, max(start, end - PIECE_FRAMES), count).round().astype(np.intp)
    return np.column_stack([starts, np.minimum(end, starts + PIECE_FRAMES)])


def _disturbance(spans: Integers, power: Floats) -> Floats:
    """Score in decibels how much of another sound lies under each piece.

    Speech alone dips to the room's usual floor between syllables. Under another sound, it does not. The score weighs
    the most raised band within the piece, the same with 0.4 s either side, and above all the highest band, where
    speech has least energy. The weights were chosen on talk mixed with household noises.
    """
    bands = np.add.reduceat(power, np.arange(0, power.shape[1], 4), axis=1)
    usual = bands.mean(axis=0)
    decibels = 10 * np.log10(bands + 3e-3 * usual + 3e-7 * usual.sum() + 1e-20)  # Fainter sounds do no harm.

    def raised(margin: int) -> Floats:
        parts = (np.sort(decibels[max(0, start - margin) : end + margin], axis=0) for start, end in spans)
        dips = np.array([part[round(0.045 * (len(part) - 1))] for part in parts])
        return np.asarray(dips - np.percentile(dips, 30, axis=0))

    within, around = raised(0), raised(40)
    score = 0.11 * within.max(axis=1) + 0.17 * around.max(axis=1) + 0.76 * around[:, -1]
    return np.convolve(np.pad(score, 1, "edge"), [0.3, 0.4, 0.3], "valid")


def _thin(cut: list[Integers]) -> list[Integers]:
    """Keep at most MAX_PIECES, from all over the recording: long stretches are shortened, then whole ones left out."""
    if sum(map(len, cut)) > MAX_PIECES:
        cut = [stretch[: max(4, MAX_PIECES // len(cut))] for stretch in cut]
    count, kept = len(cut), cut
    while sum(map(len, kept)) > MAX_PIECES:
        count -= 1
        kept = [cut[index] for index in np.linspace(0, len(cut) - 1, count).round().astype(int)]
    return kept


def _timbres(spans: Integers, power: Floats, noise_floor: Floats) -> Floats:
    """Return the whitened mean cepstrum of the louder 70% of each piece's frames."""
    speech = np.maximum(power - noise_floor, noise_floor / 2) + MIN_RELATIVE_POWER * power.mean()
    cepstrum = cepstra(speech, COEFFICIENTS + 1)[:, 1:]
    loudness = power[:, 2:].sum(axis=1)  # The two lowest bands hold mains hum.
    frames = [cepstrum[start + np.argsort(loudness[start:end])[(end - start) * 3 // 10 :]] for start, end in spans]
    # What varies within a piece is the words, so whitening by it leaves what belongs to the voice.
    variances, axes = np.linalg.eigh(np.cov(np.concatenate([own - own.mean(axis=0) for own in frames]).T))
    scale = np.sqrt(variances + 0.01 * variances.mean() + 1e-9)
    return np.asarray(np.array([own.mean(axis=0) for own in frames]) @ axes / scale)


def _octaves(spans: Integers, audio: Floats) -> Floats:
    """Return each piece's median pitch. A piece without one, such as a whisper, gets the recording's."""
    stride = 3  # frames between estimates
    track = np.log2(pitch(audio, stride * HOP))
    voiced = [own[np.isfinite(own)] for own in (track[start // stride : end // stride] for start, end in spans)]
    known = {index: np.median(own) for index, own in enumerate(voiced) if len(own) >= 3}
    usual = np.median(list(known.values())) if known else 0
    return np.array([known.get(index, usual) for index in range(len(spans))], float)
