"""Reads the history in another thread, one segment at a time."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..engine import Features, Windows
from . import retention, segments
from .page import Page
from .segments import DamagedError, Segment


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The history at one moment. While it exists, thinning leaves its files on disk."""

    folder: Path
    stored: Sequence[Segment]
    pages: Sequence[Page]
    on_damage: Callable[[Segment], object]

    def windows(self, macs: Collection[str]) -> Iterator[Windows]:
        """Yield these devices' windows."""
        for windows in self._each(self.stored, segments.read_windows, lambda page: page.windows):
            wanted = np.array([link.device in macs for link in windows.links], bool)
            if wanted.all():
                yield windows
            elif wanted.any():
                rows = windows.rows[wanted[windows.rows["link"]]]
                rows["link"] = (np.cumsum(wanted) - 1)[rows["link"]]
                yield Windows(tuple(link for link in windows.links if link.device in macs), rows)

    def features(self, macs: Collection[str], seconds: int) -> Iterator[Features]:
        """Yield these devices' records for the papers' methods, from the newest `seconds` of recording."""
        recent = [segment for segment, age in retention.ages(self.stored) if age < seconds][::-1]
        for pieces in self._each(recent, segments.read_features, lambda page: list(page.features)):
            yield from (piece for piece in pieces if piece.link.device in macs)

    def _each[T](self, stored: Sequence[Segment], read: Callable[[Path], T], take: Callable[[Page], T]) -> Iterator[T]:
        for segment in sorted(stored, key=lambda segment: segment.first):
            try:
                yield read(self.folder / segment.name)
            except FileNotFoundError:
                continue  # It has just expired.
            except DamagedError:
                self.on_damage(segment)
        yield from map(take, self.pages)
