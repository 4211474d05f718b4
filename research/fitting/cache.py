"""Simulated homes are kept on disk, so that a fit which is stopped or repeated does not simulate them again."""

import pickle
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from itertools import batched
from pathlib import Path

HOMES_A_FILE = 100


def measured[Home](measure: Callable[[int], Home | None], seeds: range, folder: Path, pool: Executor) -> list[Home]:
    """The homes with these seeds, as `measure` gives them, without those for which it gives None."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = pool.map(partial(_file, measure, folder), batched(seeds, HOMES_A_FILE, strict=False))
    return [home for path in paths for home in pickle.loads(path.read_bytes())]


def _file(measure: Callable[[int], object], folder: Path, seeds: tuple[int, ...]) -> Path:
    if not (path := folder / f"{seeds[0]}-{seeds[-1]}.pkl").exists():
        (draft := path.with_suffix(".new")).write_bytes(pickle.dumps([home for home in map(measure, seeds) if home]))
        draft.rename(path)
    return path
