"""The history's files. Each is written once, whole, and holds some windows with the cursor that follows them.

A segment is a compressed .npz: one array for each column of the windows, two for each piece of the papers' records,
and `meta`, which is JSON. Version 1 had no `walk` column and no thinned segments. Reading and writing block.
"""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from homeassistant.util.file import write_utf8_file_atomic

from ..engine import Features, Link, Windows
from ..engine.preprocessing.thinning import TIERS, thin
from ..measure.windows import WINDOW_SECONDS, with_walk_column
from .page import Page

VERSION = 2
_NAME = re.compile(r"(\d+)-([0-9a-f]+)-(\d+)-(\d+)-(\d+)(?:-(\d+))?\.v(\d+)\.npz")


class DamagedError(Exception):
    """A segment is cut short, or its bytes have changed. The message is its file's name."""


class Segment(NamedTuple):
    """What a file's name and size tell."""

    number: int
    """Segments are numbered as they are written. Unlike times, that order survives a jump of the clock."""
    source: str
    first: int
    last: int
    """The starts of its first and last windows in epoch seconds, before any thinning."""
    seconds: int
    """How much time its windows covered before any thinning, without the gaps."""
    tier: int = 0
    """How many times it has been thinned."""
    version: int = VERSION
    size: int = 0

    @property
    def name(self) -> str:
        """Its file's name."""
        tier = f"-{self.tier}" if self.tier else ""
        return f"{self.number:09}-{self.source}-{self.first}-{self.last}-{self.seconds}{tier}.v{self.version}.npz"


class Header(NamedTuple):
    """What a segment says of itself."""

    cursor: str | None
    replaces: Sequence[str]
    """The names of the segments that it was thinned from. Any that still exists is left over from a crash."""


def covered(windows: Windows) -> int:
    """Return the seconds in which there is any window."""
    return len(np.unique(windows.rows["start"] // WINDOW_SECONDS)) * WINDOW_SECONDS


def join(parts: Sequence[Windows]) -> Windows:
    """Join at least one set of windows into one, with the columns that all of them have."""
    index: dict[Link, int] = {}
    columns = [set(part.rows.dtype.names or ()) for part in parts]
    shared = [column for column in parts[0].rows.dtype.descr if all(column[0] in own for own in columns)]
    rows, at = np.empty(sum(len(part.rows) for part in parts), shared), 0
    for part in parts:
        renumbered = np.array([index.setdefault(link, len(index)) for link in part.links], np.int64)
        own = rows[at : (at := at + len(part.rows))]
        own[...] = part.rows[[column[0] for column in shared]]
        own["link"] = renumbered[part.rows["link"]]
    return Windows(tuple(index), rows)


def join_pages(pages: Sequence[Page]) -> Page:
    """Join one source's pages, oldest first, into one."""
    pieces = defaultdict[Link, list[Features]](list)
    for page in pages:
        for piece in page.features:
            pieces[piece.link].append(piece)
    features = tuple(
        Features(link, np.concatenate([part.starts for part in parts]), np.concatenate([part.values for part in parts]))
        for link, parts in pieces.items()
    )
    return Page(join([page.windows for page in pages]), features, pages[-1].cursor)


def scan(folder: Path) -> list[Segment]:
    """List the folder's segments, oldest first."""
    found = []
    for path in folder.glob("*.npz"):
        if match := _NAME.fullmatch(path.name):
            number, source, *figures = match.groups("0")
            found.append(Segment._make([int(number), source, *map(int, figures), path.stat().st_size]))
    return sorted(found)


def write(folder: Path, number: int, source: str, page: Page) -> Segment:
    """Write a new segment, all or nothing. Raises core's WriteError, or OSError."""
    starts = np.concatenate([page.windows.rows["start"], *(piece.starts for piece in page.features)])
    return _write(folder, Segment(number, source, int(starts.min()), int(starts.max()), covered(page.windows)), page)


def write_thinned(folder: Path, group: Sequence[Segment], tier: int) -> Iterator[tuple[Segment, list[Segment]]]:
    """Thin these segments together. For each source in turn, write one segment and yield it with those it replaces."""
    sources = defaultdict[str, list[Segment]](list)
    for segment in group:
        sources[segment.source].append(segment)
    # The papers' methods read only the last day, which is what the first tier holds.
    pages = [join_pages([_read_page(folder / one.name, tier == 1) for one in own]) for own in sources.values()]
    seconds = [sum(one.seconds for one in own) for own in sources.values()]
    thinned = thin([page.windows for page in pages], TIERS[tier - 1], max(seconds))
    for (source, own), page, windows, total in zip(sources.items(), pages, thinned, seconds, strict=True):
        first, last = min(one.first for one in own), max(one.last for one in own)
        segment = Segment(own[-1].number, source, first, last, total, tier)
        yield _write(folder, segment, Page(windows, page.features, page.cursor), (one.name for one in own)), own


def _write(folder: Path, segment: Segment, page: Page, replaces: Iterable[str] = ()) -> Segment:
    columns = page.windows.rows.dtype.names or ()
    meta = {
        "cursor": page.cursor,
        "replaces": list(replaces),
        "columns": columns,
        "links": page.windows.links,
        "features": [piece.link for piece in page.features],
    }
    arrays: dict[str, Any] = {"meta": np.frombuffer(json.dumps(meta).encode(), np.uint8)}
    arrays |= {f"rows.{column}": page.windows.rows[column] for column in columns}
    for place, piece in enumerate(page.features):
        arrays |= {f"starts.{place}": piece.starts, f"values.{place}": piece.values}
    np.savez_compressed(body := io.BytesIO(), **arrays)
    folder.mkdir(parents=True, exist_ok=True)
    write_utf8_file_atomic(str(folder / segment.name), body.getvalue(), private=True, mode="wb")
    return segment._replace(size=body.getbuffer().nbytes)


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


def read_header(path: Path) -> Header:
    """Read what a segment says of itself."""
    with _opened(path) as (meta, _):
        return Header(meta["cursor"], meta.get("replaces", ()))


def read_windows(path: Path) -> Windows:
    """Read a segment's windows, with today's columns."""
    with _opened(path) as (meta, arrays):
        columns = {column: arrays[f"rows.{column}"] for column in meta["columns"]}
        layout = [(column, values.dtype, values.shape[1:]) for column, values in columns.items()]
        rows = np.empty(len(columns["link"]), layout)
        for column, values in columns.items():
            rows[column] = values
        return Windows(tuple(map(Link._make, meta["links"])), with_walk_column(rows))


def read_features(path: Path) -> list[Features]:
    """Read a segment's pieces of the papers' records."""
    with _opened(path) as (meta, arrays):
        return [
            Features(Link._make(link), arrays[f"starts.{place}"], arrays[f"values.{place}"])
            for place, link in enumerate(meta["features"])
        ]


def _read_page(path: Path, with_features: bool) -> Page:
    return Page(read_windows(path), tuple(read_features(path)) if with_features else (), read_header(path).cursor)
