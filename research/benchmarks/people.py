"""Tunes and checks the speaker counts, on simulated conversations between recorded voices.

    python -m research.benchmarks.people auto FOLDER           fits clustering.WEIGHTS; checks them on other speakers
    python -m research.benchmarks.people sensepresence FOLDER  chooses the baseline's LOUDNESS and OVERLAP
    python -m research.benchmarks.people phones FOLDER         six talk and four keep silent, each with a phone
    python -m research.benchmarks.people speed FOLDER          times `csi-rooms count` on two minutes

FOLDER holds speech/adult_* and speech/child_* (a minute of one voice each), noise/* and phones/motionsense_*.
"""

import argparse
import os
import pickle
import subprocess
import sys
import tempfile
import wave
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from csi_people import RATE, auto, clustering, models, sensepresence
from csi_people.fusion import Phone, count_people
from csi_people.spectra import Floats
from csi_people.speech import FRAMES, HOP
from csi_rooms_cli.audio import read_audio
from csi_rooms_cli.phone_exports import read_motion

from .conversations import coloured, conversation, party, with_noises

KINDS = ("even", "uneven", "lively", "family", "noises")
CONVERSATIONS = 280
SHORT = (20, 50)
"""Each conversation is also cut to these many seconds, so that the model holds for short recordings."""
BASELINE_CONVERSATIONS = 100
LOUDNESSES, OVERLAPS = range(8, 19), range(10, 41, 5)
load = cache(read_audio)


@dataclass(frozen=True)
class Case:
    """One conversation."""

    kind: str
    half: int
    """Which half of the speakers it draws on."""
    talking: Floats
    """(frames, speakers): who speaks when."""


