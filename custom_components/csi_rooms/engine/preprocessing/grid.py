"""Lays windows out by link and time, a chunk at a time, in a bounded amount of memory.

A column is the time that one window covers. A spell is a minute, over which a link's signature (its signal level and
the shape of its channel) is averaged. Both exist only where something was heard, so a gap of months costs nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..types.arrays import Floats, Indices
from ..types.records import Link, Windows
from .thinning import sampling_rank

COLUMN_SECONDS, WALK_COLUMN_SECONDS, SPELL_SECONDS = 10, 2, 60
SHEET_SECONDS = 3600
"""Each hour has its own list of links, so a link that has been left for another channel takes no more memory."""
MAX_CELLS = 13_000_000
"""Links times columns, about 115 MB. A thinned history stays below it. Of more, an even sample of minutes is kept."""
BATCH_DEVICES = 8
"""Devices whose links are gathered from the sheets at once. More is faster, and takes more memory."""


class Series(NamedTuple):
    """One link, in the columns in which it was heard."""

    columns: Indices
    variance: Floats
    frames: Floats
    level: Floats
    """In dBm, or NaN."""

    def part(self, first: int, last: int) -> Series:
        """Return the windows from index `first` up to `last`."""
        return Series(
            self.columns[first:last], self.variance[first:last], self.frames[first:last], self.level[first:last]
        )


class Signature(NamedTuple):
    """One link, in the spells in which it was heard."""

    starts: Floats
    """In epoch seconds."""
    values: Floats
    """(spells, 1 + shape terms): the level in dBm, then the shape."""


def _compact(numbers: Indices) -> tuple[Indices, Indices]:
    """Like `np.unique` with its inverse, but in linear time, for small numbers."""
    present = np.bincount(numbers) > 0
    return np.flatnonzero(present), (present.cumsum() - 1)[numbers]


class _Sheet:
    """Means of some quantities, weighted by frames, for the links and moments that were heard in one hour."""

    def __init__(self, dtypes: Sequence[type[np.floating]]) -> None:
        self.links: Indices = np.empty(0, np.intp)
        self.starts: Indices = np.empty(0, np.intp)
        self.means: list[Floats] = [np.empty((0, 0), dtype) for dtype in dtypes]
        self.frames = np.empty((0, 0), np.uint8)

    def add(self, links: Indices, starts: Indices, cells: Indices, frames: Floats, values: Iterable[Floats]) -> None:
        """Take in windows. `cells` has each one's place in a flattened (links, starts) table."""
        self._grow(np.union1d(self.links, links), np.union1d(self.starts, starts))
        rows, columns, shape = self.links.searchsorted(links), self.starts.searchsorted(starts), (len(links), -1)
        unbroken = columns[-1] - columns[0] < len(columns)  # A slice is several times faster.
        place = (rows, slice(columns[0], columns[-1] + 1)) if unbroken else np.ix_(rows, columns)
        before = self.frames[place]
        total = np.bincount(cells, frames, before.size).reshape(shape) + before
        divisor, overlaps = np.maximum(total, 1), before.any()
        alone = not overlaps and np.count_nonzero(total) == len(cells)
        for means, value in zip(self.means, values, strict=True):
            if alone:  # Each cell has one window, as is usual, so there is nothing to average.
                block = np.zeros(before.size, means.dtype)
                block[cells] = value
                means[place] = block.reshape(shape)
            else:
                sums = np.bincount(cells, frames * value, before.size).reshape(shape)
                means[place] = (sums + means[place].astype(float) * before if overlaps else sums) / divisor
        self.frames[place] = np.minimum(total, np.iinfo(np.uint8).max)

    def _grow(self, links: Indices, starts: Indices) -> None:
        if (len(links), len(starts)) == self.frames.shape:
            return
        rows, columns = links.searchsorted(self.links), starts.searchsorted(self.starts)
        leading = not len(columns) or columns[-1] < len(columns)
        place = (rows, slice(len(columns))) if leading else np.ix_(rows, columns)

        def grown[T: np.generic](old: NDArray[T]) -> NDArray[T]:
            new = np.zeros((len(links), len(starts)), old.dtype)
            new[place] = old
            return new

        self.means, self.frames = list(map(grown, self.means)), grown(self.frames)
        self.links, self.starts = links, starts

    def keep(self, chosen: NDArray[np.bool_]) -> None:
        """Drop all moments but these."""
        self.starts, self.frames = self.starts[chosen], self.frames[:, chosen]
        self.means = [means[:, chosen] for means in self.means]


class _Table:
    """Sheets, read as one table in the order of time."""

    def __init__(self, sheets: dict[tuple[int, int], _Sheet]) -> None:
        """`sheets` is keyed by hour and by the seconds that each of its moments covers."""
        keys = sorted(sheets)
        self._sheets = [sheets[key] for key in keys]
        sizes = [len(sheet.starts) for sheet in self._sheets]
        self._edges = np.cumsum([0, *sizes])
        starts = np.concatenate([np.empty(0, np.intp), *(sheet.starts for sheet in self._sheets)])
        self._order = np.argsort(starts, stable=True)
        self.starts = starts[self._order]
        self.seconds = np.repeat(np.array([seconds for _, seconds in keys], np.intp), sizes)[self._order]

    def read(self, links: Indices) -> Iterator[tuple[Indices, Floats, list[Floats]]]:
        """Yield for each link the moments in which it was heard, its frames in them, and each of its quantities."""
        frames = np.zeros((len(links), len(self.starts)), np.uint8)
        means = [np.empty(frames.shape, own.dtype) for own in self._sheets[0].means]
        for sheet, first, last in zip(self._sheets, self._edges, self._edges[1:], strict=False):
            rows = sheet.links.searchsorted(links).clip(max=len(sheet.links) - 1)
            rows = rows[found := np.flatnonzero(sheet.links[rows] == links)]
            frames[found, first:last] = sheet.frames[rows]
            for gathered, own in zip(means, sheet.means, strict=True):
                gathered[found, first:last] = own[rows]
        for row in range(len(links)):
            cells = self._order[heard := np.flatnonzero(frames[row][self._order])]
            yield heard, frames[row][cells].astype(np.float32), [own[row][cells].astype(np.float32) for own in means]


