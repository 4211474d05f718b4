"""The default speaker count: a speech gate, a description of each piece of speech, and clustering."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from . import RATE, clustering, models
from .encoder import Encoder, mel_power
from .pitch import pitch
from .spectra import Floats, Integers, cepstra, runs, unit
from .speech import FRAMES, HOP, Detector
from .voices import NO_SPEECH, TOO_SHORT, Voices

SHORTEST = 3 * RATE
MAYBE_SPEECH, SPEECH = 0.1, 0.4
"""The gate's least probability for a frame, and its least mean over a stretch."""
SHORTEST_PIECE, PIECE, STEP, SLACK = 70, 150, 65, 15
"""In frames."""
MOST_PIECES = 220
"""About three minutes of talk. More would cost time, and only split each voice by its moods."""
DISTURBED, DISTURBED_IF_NOISY = 2.85, 2.0
"""Decibels."""
NOISY = 0.15
"""A recording is noisy if more than this share of its pieces is disturbed."""
ENOUGH_SECONDS = 30
COEFFICIENTS = 32
TIMBRE, PITCH = 0.11, 0.3
"""Weights beside the embedding, which has length 1: of the whitened cepstrum, and of the pitch in octaves."""


@dataclass(frozen=True)
class Pieces:
    """Overlapping pieces of speech, in order of time."""

    spans: Integers
    """First and past-the-last frame, (pieces, 2)."""
    stretches: Integers
    """Which stretch of one voice each piece is from, numbered from 0 without gaps."""
    vectors: Floats
    """(pieces, dimensions). The first encoder.WIDTH are the embedding."""
    noisy: bool


class Auto:
    """Holds the models."""

    def __init__(self, folder: Path) -> None:
        self._detector = Detector(folder)
        self._encoder = Encoder(models.read(models.ENCODER, folder))

    def listen(self, audio: Floats) -> Voices:
        """Counts the speakers."""
        if len(audio) < SHORTEST:
            return TOO_SHORT
        return voices(pieces) if (pieces := self.pieces(audio)) else NO_SPEECH

    def pieces(self, audio: Floats) -> Pieces | None:
        """None if nobody speaks."""
        audio = (audio - audio.mean()) * (0.03 / max(float(audio.std()), 1e-6))
        speech = self._detector.speech(audio)
        solos = self._detector.solos(audio, speech > MAYBE_SPEECH)
        cut = [
            _cut(start, end)
            for start, end in solos
            if end - start >= SHORTEST_PIECE and speech[start:end].mean() > SPEECH
        ]
        if not cut:
            return None
        power = mel_power(audio)
        calm, noisy = undisturbed(cut, power)
        cut = _thin(calm)
        spans = np.concatenate(cut)
        cleaned = np.maximum(power - 2 * np.percentile(power, 10, axis=0), 0.05 * power)
        embeddings = self._encoder.embed([cleaned[start:end] for start, end in spans])
        stretches = np.repeat(np.arange(len(cut)), [len(stretch) for stretch in cut])
        return Pieces(spans, stretches, describe(spans, embeddings, power, pitch(audio, 2 * HOP)), noisy)


