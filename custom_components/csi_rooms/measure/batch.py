"""Windows of many links, together with the names of those links."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from .features import Record
from .windows import WINDOW, Rows

type LinkName = tuple[str, ...]
"""The receiver's name, then the fields of `frames.Link`."""


@dataclass(frozen=True, slots=True)
class Batch:
    """Rows whose `link` is an index into `links`, and any of the papers' records."""

    links: Sequence[LinkName] = ()
    rows: Rows = field(default_factory=lambda: np.empty(0, WINDOW))
    records: Sequence[tuple[LinkName, Record]] = ()

    def __bool__(self) -> bool:
        return bool(len(self.rows) or self.records)

    @property
    def nbytes(self) -> int:
        """The bytes that the windows and records take."""
        return self.rows.nbytes + sum(record.values.nbytes for _, record in self.records)

    @property
    def latest(self) -> int:
        """The start of the newest window or record."""
        return int(max([self.rows["start"].max(initial=0), *(record.starts[-1] for _, record in self.records)]))

    @classmethod
    def join(cls, batches: Sequence[Batch]) -> Self:
        """Make one batch of several that have the same columns. It lists only the links that its rows use."""
        numbers: dict[LinkName, int] = {}
        filled = [batch for batch in batches if len(batch.rows)]
        rows = _concatenate([batch.rows for batch in filled])
        at = 0
        for batch in filled:
            used, places = np.unique(batch.rows["link"], return_inverse=True)
            renumbered = np.array([numbers.setdefault(batch.links[link], len(numbers)) for link in used.tolist()])
            rows["link"][at : (at := at + len(places))] = renumbered[places]
        return cls(list(numbers), rows, [record for batch in batches for record in batch.records])

    def shifted(self, seconds: float, step: int) -> Batch:
        """Return a copy about this much later. Windows stay at multiples of their length, and records of `step`."""
        rows = self.rows.copy()
        rows["start"] = rows["start"] + np.round(seconds / rows["seconds"]) * rows["seconds"]
        later = np.int64(round(seconds / step) * step)
        records = [
            (name, Record((starts + later).astype(np.uint32), values)) for name, (starts, values) in self.records
        ]
        return Batch(self.links, rows, records)


def _concatenate(pieces: Sequence[Rows]) -> Rows:
    """np.concatenate, without comparing every field of every piece, which takes ten times as long as the copy."""
    return np.frombuffer(bytearray().join(map(np.ndarray.tobytes, pieces)), pieces[0].dtype if pieces else WINDOW)