def make(folder: Path, seed: int) -> tuple[Case, Floats]:
    """Its length says nothing about its number of speakers."""
    rng = np.random.default_rng(seed)
    kind, half, step = (KINDS[seed % 4], seed // 4 % 2, seed // 8) if seed < 240 else ("noises", seed // 10 % 2, seed)
    count = 2 + step % 4 if kind == "family" else 1 + step % 10
    young = (1 + (count > 3)) * (kind == "family")
    adults, children = (sorted(folder.glob(f"speech/{age}_*"))[half::2] for age in ("adult", "child"))
    chosen = [*(adults[i] for i in rng.permutation(len(adults))[: count - young])]
    chosen += [children[i] for i in rng.permutation(len(children))[:young]]
    audio, timed = conversation(
        [load(path) for path in chosen],
        rng,
        seconds=rng.uniform(100, 165),
        spread=9 if kind == "uneven" else 1.7,
        snr=rng.uniform(8, 14) if kind == "lively" else rng.uniform(15, 25),
        lively=kind == "lively",
    )
    if kind == "noises":
        audio = with_noises(audio, [load(path) for path in sorted(folder.glob("noise/*"))], rng)
    talking = np.zeros((len(audio) // HOP, count), np.float16)
    for speaker, at, words in timed:
        talking[at // HOP : (at + len(words)) // HOP, speaker] = 1
    return Case(kind, half, talking), audio


def heard(folder: Path, kept: Path) -> Iterator[tuple[Case, auto.Pieces]]:
    """Every conversation's pieces, which are slow to make and so are kept."""
    models.fetch(models.default_folder(), print)
    listener = auto.Auto(models.default_folder())
    kept.mkdir(parents=True, exist_ok=True)
    for seed in range(CONVERSATIONS):
        if not (path := kept / f"{seed}.pickle").exists():
            case, audio = make(folder, seed)
            path.write_bytes(pickle.dumps((vars(case), listener.pieces(audio))))
        fields, pieces = pickle.loads(path.read_bytes())
        yield Case(**fields), pieces


def fit(evidence: list[Floats], truth: list[int]) -> Floats:
    """Conditional logistic regression, lightly regularised."""
    table = np.array([np.pad(rows, ((0, clustering.MOST_SPEAKERS - len(rows)), (0, 0))) for rows in evidence])
    absent = np.array([np.where(np.arange(table.shape[1]) < len(rows), 0, -np.inf) for rows in evidence])
    right = np.arange(len(table)), np.minimum(truth, [len(rows) for rows in evidence]) - 1
    scale = table.std(axis=1).mean(axis=0)
    table /= scale

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax(table @ weights + absent, axis=1)
        slope = np.einsum("ck,ckf->f", np.exp(logs), table) - table[right].sum(axis=0)
        return float(0.03 * weights @ weights - logs[right].sum()), slope + 0.06 * weights

    return np.asarray(minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B").x / scale)


def tune_auto(folder: Path, kept: Path) -> None:
    """Each half of the speakers is scored with weights fitted on the other half."""
    rows = []
    for case, pieces in heard(folder, kept):
        rows.append((case.kind, case.half, case.talking.shape[1], auto.candidates(pieces).evidence, pieces.noisy))
        for seconds in SHORT:
            if (early := pieces.spans[:, 1] <= seconds * FRAMES).any():
                part = auto.Pieces(pieces.spans[early], pieces.stretches[early], pieces.vectors[early], pieces.noisy)
                spoke = int((case.talking[: seconds * FRAMES].sum(axis=0, dtype=float) >= FRAMES).sum())
                rows.append((f"first {seconds} s", case.half, spoke, auto.candidates(part).evidence, part.noisy))

    def fitted(*halves: int) -> Floats:
        used = [row for row in rows if row[1] in halves for _ in range(3 if row[0] in KINDS else 1)]
        return fit([row[3] for row in used], [row[2] for row in used])

    others = fitted(1), fitted(0)
    print("kind          miscount   bias  in range  width")
    for kind in (*KINDS, *(f"first {seconds} s" for seconds in SHORT)):
        results = [
            (truth, *clustering.choose(found, others[half], noisy=noisy))
            for name, half, truth, found, noisy in rows
            if name == kind
        ]
        truth, best, low, high = np.array(results).T
        inside = ((low <= truth) & (truth <= high)).mean()
        error, width = best - truth, (high - low).mean()
        print(f"{kind:13} {abs(error).mean():8.2f} {error.mean():6.2f} {inside:9.0%} {width:6.2f}")
    print("WEIGHTS =", fitted(0, 1).round(2).tolist())


def varied(folder: Path, seed: int) -> tuple[int, Floats]:
    """A number of adults and their talk. Its length, the echo, and the noise's level and colour are drawn apart."""
    rng = np.random.default_rng([1, seed])
    count, adults = 1 + seed % 10, sorted(folder.glob("speech/adult_*"))[seed // 10 % 2 :: 2]
    audio, _ = conversation(
        [load(adults[i]) for i in rng.permutation(len(adults))[:count]],
        rng,
        seconds=rng.uniform(90, 240),
        spread=rng.uniform(1, 3),
        snr=rng.uniform(10, 30),
        decays=(0.2, 0.8),
        noise=coloured,
    )
    return count, audio


def tune_sensepresence(folder: Path) -> None:
    """Takes the pair with the least mean miscount. As a check, each half of the speakers also chooses for the other."""
    errors = np.zeros((BASELINE_CONVERSATIONS, len(LOUDNESSES), len(OVERLAPS)))
    for seed in range(BASELINE_CONVERSATIONS):
        count, audio = varied(folder, seed)
        frames = sensepresence.Frames.of(audio)
        cuts = (sensepresence.Segments.of(frames, loudness) for loudness in LOUDNESSES)
        errors[seed] = [[abs(len(cut.speakers(overlap)) - count) for overlap in OVERLAPS] for cut in cuts]
    table = errors.mean(axis=0)
    print("loudness \\ overlap", *(f"{overlap:5}" for overlap in OVERLAPS))
    for loudness, means in zip(LOUDNESSES, table, strict=True):
        print(f"{loudness:18}", *(f"{mean:5.2f}" for mean in means))
    one, other = errors.reshape(-1, 2, 10, table.size).mean(axis=(0, 2))
    print(f"chosen on the other half of the speakers: {one[other.argmin()]:.2f} and {other[one.argmin()]:.2f}")
    row, column = np.unravel_index(table.argmin(), table.shape)
    print(f"LOUDNESS = {LOUDNESSES[row]}, OVERLAP = {OVERLAPS[column]}: {table.min():.2f}")


def ten_phones(folder: Path) -> None:
    """The paper's example, in ten rooms."""
    adults, motions = sorted(folder.glob("speech/adult_*")), sorted(folder.glob("phones/motionsense_s*"))
    for seed in range(10):
        rng = np.random.default_rng(seed)
        audios = party([load(adults[i]) for i in rng.permutation(len(adults))[:6]], 4, rng)
        carried = (read_motion(motions[i], 50) for i in rng.permutation(len(motions)))
        phones = [Phone(str(i), audio, next(carried)) for i, audio in enumerate(audios)]
        count = count_people(phones, "auto", models.default_folder(), print)
        right = sum(phone.role == ("speaker" if i < 6 else "silent") for i, phone in enumerate(count.phones))
        print(f"{count.people} people {count.range}, {count.speakers} speakers, {right} of 10 owners right", flush=True)


def speed(folder: Path) -> None:
    """Processor time and peak memory of the whole command, on one core."""
    with tempfile.TemporaryDirectory() as scratch:
        for minutes, method in ((2, "auto"), (2, "sensepresence"), (20, "auto")):
            audio = np.resize(make(folder, 40)[1], minutes * 60 * RATE)
            with wave.open(path := f"{scratch}/talk.wav", "wb") as file:
                file.setparams((1, 2, RATE, 0, "NONE", ""))
                file.writeframes((audio.clip(-1, 1) * 32767).astype("<i2").tobytes())
            command = [str(Path(sys.executable).with_name("csi-rooms")), "count", path, "--method", method]
            timed = ["/usr/bin/time", "-f", "%U %S %M", "taskset", "-c", str(min(os.sched_getaffinity(0))), *command]
            user, system, peak = subprocess.run(timed, capture_output=True, check=True).stderr.split()[-3:]
            print(f"{minutes} minutes, {method}: {float(user) + float(system):.1f} s, {int(peak) // 1000} MB")


def main() -> None:
    """Runs one job."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=("auto", "sensepresence", "phones", "speed"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, default=models.default_folder().with_name("conversations"))
    args = parser.parse_args()
    if args.job == "auto":
        tune_auto(args.folder, args.cache)
    else:
        {"sensepresence": tune_sensepresence, "phones": ten_phones, "speed": speed}[args.job](args.folder)


if __name__ == "__main__":
    main()
