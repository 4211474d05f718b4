"""Lays windows out by link and time, a chunk at a time, in a fraction of the memory that they take as rows."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .records import Link, Windows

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
    signature: Floats
    """(spells, 1 + shape terms): level, then shape."""


class _Sheet:
    """Running weighted means for each link and step of one page of time."""

    def __init__(self, steps: int, width: int, dtype: type[np.floating]) -> None:
        self.means: Floats = np.zeros((0, steps, width), dtype)
        self.counts = np.zeros((0, steps), np.uint8)

    def add(self, links: NDArray[np.intp], steps: NDArray[np.intp], counts: Floats, values: Floats) -> None:
        if (more := links.max() + 1 - len(self.counts)) > 0:
            self.means = np.pad(self.means, ((0, more), (0, 0), (0, 0)))
            self.counts = np.pad(self.counts, ((0, more), (0, 0)))
        cells, size = links * self.counts.shape[1] + steps, self.counts.size
        total = np.bincount(cells, counts, size).reshape(self.counts.shape) + self.counts
        for column, value in enumerate(values.T):
            sums = np.bincount(cells, counts * value, size).reshape(total.shape)
            self.means[..., column] = (sums + self.means[..., column].astype(float) * self.counts) / np.maximum(
                total, 1
            )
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
        """A link's means and counts."""
        means, counts = [], []
        for sheet in self._sheets:
            held = link < len(sheet.counts)
            means.append(sheet.means[link] if held else np.zeros_like(sheet.means[0]))
            counts.append(sheet.counts[link] if held else np.zeros_like(sheet.counts[0]))
        count = np.concatenate(counts)[self._steps].astype(np.float32)
        return np.where(count[:, None] > 0, np.concatenate(means)[self._steps], np.float32(np.nan)), count


class Grid:
    """All windows. Columns exist only where something was heard, so a gap of months costs nothing."""

    def __init__(self, chunks: Iterable[Windows]) -> None:
        numbers: dict[Link, int] = {}
        variances: dict[tuple[int, int], _Sheet] = {}
        signatures: dict[tuple[int, int], _Sheet] = {}
        for chunk in chunks:
            renumber = np.array([numbers.setdefault(link, len(numbers)) for link in chunk.links], np.intp)
            keys = chunk.rows["start"] // PAGE * 2 + (chunk.rows["seconds"] < SLOT)
            order = np.argsort(keys, kind="stable")
            for part in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(order) else ():
                rows = chunk.rows.take(part)
                page, step = int(rows["start"][0]) // PAGE, WALK_SLOT if rows["seconds"][0] < SLOT else SLOT
                links, offsets = renumber[rows["link"]], rows["start"].astype(np.intp) % PAGE
                counts, signature = rows["count"].astype(float), np.column_stack([rows["level"], rows["shape"]])
                sheet = variances.setdefault((page, step), _Sheet(PAGE // step, 1, np.float32))
                sheet.add(links, offsets // step, counts, rows["variance"][:, None])
                sheet = signatures.setdefault((page, SPELL), _Sheet(PAGE // SPELL, signature.shape[1], np.float16))
                sheet.add(links, offsets // SPELL, counts, signature)
        self._numbers, self._variances, self._signatures = numbers, _Table(variances), _Table(signatures)
        self.starts, self.seconds = self._variances.starts, self._variances.seconds
        """Of each column."""
        self.spells = self._signatures.starts
        self.devices: dict[str, list[Link]] = {}
        for link in sorted(numbers, key=lambda link: (link.device, link)):
            self.devices.setdefault(link.device, []).append(link)

    def series(self, link: Link) -> Series:
        if not len(self.starts):
            return Series(np.empty(0), np.empty(0), np.empty((0, 1)))
        variance, count = self._variances.row(self._numbers[link])
        return Series(variance[:, 0], count, self._signatures.row(self._numbers[link])[0])
