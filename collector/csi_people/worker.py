"""Runs one count, from the phones' data on standard input to lines of JSON on standard output."""

import json
import os
import resource
import sys
from pathlib import Path

import numpy as np

from csi_rooms_measure.errors import InputError

from .fusion import Phone, count_people
from .motion import Motion


def _read(name: str, samples: int, readings: int) -> Phone:
    audio = np.frombuffer(sys.stdin.buffer.read(2 * samples), "<i2") / np.float32(32768)
    rows = np.frombuffer(sys.stdin.buffer.read(16 * readings), "<f4").reshape(readings, 4)
    return Phone(name, audio if samples else None, Motion(rows[:, 0], rows[:, 1:]) if readings else None)


def _tell(message: object) -> None:
    print(json.dumps(message), flush=True)


def main(method: str, models: str, sizes: str) -> None:
    """Count at a lower priority than capture, and make sure that a crash writes no audio to disk."""
    os.nice(5)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    phones = [_read(f"Phone {number}", *size) for number, size in enumerate(json.loads(sizes), start=1)]
    try:
        _tell(count_people(phones, method, Path(models), lambda text: _tell({"say": text})).as_json())
    except InputError as error:
        _tell({"message": str(error), "cause": error.cause})


if __name__ == "__main__":
    main(*sys.argv[1:])
