"""Simulated rooms in which recorded voices take turns, heard by any number of microphones."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq
from scipy.signal import butter, oaconvolve, sosfilt

from csi_people import RATE
from csi_people.spectra import Floats

from .moods import Mood, in_mood

SOUND_METRES_PER_SECOND = 343.0
LEVEL = 0.03
"""The root mean square of a conversation."""
MIRRORS = np.array([cell for cell in product(range(-2, 3), repeat=3) if np.abs(cell).sum() <= 2])
"""The copies of a room, counted along each axis, that hold a source's images up to the second order."""


class Turn(NamedTuple):
    """One speaker's words, and the sample at which they begin."""

    speaker: int
    start: int
    words: Floats

    @property
    def end(self) -> int:
        """The sample after the last."""
        return self.start + len(self.words)


@dataclass(frozen=True)
class Manner:
    """How a group talks."""

    spread: float = 1.5
    """The most by which one speaker's share of the talk exceeds another's."""
    turn_seconds: float = 4
    """The median length of a turn."""
    interrupting: float = 0.04
    """The share of turns that begin before the last has ended."""
    interjecting: float = 0
    """The share of turns during which someone else throws in a word."""
    moving: bool = False
    """Whether each turn comes from another seat."""
    temper: float = 0
    """How far the moods of the liveliest speaker range: see `Mood.random`."""


CALM = Manner()


@dataclass(frozen=True)
class Room:
    """A box with its sides in metres, in which sound takes `decay` seconds to fall by 60 dB."""

    size: Floats
    decay: float

    @classmethod
    def random(cls, rng: np.random.Generator, decays: tuple[float, float]) -> Room:
        """Draw anything from a small, soft bedroom to a bare living room."""
        return cls(rng.uniform([3.5, 3.2, 2.4], [7.5, 5.5, 2.9]), rng.uniform(*decays))

    def spot(self, rng: np.random.Generator, height: float) -> Floats:
        """Draw a place away from the walls."""
        return np.append(rng.uniform(0.5, self.size[:2] - 0.5), height + rng.uniform(-0.15, 0.15))

    def response(self, source: Floats, microphone: Floats, rng: np.random.Generator) -> Floats:
        """Return the impulse response: early mirror images, then a diffuse tail whose highs die sooner."""
        volume, walls = self.size.prod(), 2 * self.size @ np.roll(self.size, 1)
        kept = np.exp(-0.161 * volume / walls / self.decay)
        time = np.arange(int(self.decay * RATE)) / RATE
        white = rng.standard_normal(len(time)) * np.sqrt(4 * np.pi * SOUND_METRES_PER_SECOND / volume / RATE)
        lows = sosfilt(butter(1, 3000, fs=RATE, output="sos"), white)
        fall = 10 ** (-3 * time / self.decay)
        onset = np.clip((time - np.linalg.norm(source - microphone) / SOUND_METRES_PER_SECOND) / 0.02, 0, 1)
        response: Floats = (lows * fall + (white - lows) * fall**1.3) * onset
        images = MIRRORS * self.size + np.where(MIRRORS % 2, self.size - source, source)
        distances = np.linalg.norm(images - microphone, axis=1)
        delays = np.rint(distances / SOUND_METRES_PER_SECOND * RATE).astype(int)
        np.add.at(response, delays, kept ** (np.abs(MIRRORS).sum(axis=1) / 2) / distances)
        return response


def take_turns(voices: list[Floats], seconds: float, manner: Manner, rng: np.random.Generator) -> list[Turn]:
    """Share about `seconds` of talk among the voices, at least 4 each. A voice that runs out begins again."""
    shares, tempers = rng.uniform(1, manner.spread, len(voices)), manner.temper * rng.uniform(0.4, 1, len(voices))
    gains = [10 ** rng.normal(0, 0.1) / voice.std() for voice in voices]
    cursors = [int(rng.integers(len(voice))) for voice in voices]

    def say(speaker: int, samples: int) -> Floats:
        words = voices[speaker].take(cursors[speaker] + np.arange(samples), mode="wrap") * gains[speaker]
        cursors[speaker] += samples
        return in_mood(words, Mood.random(tempers[speaker], rng), rng) if manner.temper else words

    spoken = []
    for speaker, share in enumerate(shares / shares.sum()):
        left = int(max(4, seconds * share) * RATE)
        while left > RATE // 2:
            length = min(left, int(np.clip(manner.turn_seconds * rng.lognormal(0, 0.55), 0.5, 20) * RATE))
            spoken.append((speaker, say(speaker, length)))
            left -= length
    turns: list[Turn] = []
    interjections, start = [], RATE
    for speaker, words in (spoken[index] for index in rng.permutation(len(spoken))):
        if turns and turns[-1].speaker != speaker and rng.random() < manner.interrupting:
            start -= int(min(rng.uniform(0.5, 2) * RATE, len(turns[-1].words)))
        turns.append(Turn(speaker, start, words))
        if (other := int(rng.integers(len(voices)))) != speaker and rng.random() < manner.interjecting:
            word = say(other, int(rng.uniform(0.3, 1) * RATE)) * rng.uniform(0.4, 1)
            interjections.append(Turn(other, start + int(rng.integers(len(words))), word))
        start += len(words) + int(rng.uniform(0.05, 0.9) * RATE)
    return turns + interjections


