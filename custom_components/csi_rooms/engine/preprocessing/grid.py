"""Lays windows out by link and time, a chunk at a time, in a fraction of the memory that they take as rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..types.records import Link, Windows

type Floats = NDArray[np.floating]

SLOT, WALK_SLOT = 10, 2
"""Seconds in a column. Windows shorter than `SLOT` come from a guided walk, and keep their finer time."""
PAGE = 3600
SPELL = 60
"""Seconds over which a link's level and shape are averaged."""


@dataclass(frozen=True, slots=True)
class Series:
    """One link through time, with NaN in its gaps."""

    variance: Floats
    """(columns,)."""
    count: Floats
    """(columns,), 0 in gaps."""
    level: Floats
    """(columns,) in dBm."""


class _Sheet:
    """Running weighted means of some quantities, for each link and step of one page of time."""

    def __init__(self, steps: int, dtypes: Sequence[type[np.floating]]) -> None:
        self.means: list[Floats] = [np.zeros((0, steps), dtype) for dtype in dtypes]
        self.counts = np.zeros((0, steps), np.uint8)

    def add(self, links: NDArray[np.intp], steps: NDArray[np.intp], counts: Floats, values: Sequence[Floats]) -> None:
        if (more := links.max() + 1 - len(self.counts)) > 0:
            self.means = [np.pad(means, ((0, more), (0, 0))) for means in self.means]
            self.counts = np.pad(self.counts, ((0, more), (0, 0)))
        cells, size = links * self.counts.shape[1] + steps, self.counts.size
        total = np.bincount(cells, counts, size).reshape(self.counts.shape) + self.counts
        divisor, held = np.maximum(total, 1), self.counts.any()
        for means, value in zip(self.means, values, strict=True):
            sums = np.bincount(cells, counts * value, size).reshape(total.shape)
            means[...] = (sums + means.astype(float) * self.counts if held else sums) / divisor
        self.counts = np.minimum(total, 255).astype(np.uint8)


class _Table:
    """Sheets in order of time, without the steps in which no link was heard."""

    def __init__(self, sheets: dict[tuple[int, int], _Sheet]) -> None:
        self._sheets = list(sheets.values())
        starts, seconds, heard = [np.empty(0, np.int64)], [np.empty(0, np.int64)], [np.empty(0, bool)]
        for (page, step), sheet in sheets.items():
            starts.append(np.arange(page * PAGE, (page + 1) * PAGE, step))
            seconds.append(np.full(PAGE // step, step))
            heard.append(sheet.counts.max(0) > 0)
        order = np.argsort(np.concatenate(starts), kind="stable")
        self._steps = order[np.concatenate(heard)[order]]
        self.starts, self.seconds = np.concatenate(starts)[self._steps], np.concatenate(seconds)[self._steps]

    def row(self, link: int) -> tuple[Floats, Floats]:
        """A link's (quantities, steps) means, and its counts."""
        sheets = [[*sheet.means, sheet.counts] for sheet in self._sheets]
        *means, count = (
            np.concatenate([page[link] if link < len(page) else np.zeros_like(page[0]) for page in pages])
            .take(self._steps)
            .astype(np.float32)
            for pages in zip(*sheets, strict=True)
        )
        return np.where(count > 0, means, np.float32(np.nan)), count


class Grid:
    """All windows. Columns exist only where something was heard, so a gap of months costs nothing."""

    def __init__(self, chunks: Iterable[Windows]) -> None:
        numbers: dict[Link, int] = {}
        columns: dict[tuple[int, int], _Sheet] = {}
        signatures: dict[tuple[int, int], _Sheet] = {}
        for chunk in chunks:
            renumber = np.array([numbers.setdefault(link, len(numbers)) for link in chunk.links], np.intp)
            keys = chunk.rows["start"] // PAGE * 2 + (chunk.rows["seconds"] < SLOT)
            order = np.argsort(keys, kind="stable")
            for part in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(order) else ():
                rows = chunk.rows.take(part)
                page, step = int(rows["start"][0]) // PAGE, WALK_SLOT if rows["seconds"][0] < SLOT else SLOT
                links, offsets = renumber[rows["link"]], rows["start"].astype(np.intp) % PAGE
                counts, level = rows["count"].astype(float), rows["level"].astype(float)
                sheet = columns.setdefault((page, step), _Sheet(PAGE // step, [np.float32, np.float16]))
                sheet.add(links, offsets // step, counts, [rows["variance"], level])
                signature = [level, *rows["shape"].T]
                sheet = signatures.setdefault((page, SPELL), _Sheet(PAGE // SPELL, [np.float16] * len(signature)))
                sheet.add(links, offsets // SPELL, counts, signature)
        self._numbers, self._columns, self._signatures = numbers, _Table(columns), _Table(signatures)
        self.starts, self.seconds = self._columns.starts, self._columns.seconds
        """Of each column."""
        self.spells = self._signatures.starts
        self.devices: dict[str, list[Link]] = {}
        for link in sorted(numbers, key=lambda link: (link.device, link)):
            self.devices.setdefault(link.device, []).append(link)

    def series(self, link: Link) -> Series:
        if not len(self.starts):
            return Series(np.empty(0), np.empty(0), np.empty(0))
        (variance, level), count = self._columns.row(self._numbers[link])
        return Series(variance, count, level)

    def signature(self, link: Link) -> Floats:
        """(spells, 1 + shape terms): level, then shape."""
        return self._signatures.row(self._numbers[link])[0].T if len(self.spells) else np.empty((0, 1))
