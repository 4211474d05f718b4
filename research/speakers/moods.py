"""Makes a calm recorded voice excited, soft, whispering or turned away, by changing its pitch and its spectrum."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct, idct, irfft, rfft, rfftfreq
from scipy.ndimage import maximum_filter1d
from scipy.signal import resample_poly

from csi_people import RATE
from csi_people.spectra import Floats

type Spectra = NDArray[np.complexfloating]

SIZE, HOP = 512, 128
WINDOW = np.sqrt(np.hanning(SIZE + 1)[:-1] / 2).astype(np.float32)
"""Applied before and after, its squares add up to 1 at this overlap."""
HERTZ = rfftfreq(SIZE, 1 / RATE)
ENVELOPE_COEFFICIENTS = 44
"""Cosines across the spectrum: enough for the formants, and too few for the harmonics."""


@dataclass(frozen=True)
class Mood:
    """How a turn differs from the speaker's calm voice."""

    semitones: float = 0
    effort: float = 0
    """From -1 (soft) to 1 (shouted). Effort makes a voice louder and brighter, and opens the jaw."""
    breath: float = 0
    """The share of the voice that is noise. A whisper has 1."""
    laughing: bool = False
    away_db: float = 0
    """How much the head shades 4 kHz."""

    @classmethod
    def random(cls, temper: float, rng: np.random.Generator) -> Mood:
        """Draw a turn's mood. A `temper` of 0 is a calm reader, 0.4 ordinary talk, and 1 an actor's range."""
        arousal = temper * rng.choice([rng.normal(0, 0.25), rng.uniform(-0.4, 1.1)])
        whispers, laughs, turns_away = rng.random(3) < temper * np.array([0.06, 0.08, 0.4])
        return cls(
            semitones=9 * arousal + temper * rng.normal(0, 1.2) + 3 * laughs,
            effort=-0.5 if whispers else arousal + temper * rng.normal(0, 0.2),
            breath=1 if whispers else 0.3 if laughs else max(0, -0.3 * arousal),
            laughing=laughs,
            away_db=turns_away * rng.uniform(3, 12),
        )


def in_mood(words: Floats, mood: Mood, rng: np.random.Generator) -> Floats:
    """Return the words as spoken in that mood. A higher voice is also a faster one."""
    steps = round(40 * 2 ** (mood.semitones / 12))
    spectra = _spectra(resample_poly(words, 40, steps).astype(np.float32))
    envelope = _envelope(spectra)
    # Resampling moved the formants with the pitch. They go back, but for the first, which rises with effort.
    source = HERTZ * steps / 40 / (1 + 0.12 * mood.effort * np.exp(-((HERTZ / 1200) ** 2)))
    wanted = envelope[:, np.rint(source / HERTZ[1]).astype(int).clip(max=len(HERTZ) - 1)]
    octaves = np.log2(HERTZ.clip(60) / 500)
    decibels = mood.effort * np.interp(octaves, [-2, 0, 2, 4], [-7, 0, 7, 4]) - mood.away_db * octaves.clip(0) / 3
    voiced = spectra * np.minimum(wanted / envelope, 30)
    if mood.breath:
        noise = _spectra(rng.standard_normal(len(spectra) * HOP, np.float32))[: len(spectra)] / np.sqrt(SIZE / 4)
        breath = noise * wanted * np.interp(HERTZ, [200, 1000], [0.03, 0.6]).astype(np.float32)
        voiced = np.sqrt(1 - mood.breath) * voiced + np.sqrt(mood.breath) * breath
    spoken = _sound(voiced * (10 ** (decibels / 20)).astype(np.float32))
    if mood.laughing:  # about five bursts a second
        spoken *= 0.6 + 0.4 * np.sin(2 * np.pi * rng.uniform(4, 6) / RATE * np.arange(len(spoken)))
    return np.asarray(spoken * words.std() / spoken.std() * 10 ** (8 * mood.effort / 20), np.float32)


def on_one_microphone(voice: Floats, share: float) -> Floats:
    """Take out that share of what sets the voice's long-term spectrum apart from that of speech in general.

    Each reader recorded with a microphone of their own, which a count could otherwise tell them apart by. Part of
    the voice's own timbre goes with it, so this errs on the hard side.
    """
    spectra = _spectra(voice)
    own = _smooth(10 * np.log10((np.abs(spectra) ** 2).mean(axis=0) + 1e-12), 20)
    usual = np.interp(np.log2(HERTZ.clip(60)), np.log2([60, 150, 500, 1000, 4000, 8000]), [-15, 0, 0, -9, -21, -28])
    change = usual - own
    change = (change - np.median(change[: len(change) // 2])).clip(-12, 12) * np.interp(HERTZ, [200, 400], [0, 1])
    return _sound(spectra * (10 ** (share * change / 20)).astype(np.float32))


def _spectra(audio: Floats) -> Spectra:
    return np.asarray(rfft(np.lib.stride_tricks.sliding_window_view(np.pad(audio, SIZE), SIZE)[::HOP] * WINDOW))


def _sound(spectra: Spectra) -> Floats:
    quarters = (irfft(spectra) * WINDOW).reshape(len(spectra), SIZE // HOP, HOP)
    return np.asarray(sum(np.roll(quarters[:, shift], shift, axis=0) for shift in range(SIZE // HOP))).ravel()[SIZE:]


def _smooth(values: Floats, coefficients: int) -> Floats:
    return np.asarray(idct(dct(values, norm="ortho")[..., :coefficients], n=len(HERTZ), norm="ortho"))


def _envelope(spectra: Spectra) -> Floats:
    """Return the magnitude along the peaks of the harmonics."""
    return np.asarray(np.exp(_smooth(np.log(maximum_filter1d(np.abs(spectra), 5) + 1e-6), ENVELOPE_COEFFICIENTS)))
