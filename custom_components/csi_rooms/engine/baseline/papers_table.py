"""Lines up the papers' records of many links, window by window.

The papers have one link per device, all of one width and without gaps. On such input nothing here changes their
result. Signal level stands in for psi only where a device has nothing better.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..types.records import Features, Link

MAX_VALUES = 20_000_000
"""Beyond this many numbers, windows are thinned. The 2025 paper's day, with 8 devices, has about 15 million."""
MIN_PRESENCE = 0.1
"""A link that is valid in a smaller share of the windows would be mostly filling, and is left out."""


@dataclass(frozen=True, slots=True)
class _Series:
    link: Link
    windows: NDArray[np.intp]
    """Which of the table's windows the rows of `values` are."""
    values: NDArray[np.float16]


@dataclass(frozen=True, slots=True)
class Table:
    """The windows in which at least half as many devices are valid as at the best of times."""

    heard: frozenset[Link]
    """Every link that was passed, usable or not."""
    devices: tuple[str, ...]
    """Those with usable windows, sorted. Access points are not among them."""
    starts: NDArray[np.uint32]
    _series: tuple[_Series, ...]
    _units: dict[str, float]
    """For each kind of link, what makes its radians, amplitudes or decibels comparable with the others'."""

    @classmethod
    def gather(cls, features: Iterable[Features]) -> Self:
        """Reads pieces of records once, in any order."""
        pieces = _thinned(features)
        access_points = {link.device for link in pieces if link.peer == link.device}
        records = [_joined(parts) for link, parts in sorted(pieces.items()) if link.device not in access_points]
        valid: dict[str, NDArray[np.uint32]] = defaultdict(lambda: np.empty(0, np.uint32))
        for record in records:
            valid[record.link.device] = np.union1d(valid[record.link.device], record.starts)
        starts, counts = np.unique(np.concatenate([np.empty(0, np.uint32), *valid.values()]), return_counts=True)
        starts = starts[2 * counts >= counts.max(initial=0)]

        series = []
        for record in records:
            _, windows, rows = np.intersect1d(starts, record.starts, assume_unique=True, return_indices=True)
            if len(rows) > MIN_PRESENCE * len(starts):
                series.append(_Series(record.link, windows, record.values[rows]))
        detailed = {one.link.device for one in series if one.link.kind != "rssi"}
        series = [one for one in series if one.link.kind != "rssi" or one.link.device not in detailed]
        sizes = defaultdict(list)
        for one in series:
            sizes[one.link.kind].append(np.abs(one.values).mean(dtype=np.float64))
        units = {kind: float(np.mean(size)) or 1.0 for kind, size in sizes.items()}
        return cls(frozenset(pieces), tuple(sorted({one.link.device for one in series})), starts, tuple(series), units)

    def side_by_side(self) -> NDArray[np.float32]:
        """(windows, all links' features), each column less its mean, and zero in a gap."""
        edges = np.cumsum([0, *(one.values.shape[1] for one in self._series)])
        matrix = np.zeros((len(self.starts), edges[-1]), np.float32)
        for one, left, right in zip(self._series, edges, edges[1:], strict=False):
            values = one.values.astype(np.float32)
            matrix[one.windows, left:right] = (values - values.mean(0)) / self._units[one.link.kind]
        return matrix

    def end_to_end(self, windows: NDArray[np.intp]) -> NDArray[np.float64]:
        """(devices, these windows' features laid end to end).

        Wider records are averaged down to the widths' greatest common divisor, which never mixes two statistics. A
        device's links are averaged, and a window that none of them has is filled with the device's mean.
        """
        width = math.gcd(*(one.values.shape[1] for one in self._series))
        sums = np.zeros((len(self.devices), len(windows), width))
        counts = np.zeros((len(self.devices), len(windows), 1))
        for one in self._series:
            _, chosen, rows = np.intersect1d(windows, one.windows, assume_unique=True, return_indices=True)
            if not len(rows):  # its nearest window stands in
                chosen, rows = np.zeros(1, np.intp), np.abs(one.windows - windows[0]).argmin(keepdims=True)
            device = self.devices.index(one.link.device)
            narrowed = one.values[rows].reshape(len(rows), width, -1).mean(2, dtype=np.float64)
            sums[device, chosen] += narrowed / self._units[one.link.kind]
            counts[device, chosen] += 1
        means = sums.sum(1, keepdims=True) / counts.sum(1, keepdims=True)
        sums /= np.maximum(counts, 1)
        np.copyto(sums, means, where=counts == 0)
        return sums.reshape(len(self.devices), -1)


def _thinned(features: Iterable[Features]) -> dict[Link, list[Features]]:
    """Each link's pieces. Whenever they are too many, the same fifth of the windows is dropped from every link."""
    pieces: dict[Link, list[Features]] = defaultdict(list)
    share, size = 1.0, 0
    for piece in features:
        pieces[piece.link].append(_thin(piece, share))
        size += pieces[piece.link][-1].values.size
        while size > MAX_VALUES:
            share *= 0.8
            for parts in pieces.values():
                parts[:] = [_thin(_joined(parts), share)]
            size = sum(parts[0].values.size for parts in pieces.values())
    return pieces


def _thin(piece: Features, share: float) -> Features:
    """Keeps a share of the windows, spread evenly by Fibonacci hashing of their starts."""
    kept = (piece.starts.astype(np.uint32) * np.uint32(2654435769) < share * 2**32) & np.isfinite(piece.values).all(1)
    return Features(piece.link, piece.starts[kept], piece.values[kept])


def _joined(parts: list[Features]) -> Features:
    """One link's record with each window once. Of pieces made with other settings, only the newest width counts."""
    newest = max(parts, key=lambda part: int(part.starts.max(initial=0)))
    parts = [part for part in parts if part.values.shape[1] == newest.values.shape[1]]
    starts, rows = np.unique(np.concatenate([part.starts for part in parts]), return_index=True)
    return Features(newest.link, starts, np.concatenate([part.values for part in parts])[rows])
