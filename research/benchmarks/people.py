"""Scores and times the counts of people.

    python -m research.benchmarks.people real FILE=SPEAKERS...  scores recordings whose number of speakers you know
    python -m research.benchmarks.people sensepresence FOLDER   chooses the baseline's two open settings
    python -m research.benchmarks.people phones FOLDER          six talk and four keep silent, each with a phone
    python -m research.benchmarks.people speed FOLDER           times `csi-rooms count`

A FILE with wildcards stands for its matches, joined. FOLDER holds speech/adult_* (a minute of one voice each) and
phones/motionsense_s* (phones carried by people who sit or stand).
"""

import argparse
import glob
import os
import subprocess
import sys
import tempfile
import wave
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from csi_people import METHODS, RATE, models, sensepresence
from csi_people.fusion import Phone, count_people
from csi_people.spectra import Floats
from csi_rooms_cli.phone_exports import read_motion
from research.speakers.channels import CODECS, recode
from research.speakers.conversations import Manner, coloured, conversation, party
from research.speakers.corpus import load
from research.speakers.scores import HEADING, score_line

BASELINE_CONVERSATIONS = 100
LOUDNESSES, OVERLAPS = range(8, 19), range(10, 41, 5)


def recording(text: str) -> tuple[list[Path], int]:
    """Parse FILE=SPEAKERS."""
    pattern, _, speakers = text.rpartition("=")
    names = [pattern] if Path(pattern).is_file() else sorted(glob.glob(pattern))  # noqa: PTH207
    if not (names and speakers.isdecimal()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a file that exists, then =, then its number of speakers")
    return list(map(Path, names)), int(speakers)


def real(recordings: Sequence[tuple[list[Path], int]], method: str, codecs: Sequence[str]) -> None:
    """Count each recording as it is, and again after each codec."""
    results, changes = [], [0]
    for paths, truth in recordings:
        audio = np.concatenate([load(path) for path in paths])
        versions = [audio, *(recode(audio, codec) for codec in codecs)]
        count, *others = (count_people([Phone("", own)], method, models.default_folder(), print) for own in versions)
        results.append((truth, count.speakers, *count.range))
        changes += [abs(other.speakers - count.speakers) for other in others]
        name = paths[0].name + (f" and {len(paths) - 1} more" if paths[1:] else "")
        recoded = "".join(f", {codec} {other.speakers}" for codec, other in zip(codecs, others, strict=True))
        print(f"{name}: {truth} speakers, counted {count.speakers} {count.range}{recoded}", flush=True)
    print(HEADING, score_line("all", results), sep="\n")
    if codecs:
        print(f"Re-encoding changed a count by at most {max(changes)}.")


def varied(folder: Path, seed: int) -> tuple[int, Floats]:
    """Return a number of adults and their talk. Its length, the echo and the noise are drawn independently."""
    rng = np.random.default_rng([1, seed])
    count, adults = 1 + seed % 10, sorted(folder.glob("speech/adult_*"))[seed // 10 % 2 :: 2]
    audio, _ = conversation(
        [load(adults[i]) for i in rng.permutation(len(adults))[:count]],
        rng,
        seconds=rng.uniform(90, 240),
        manner=Manner(spread=rng.uniform(1, 3)),
        snr=rng.uniform(10, 30),
        decays=(0.2, 0.8),
        noise=coloured,
    )
    return count, audio


def tune_sensepresence(folder: Path) -> None:
    """Take the pair with the least mean miscount. As a check, each half of the speakers also chooses for the other."""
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
    print(f"LOUDNESS = {LOUDNESSES[row]}, OVERLAP_DEGREES = {OVERLAPS[column]}: {table.min():.2f}")


def ten_phones(folder: Path) -> None:
    """Count the paper's example in three rooms."""
    adults, motions = sorted(folder.glob("speech/adult_*")), sorted(folder.glob("phones/motionsense_s*"))
    for seed in range(3):
        rng = np.random.default_rng(seed)
        audios = party([load(adults[i]) for i in rng.permutation(len(adults))[:6]], 4, rng)
        carried = (read_motion(motions[i], 50) for i in rng.permutation(len(motions)))
        phones = [Phone(str(i), audio, next(carried)) for i, audio in enumerate(audios)]
        count = count_people(phones, "auto", models.default_folder(), print)
        right = sum(phone.role == ("speaker" if i < 6 else "silent") for i, phone in enumerate(count.phones))
        print(f"{count.people} people {count.range}, {count.speakers} speakers, {right} of 10 owners right", flush=True)


def speed(folder: Path) -> None:
    """Print the processor time and peak memory of the whole command, on one core."""
    talk = conversation([load(path) for path in sorted(folder.glob("speech/adult_*"))[:4]], np.random.default_rng(0))[0]
    with tempfile.TemporaryDirectory() as scratch:
        for minutes, method in ((2, "auto"), (2, "sensepresence"), (20, "auto")):
            audio = np.resize(talk, minutes * 60 * RATE)
            with wave.open(path := f"{scratch}/talk.wav", "wb") as file:
                file.setparams((1, 2, RATE, 0, "NONE", ""))
                file.writeframes((audio.clip(-1, 1) * 32767).astype("<i2").tobytes())
            command = [str(Path(sys.executable).with_name("csi-rooms")), "count", path, "--method", method]
            timed = ["/usr/bin/time", "-f", "%U %S %M", "taskset", "-c", str(min(os.sched_getaffinity(0))), *command]
            user, system, peak = subprocess.run(timed, capture_output=True, check=True).stderr.split()[-3:]
            print(f"{minutes} minutes, {method}: {float(user) + float(system):.1f} s, {int(peak) // 1000} MB")


def main() -> None:
    """Run one job."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    jobs = parser.add_subparsers(dest="job", required=True)
    scoring = jobs.add_parser("real")
    scoring.add_argument("recordings", nargs="+", type=recording, metavar="FILE=SPEAKERS")
    scoring.add_argument("--method", choices=METHODS, default="auto")
    scoring.add_argument("--recode", nargs="+", choices=CODECS, default=[], help="also count after these codecs")
    simulated = {"sensepresence": tune_sensepresence, "phones": ten_phones, "speed": speed}
    for name in simulated:
        jobs.add_parser(name).add_argument("folder", type=Path)
    args = parser.parse_args()
    if args.job == "real":
        real(args.recordings, args.method, args.recode)
    else:
        simulated[args.job](args.folder)


if __name__ == "__main__":
    main()
