"""Simulated rooms in which recorded voices take turns, heard by any number of microphones."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq
from scipy.signal import butter, oaconvolve, sosfilt

from csi_people import RATE
from csi_people.spectra import Floats

SOUND = 343.0
LEVEL = 0.03

type Turns = list[tuple[int, int, Floats]]
"""Who speaks, from which sample, and what."""


@dataclass(frozen=True)
class Room:
    """A box with its sides in metres, in which sound takes `decay` seconds to fall by 60 dB."""

    size: Floats
    decay: float

    @classmethod
    def random(cls, rng: np.random.Generator, decays: tuple[float, float]) -> Room:
        """Anything from a small, soft bedroom to a bare living room."""
        return cls(rng.uniform([3.5, 3.2, 2.4], [7.5, 5.5, 2.9]), rng.uniform(*decays))

    def spot(self, rng: np.random.Generator, height: float) -> Floats:
        """A place away from the walls."""
        return np.append(rng.uniform(0.5, self.size[:2] - 0.5), height + rng.uniform(-0.15, 0.15))

    def response(self, source: Floats, microphone: Floats, rng: np.random.Generator) -> Floats:
        """Mirror images up to the second order, then a diffuse tail whose highs die sooner."""
        volume, walls = self.size.prod(), 2 * self.size @ np.roll(self.size, 1)
        kept = np.exp(-0.161 * volume / walls / self.decay)
        time = np.arange(int(self.decay * RATE)) / RATE
        white = rng.standard_normal(len(time)) * np.sqrt(4 * np.pi * SOUND / volume / RATE)
        lows = sosfilt(butter(1, 3000, fs=RATE, output="sos"), white)
        fall = 10 ** (-3 * time / self.decay)
        onset = np.clip((time - np.linalg.norm(source - microphone) / SOUND) / 0.02, 0, 1)
        response: Floats = (lows * fall + (white - lows) * fall**1.3) * onset
        for cell in map(np.array, product(range(-2, 3), repeat=3)):
            if (order := np.abs(cell).sum()) <= 2:
                image = cell * self.size + np.where(cell % 2, self.size - source, source)
                distance = np.linalg.norm(image - microphone)
                response[round(distance / SOUND * RATE)] += kept ** (order / 2) / distance
        return response


def turns(voices: list[Floats], shares: Floats, seconds: float, interrupting: float, rng: np.random.Generator) -> Turns:
    """Each voice gets its share of `seconds`, and at least 4."""
    spoken = []
    for speaker, voice in enumerate(voices):
        left, at = int(max(4, seconds * shares[speaker] / shares.sum()) * RATE), int(rng.integers(len(voice)))
        gain = 10 ** rng.normal(0, 0.1) / voice.std()
        while left > RATE // 2:
            length = min(left, int(np.clip(rng.lognormal(1.4, 0.5), 1, 12) * RATE))
            spoken.append((speaker, voice.take(np.arange(at, at + length), mode="wrap") * gain))
            left, at = left - length, at + length
    timed: Turns = []
    at = RATE
    for index in rng.permutation(len(spoken)):
        speaker, words = spoken[index]
        if timed and timed[-1][0] != speaker and rng.random() < interrupting:
            at -= int(min(rng.uniform(0.5, 2) * RATE, len(timed[-1][2])))
        timed.append((speaker, at, words))
        at += len(words) + int(rng.uniform(0.05, 0.9) * RATE)
    return timed


def hear(room: Room, timed: Turns, mouths: list[Floats], microphone: Floats, rng: np.random.Generator) -> Floats:
    """The turns, each spoken from its place in `mouths`, as one microphone hears them."""
    audio = np.zeros(max(at + len(words) for _, at, words in timed) + RATE, np.float32)
    responses: dict[bytes, Floats] = {}
    for (_, at, words), mouth in zip(timed, mouths, strict=True):
        if (place := mouth.tobytes()) not in responses:
            responses[place] = room.response(mouth, microphone, rng).astype(np.float32)
        heard = oaconvolve(words.astype(np.float32), responses[place])
        audio[at : at + len(heard)] += heard
    return audio


def hum(samples: int, rng: np.random.Generator) -> Floats:
    """A room's steady noise, of unit power, strongest in the lows."""
    white = rng.standard_normal(samples, np.float32)
    noise = sosfilt(butter(1, rng.uniform(100, 600), fs=RATE, output="sos"), white) + 0.08 * white
    return np.asarray(noise / noise.std(), np.float32)


def coloured(samples: int, rng: np.random.Generator) -> Floats:
    """Steady noise of unit power, anywhere from white through pink to brown."""
    size = next_fast_len(samples, real=True)
    slope = rfftfreq(size, 1 / RATE).clip(50) ** -rng.uniform(0, 1)
    noise = irfft(rfft(rng.standard_normal(size, np.float32)) * slope.astype(np.float32), size)[:samples]
    return np.asarray(noise / noise.std(), np.float32)


def conversation(
    voices: list[Floats],
    rng: np.random.Generator,
    *,
    seconds: float = 110,
    spread: float = 1.5,
    snr: float = 20,
    lively: bool = False,
    decays: tuple[float, float] = (0.25, 0.65),
    noise: Callable[[int, np.random.Generator], Floats] = hum,
) -> tuple[Floats, Turns]:
    """One microphone on a table. Shares of the talk differ by up to `spread`; lively people move and interrupt."""
    room = Room.random(rng, decays)
    timed = turns(voices, rng.uniform(1, spread, len(voices)), seconds, 0.35 if lively else 0.04, rng)
    seats = [room.spot(rng, 1.25) for _ in range(16)]
    mouths = [seats[rng.integers(16) if lively else speaker] for speaker, _, _ in timed]
    audio = hear(room, timed, mouths, room.spot(rng, 0.8), rng)
    return np.asarray(LEVEL * (audio / audio.std() + noise(len(audio), rng) * 10 ** (-snr / 20)), np.float32), timed


def with_noises(audio: Floats, noises: list[Floats], rng: np.random.Generator) -> Floats:
    """Adds each clip once, at a random moment, about as loud as the talk."""
    mixed = audio.copy()
    for noise in noises:
        at = rng.integers(len(audio) - len(noise))
        mixed[at : at + len(noise)] += noise * (audio.std() / noise.std() * rng.uniform(0.3, 1))
    return mixed


def party(voices: list[Floats], silent: int, rng: np.random.Generator, seconds: float = 110) -> list[Floats]:
    """What each person's phone hears, the speakers' first. The phones differ in gain, and start at different times."""
    room = Room(rng.uniform([5, 4, 2.5], [7.5, 5.5, 2.9]), rng.uniform(0.3, 0.55))
    seats: list[Floats] = []
    while len(seats) < len(voices) + silent:
        seat = room.spot(rng, 1.25)
        if all(np.linalg.norm(seat - other) > 0.75 for other in seats):
            seats.append(seat)
    timed = turns(voices, rng.uniform(1, 1.7, len(voices)), seconds, 0.04, rng)
    mouths = [seats[speaker] for speaker, _, _ in timed]
    pockets = [seat + rng.uniform([-0.2, -0.2, -0.55], [0.2, 0.2, -0.25]) for seat in seats]
    heard = [hear(room, timed, mouths, pocket, rng) for pocket in pockets]
    level = np.median([audio.std() for audio in heard])
    noisy = (audio / level + hum(len(audio), rng) * rng.uniform(0.07, 0.14) for audio in heard)
    return [(LEVEL * rng.uniform(0.5, 2) * audio[rng.integers(3 * RATE) :]).astype(np.float32) for audio in noisy]