def hear(room: Room | None, turns: list[Turn], mouths: list[Floats], place: Floats, rng: np.random.Generator) -> Floats:
    """Return the turns, each spoken from its place in `mouths`, as a microphone hears them. No room means no echo."""
    audio = np.zeros(max(turn.end for turn in turns) + RATE, np.float32)
    responses: dict[bytes, Floats] = {}
    for (_, start, words), mouth in zip(turns, mouths, strict=True):
        if room and (seat := mouth.tobytes()) not in responses:
            responses[seat] = room.response(mouth, place, rng).astype(np.float32)
        heard = oaconvolve(words.astype(np.float32), responses[seat]) if room else words
        audio[start : start + len(heard)] += heard
    return audio


def rumble(samples: int, rng: np.random.Generator) -> Floats:
    """Return a room's steady noise, of unit power, strongest in the lows."""
    white = rng.standard_normal(samples, np.float32)
    noise = sosfilt(butter(1, rng.uniform(100, 600), fs=RATE, output="sos"), white) + 0.08 * white
    return np.asarray(noise / noise.std(), np.float32)


def coloured(samples: int, rng: np.random.Generator) -> Floats:
    """Return steady noise of unit power, anywhere from white through pink to brown."""
    size = next_fast_len(samples, real=True)
    slope = rfftfreq(size, 1 / RATE).clip(50) ** -rng.uniform(0, 1)
    noise = irfft(rfft(rng.standard_normal(size, np.float32)) * slope.astype(np.float32), size)[:samples]
    return np.asarray(noise / noise.std(), np.float32)


def conversation(
    voices: list[Floats],
    rng: np.random.Generator,
    *,
    seconds: float = 110,
    manner: Manner = CALM,
    snr: float = 20,
    decays: tuple[float, float] | None = (0.25, 0.65),
    noise: Callable[[int, np.random.Generator], Floats] = rumble,
) -> tuple[Floats, list[Turn]]:
    """Return what a microphone on a table hears, and who spoke when. With no `decays`, it is close to each mouth."""
    room = Room.random(rng, decays or (0, 0))
    turns = take_turns(voices, seconds, manner, rng)
    seats = [room.spot(rng, 1.25) for _ in range(16)]
    mouths = [seats[rng.integers(16) if manner.moving else turn.speaker] for turn in turns]
    audio = hear(room if decays else None, turns, mouths, room.spot(rng, 0.8), rng)
    return np.asarray(LEVEL * (audio / audio.std() + noise(len(audio), rng) * 10 ** (-snr / 20)), np.float32), turns


def with_noises(audio: Floats, noises: list[Floats], rng: np.random.Generator) -> Floats:
    """Add each clip once, at a random moment, about as loud as the talk."""
    mixed = audio.copy()
    for noise in noises:
        at = rng.integers(len(audio) - len(noise))
        mixed[at : at + len(noise)] += noise * (audio.std() / noise.std() * rng.uniform(0.3, 1))
    return mixed


def party(voices: list[Floats], silent: int, rng: np.random.Generator, seconds: float = 110) -> list[Floats]:
    """Return what each person's phone hears, the speakers' first. The phones differ in gain and in when they start."""
    room = Room(rng.uniform([5, 4, 2.5], [7.5, 5.5, 2.9]), rng.uniform(0.3, 0.55))
    seats: list[Floats] = []
    while len(seats) < len(voices) + silent:
        seat = room.spot(rng, 1.25)
        if all(np.linalg.norm(seat - other) > 0.75 for other in seats):
            seats.append(seat)
    turns = take_turns(voices, seconds, Manner(spread=1.7), rng)
    mouths = [seats[turn.speaker] for turn in turns]
    pockets = [seat + rng.uniform([-0.2, -0.2, -0.55], [0.2, 0.2, -0.25]) for seat in seats]
    heard = [hear(room, turns, mouths, pocket, rng) for pocket in pockets]
    level = np.median([audio.std() for audio in heard])
    noisy = (audio / level + rumble(len(audio), rng) * rng.uniform(0.07, 0.14) for audio in heard)
    return [(LEVEL * rng.uniform(0.5, 2) * audio[rng.integers(3 * RATE) :]).astype(np.float32) for audio in noisy]