def _cut(start: int, end: int) -> Integers:
    count = 1 + max(0, -((start + PIECE + SLACK - end) // STEP))
    starts = np.linspace(start, max(start, end - PIECE), count).round().astype(np.intp)
    return np.column_stack([starts, np.minimum(end, starts + PIECE)])


def undisturbed(cut: list[Integers], power: Floats) -> tuple[list[Integers], bool]:
    """Leaves out pieces spoken over rain or crying, which would pass for new voices, and tells if there were many.

    Speech alone dips to the room's usual floor between syllables. Under another sound, it does not.
    """
    bands = np.add.reduceat(power, np.arange(0, power.shape[1], 4), axis=1)
    usual = bands.mean(axis=0)
    decibels = 10 * np.log10(bands + 3e-3 * usual + 3e-7 * usual.sum() + 1e-20)  # Fainter sounds do no harm.
    spans = np.concatenate(cut)

    def raised(margin: int) -> Floats:
        dips = np.array([np.percentile(decibels[max(0, a - margin) : b + margin], 4.5, axis=0) for a, b in spans])
        return np.asarray(dips - np.percentile(dips, 30, axis=0))

    within, around = raised(0), raised(40)
    score = 0.11 * within.max(axis=1) + 0.17 * around.max(axis=1) + 0.76 * around[:, -1]
    score = np.convolve(np.pad(score, 1, "edge"), [0.3, 0.4, 0.3], "valid")
    noisy = bool((score > DISTURBED).mean() > NOISY)
    limit = max(DISTURBED_IF_NOISY if noisy else DISTURBED, np.percentile(score, 30))
    calm = np.split(score <= limit, np.cumsum([len(stretch) for stretch in cut])[:-1])
    return [stretch[start:end] for stretch, flags in zip(cut, calm, strict=True) for start, end in runs(flags)], noisy


def _thin(cut: list[Integers]) -> list[Integers]:
    """At most MOST_PIECES, from all over the recording: long stretches are shortened, then whole ones left out."""
    if sum(map(len, cut)) > MOST_PIECES:
        cut = [stretch[: max(5, MOST_PIECES // len(cut))] for stretch in cut]
    count, kept = len(cut), cut
    while sum(map(len, kept)) > MOST_PIECES:
        count -= 1
        kept = [cut[index] for index in np.linspace(0, len(cut) - 1, count).round().astype(int)]
    return kept


def describe(spans: Integers, embeddings: Floats, power: Floats, hertz: Floats) -> Floats:
    """Adds timbre and pitch to each piece's embedding. The three go wrong in different ways."""
    floor = np.percentile(power, 10, axis=0)
    cepstrum = cepstra(np.maximum(power - floor, floor / 2), COEFFICIENTS + 1)[:, 1:]
    loudness = power[:, 2:].sum(axis=1)
    frames = [
        cepstrum[start:end][loudness[start:end] >= np.percentile(loudness[start:end], 30)] for start, end in spans
    ]
    # What varies within a piece is the words, so whitening by it leaves what belongs to the voice.
    variances, axes = np.linalg.eigh(np.cov(np.concatenate([own - own.mean(axis=0) for own in frames]).T))
    timbre = np.array([own.mean(axis=0) for own in frames]) @ axes / np.sqrt(variances + 1e-4 * variances.mean() + 1e-9)

    voiced = [own[np.isfinite(own)] for own in (np.log2(hertz[start // 2 : end // 2]) for start, end in spans)]
    known = {index: np.median(own) for index, own in enumerate(voiced) if len(own) > 3}
    usual = np.median(list(known.values())) if known else 0
    octaves = np.array([[known.get(index, usual)] for index in range(len(spans))])
    return np.hstack([unit(embeddings**0.7), TIMBRE * np.sqrt(20 / COEFFICIENTS) * timbre, PITCH * octaves])


def stretch_spans(pieces: Pieces) -> Integers:
    """The first and past-the-last frame of each stretch."""
    firsts = np.flatnonzero(np.diff(pieces.stretches, prepend=-1))
    return np.column_stack([pieces.spans[firsts, 0], np.maximum.reduceat(pieces.spans[:, 1], firsts)])


def candidates(pieces: Pieces) -> clustering.Candidates:
    """Each possible number of speakers, with what speaks for it."""
    return clustering.candidates(pieces.vectors, pieces.stretches, np.diff(stretch_spans(pieces))[:, 0] / PIECE)


def voices(pieces: Pieces) -> Voices:
    """The likeliest speakers."""
    spans, found = stretch_spans(pieces), candidates(pieces)
    best, low, high = clustering.choose(found.evidence, noisy=pieces.noisy)
    note = None
    if (seconds := np.diff(spans).sum() / FRAMES) < ENOUGH_SECONDS:
        note = f"Only {seconds:.0f} s of speech was heard, so some may not have spoken yet. Two minutes are best."
    elif pieces.noisy:
        note = "Other sounds covered much of the talk, so the count is less sure."
    elif high == clustering.MOST_SPEAKERS:
        note = f"At most {high} voices can be told apart, and there may be more."
    return Voices([spans[found.labels[best - 1] == label] * HOP for label in range(best)], low, high, note)
