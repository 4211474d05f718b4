"""The simulated conversations that the speaker count is fitted on, and a cache of what the models hear in them."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from csi_people import RATE, models
from csi_people.pieces import Cutter, Pieces
from csi_people.spectra import Flags, Floats
from csi_people.speech import HOP
from csi_rooms_cli.audio import read_audio

from .channels import CODECS, gain_control, recode
from .conversations import Manner, Turn, coloured, conversation, rumble, with_noises
from .moods import on_one_microphone

KINDS = ("even", "talk", "uneven", "acted", "talk", "lively", "talk", "family", "acted", "talk", "noises")
"""Seed after seed. `talk` is lively and informal, `acted` has real moods, and the rest are calm readers."""
CONVERSATIONS = 30 * len(KINDS)
ACTORS = ("emodb_03", "emodb_08", "emodb_09", "emodb_11")
"""Two men and two women. Any other recording in one_microphone/ is left for scoring."""

load = cache(read_audio)


@dataclass(frozen=True)
class Heard:
    """One conversation, as the models heard it."""

    kind: str
    half: int
    """Which half of the readers it draws on."""
    actors: tuple[str, ...]
    talking: Flags
    """Who speaks when, (frames, speakers)."""
    pieces: Pieces


def actor_path(folder: Path, actor: str) -> Path:
    """Return the recording of one of ACTORS."""
    return next(folder.glob(f"one_microphone/{actor}.*"))


def readers(folder: Path, half: int, adults: int, children: int, rng: np.random.Generator) -> list[Floats]:
    """Draw voices from one half of the readers."""
    voices = []
    for age, count in (("adult", adults), ("child", children)):
        paths = sorted(folder.glob(f"speech/{age}_*"))[half::2]
        voices += [load(paths[index]) for index in rng.permutation(len(paths))[:count]]
    return voices


def heard(folder: Path, cache_folder: Path) -> Iterator[Heard]:
    """Yield every conversation in which speech was found. Hearing one takes seconds, so each is cached."""
    models.fetch(models.default_folder(), print)
    cutter = Cutter(models.default_folder())
    cache_folder.mkdir(parents=True, exist_ok=True)
    for seed in range(CONVERSATIONS):
        if not (path := cache_folder / f"{seed}.pickle").exists():
            path.write_bytes(pickle.dumps(_hear(folder, seed, cutter)))
        if found := pickle.loads(path.read_bytes()):
            yield found


def _hear(folder: Path, seed: int, cutter: Cutter) -> Heard | None:
    rng, (step, index) = np.random.default_rng(seed), divmod(seed, len(KINDS))
    kind, half = KINDS[index], step // 10 % 2 if step < 20 else step % 2
    actors = tuple(map(str, rng.permutation(ACTORS)[: rng.choice([1, 1, 2])])) if kind == "acted" else ()
    if kind in ("talk", "acted"):
        audio, turns = _informal(folder, half, actors, rng)
    else:
        audio, turns = _calm(folder, half, kind, step, rng)
    if (pieces := cutter.pieces(audio)) is None:
        return None
    talking = np.zeros((len(pieces.labels), 1 + max(turn.speaker for turn in turns)), bool)
    for turn in turns:
        talking[turn.start // HOP : turn.end // HOP, turn.speaker] = True
    return Heard(kind, half, actors, talking, pieces)


def _calm(folder: Path, half: int, kind: str, step: int, rng: np.random.Generator) -> tuple[Floats, list[Turn]]:
    """Seat readers round a table. The length of their talk says nothing about their number."""
    count = 2 + step % 4 if kind == "family" else 1 + step % (5 if kind == "noises" else 10)
    children, lively = (1 + (count > 3)) * (kind == "family"), kind == "lively"
    audio, turns = conversation(
        readers(folder, half, count - children, children, rng),
        rng,
        seconds=rng.uniform(70, 110) if kind == "noises" else rng.uniform(100, 165),
        manner=Manner(spread=9 if kind == "uneven" else 1.7, interrupting=0.35 if lively else 0.04, moving=lively),
        snr=rng.uniform(8, 14) if lively else rng.uniform(15, 25),
        noise=rumble if rng.random() < 0.5 else coloured,
    )
    if kind == "noises":
        noises = sorted(folder.glob("noise/*"))
        audio = with_noises(audio, [load(noises[index]) for index in rng.permutation(len(noises))[:10]], rng)
    return audio, turns


def _informal(folder: Path, half: int, actors: tuple[str, ...], rng: np.random.Generator) -> tuple[Floats, list[Turn]]:
    """Make talk as homes have it: a few people with one microphone, in changing moods, through a phone."""
    # Played a little faster or slower, an actor passes for another person with the same range of moods.
    voices: list[Floats] = [
        resample_poly(load(actor_path(folder, actor)), 40, int(rng.integers(36, 45))) for actor in actors
    ]
    count = rng.choice([0, 0, 0, 1, 2]) if actors else rng.choice([1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6])
    share = rng.uniform(0.2, 0.8)
    others = [voice[rng.integers(RATE) :][: 70 * RATE] for voice in readers(folder, half, count, 0, rng)]
    voices += [on_one_microphone(voice, share) for voice in others]
    manner = Manner(
        spread=rng.choice([1.5, 4, 9]),
        turn_seconds=rng.uniform(1.5, 6),
        interrupting=rng.uniform(0, 0.3),
        interjecting=rng.choice([0, rng.uniform(0.1, 0.7)]),
        moving=rng.random() < 0.25,
        temper=0 if actors else rng.uniform(0.15, 0.8),
    )
    audio, turns = conversation(
        voices,
        rng,
        seconds=min(rng.uniform(45, 150), sum(map(len, voices)) / RATE),
        manner=manner,
        snr=rng.uniform(15, 50),
        decays=(0.15, 0.6) if rng.random() < 0.55 else None,
        noise=coloured,
    )
    if rng.random() < 0.35:
        audio = gain_control(audio, rng.uniform(0.3, 3))
    if rng.random() < 0.55:
        audio = recode(audio, rng.choice([*CODECS, "telephone"]))
    return audio, turns