class Grid:
    """All windows of a home."""

    def __init__(self, chunks: Iterable[Windows]) -> None:
        self._numbers: dict[Link, int] = {}
        columns: dict[tuple[int, int], _Sheet] = {}
        spells: dict[tuple[int, int], _Sheet] = {}
        share = 1.0
        for chunk in chunks:
            numbers = np.array([self._numbers.setdefault(link, len(self._numbers)) for link in chunk.links], np.intp)
            for rows in _by_sheet(chunk.rows, share):
                _lay_out(rows, numbers, columns, spells)
                while _cells(columns) > MAX_CELLS and _cells(columns, COLUMN_SECONDS) > MAX_CELLS / 2:
                    share *= 0.75
                    _sample(columns, spells, share)
        self._columns, self._spells = _Table(columns), _Table(spells)
        self.starts, self.seconds = self._columns.starts, self._columns.seconds
        """When each column starts, in epoch seconds, and how long it is."""
        self.spells = self._spells.starts
        """When each spell starts."""
        self.devices: dict[str, list[Link]] = {}
        """Each device's links, with both in order."""
        for link in sorted(self._numbers, key=lambda link: (link.device, link)):
            self.devices.setdefault(link.device, []).append(link)

    def series(self) -> Iterator[tuple[str, dict[Link, Series]]]:
        """Yield each device with the windows of its links."""
        for devices in batched(self.devices if len(self.starts) else (), BATCH_DEVICES, strict=False):
            read = self._columns.read(np.array([self._numbers[link] for one in devices for link in self.devices[one]]))
            for device in devices:
                own = {}
                for link, (columns, frames, (variance, level)) in zip(self.devices[device], read, strict=False):
                    usable = slice(None) if (finite := np.isfinite(variance)).all() else finite
                    own[link] = Series(columns[usable], variance[usable], frames[usable], level[usable])
                yield device, own

    def signatures(self, links: Sequence[Link]) -> Iterator[Signature]:
        """Yield the signature of each of these links."""
        for batch in batched(links if len(self.spells) else (), 8 * BATCH_DEVICES, strict=False):
            for spells, _, values in self._spells.read(np.array([self._numbers[link] for link in batch])):
                yield Signature(self.spells[spells], np.column_stack(values))


def _by_sheet(rows: NDArray[np.void], share: float) -> Iterator[NDArray[np.void]]:
    """Split rows by hour and by whether they are a walk's. Of ordinary life, keep this share of the minutes."""
    wanted = rows["count"] > 0
    if share < 1:
        wanted &= (rows["walk"] > 0) | (sampling_rank(rows["start"]) < share)
    if not len(rows := rows if wanted.all() else rows[wanted]):
        return
    keys = rows["start"] // SHEET_SECONDS * 2 + (rows["walk"] > 0)
    if (keys[1:] < keys[:-1]).any():
        order = np.argsort(keys, stable=True)
        rows, keys = rows.take(order), keys[order]
    yield from np.split(rows, np.flatnonzero(keys[1:] != keys[:-1]) + 1)


def _lay_out(
    rows: NDArray[np.void],
    numbers: Indices,
    columns: dict[tuple[int, int], _Sheet],
    spells: dict[tuple[int, int], _Sheet],
) -> None:
    """Add rows that belong on one sheet to the columns and to the spells. `numbers` renumbers their links."""
    hour = int(rows["start"][0]) // SHEET_SECONDS * SHEET_SECONDS
    offsets, frames, level = (
        rows["start"].astype(np.intp) - hour,
        rows["count"].astype(float),
        rows["level"],
    )
    links, link_rows = _compact(numbers[rows["link"]])
    signature = [level, *rows["shape"].T]
    for sheets, seconds, values, dtypes in (
        (columns, WALK_COLUMN_SECONDS if rows["walk"][0] else COLUMN_SECONDS, [rows["variance"], level], _COLUMN_TYPES),
        (spells, SPELL_SECONDS, signature, [np.float16] * len(signature)),
    ):
        steps, step_columns = _compact(offsets // seconds)
        sheet = sheets.setdefault((hour, seconds), _Sheet(dtypes))
        sheet.add(links, hour + steps * seconds, link_rows * len(steps) + step_columns, frames, values)


_COLUMN_TYPES: list[type[np.floating]] = [np.float32, np.float16]
"""Of the variance, which spans many powers of ten, and of the level."""


def _cells(columns: dict[tuple[int, int], _Sheet], seconds: int | None = None) -> int:
    return sum(sheet.frames.size for (_, own), sheet in columns.items() if seconds in (None, own))


def _sample(columns: dict[tuple[int, int], _Sheet], spells: dict[tuple[int, int], _Sheet], share: float) -> None:
    """Keep this share of the minutes of ordinary life, and all of the walks."""
    for (_, seconds), sheet in columns.items():
        if seconds == COLUMN_SECONDS:
            sheet.keep(sampling_rank(sheet.starts) < share)
    for (hour, _), sheet in spells.items():
        if (hour, WALK_COLUMN_SECONDS) not in columns:
            sheet.keep(sampling_rank(sheet.starts) < share)
