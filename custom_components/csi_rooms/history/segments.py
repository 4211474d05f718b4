"""The history's files. Each is written once, whole, and holds some windows with the cursor that follows them.

A segment is a compressed .npz: one array for each column of the windows, two for each piece of the papers' records,
and `meta`, which is JSON. Everything here blocks.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..engine.types.records import Features, Link, Windows

VERSION = 1
SLOT = 10
_NAME = re.compile(r"(\d+)-([0-9a-f]+)-(\d+)-(\d+)-(\d+)\.v(\d+)\.npz")


class DamagedError(Exception):
    """A segment is cut short, or its bytes have changed."""


class Segment(NamedTuple):
    """What a file's name and size tell."""

    number: int
    """Segments are numbered as they are written. Unlike times, that order survives a jump of the clock."""
    collector: str
    first: int
    last: int
    seconds: int
    """How much time its windows cover, without the gaps."""
    version: int = VERSION
    size: int = 0

    @property
    def name(self) -> str:
        """Its file's name."""
        return f"{self.number:09}-{self.collector}-{self.first}-{self.last}-{self.seconds}.v{self.version}.npz"


def covered(windows: Windows) -> int:
    """Seconds in which there is any window."""
    slots = windows.rows["start"] // SLOT
    return len({*slots[:1].tolist(), *slots[1:][slots[1:] != slots[:-1]].tolist()}) * SLOT


def join(parts: Sequence[Windows]) -> Windows:
    """At least one set of windows, all with the same columns, as one."""
    index: dict[Link, int] = {}
    tables = []
    for part in parts:
        renumbered = np.array([index.setdefault(link, len(index)) for link in part.links], np.int64)
        tables.append(part.rows.copy())
        tables[-1]["link"] = renumbered[part.rows["link"]]
    return Windows(tuple(index), np.concatenate(tables))


def scan(folder: Path) -> list[Segment]:
    """The folder's segments, oldest first."""
    return sorted(
        Segment(
            int(match[1]), match[2], int(match[3]), int(match[4]), int(match[5]), int(match[6]), path.stat().st_size
        )
        for path in folder.glob("*.npz")
        if (match := _NAME.fullmatch(path.name))
    )


def write(
    folder: Path, number: int, collector: str, windows: Windows, features: Sequence[Features], cursor: str
) -> Segment:
    """Either the whole segment reaches the disk, or none of it does."""
    starts = np.concatenate([windows.rows["start"], *(piece.starts for piece in features)])
    segment = Segment(number, collector, int(starts.min()), int(starts.max()), covered(windows))
    columns = windows.rows.dtype.names or ()
    meta = {
        "cursor": cursor,
        "columns": columns,
        "links": windows.links,
        "features": [piece.link for piece in features],
    }
    arrays: dict[str, Any] = {"meta": np.frombuffer(json.dumps(meta).encode(), np.uint8)}
    arrays |= {f"rows.{column}": windows.rows[column] for column in columns}
    for place, piece in enumerate(features):
        arrays |= {f"starts.{place}": piece.starts, f"values.{place}": piece.values}

    folder.mkdir(parents=True, exist_ok=True)
    unfinished = folder / "unfinished"
    try:
        with unfinished.open("wb") as file:
            np.savez_compressed(file, **arrays)
            file.flush()
            os.fsync(file.fileno())
            size = file.tell()
        unfinished.replace(folder / segment.name)
    finally:
        unfinished.unlink(missing_ok=True)
    return segment._replace(size=size)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    with path.open("rb") as file:
        try:
            with np.load(file) as arrays:
                yield json.loads(arrays["meta"].tobytes()), arrays
        except MemoryError:
            raise
        except Exception as error:  # zipfile, zlib and numpy raise a dozen types for damaged bytes
            raise DamagedError(path.name) from error


def read_cursor(path: Path) -> str:
    """Where to go on fetching after this segment."""
    with _opened(path) as (meta, _):
        return str(meta["cursor"])


def read_windows(path: Path) -> Windows:
    """A segment's windows."""
    with _opened(path) as (meta, arrays):
        columns = {column: arrays[f"rows.{column}"] for column in meta["columns"]}
        layout = [(column, values.dtype, values.shape[1:]) for column, values in columns.items()]
        rows = np.empty(len(columns["link"]), layout)
        for column, values in columns.items():
            rows[column] = values
        return Windows(tuple(map(Link._make, meta["links"])), rows)


def read_features(path: Path) -> list[Features]:
    """A segment's pieces of the papers' records."""
    with _opened(path) as (meta, arrays):
        return [
            Features(Link._make(link), arrays[f"starts.{place}"], arrays[f"values.{place}"])
            for place, link in enumerate(meta["features"])
        ]
