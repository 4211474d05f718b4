"""Windows of many links, and the format in which they are stored and sent."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from csi_rooms_measure.features import Record
from csi_rooms_measure.windows import WINDOW, Rows, with_walk_column

type LinkName = tuple[str, ...]
"""The source's name, then the fields of `frames.Link`."""


@dataclass(frozen=True, slots=True)
class Batch:
    """Rows whose `link` is an index into `links`, and any of the papers' records."""

    links: Sequence[LinkName] = ()
    rows: Rows = field(default_factory=lambda: np.empty(0, WINDOW))
    records: Sequence[tuple[LinkName, Record]] = ()

    def __bool__(self) -> bool:
        return bool(len(self.rows) or self.records)

    @property
    def size(self) -> int:
        """Bytes of numbers."""
        return self.rows.nbytes + sum(record.values.nbytes for _, record in self.records)

    @property
    def latest(self) -> int:
        """The start of the newest window or record."""
        return int(max([self.rows["start"].max(initial=0), *(record.starts[-1] for _, record in self.records)]))

    @classmethod
    def join(cls, batches: Sequence[Batch]) -> Self:
        """One batch, which lists only the links that its rows use. All must have the same columns."""
        numbers: dict[LinkName, int] = {}
        filled = [batch for batch in batches if len(batch.rows)]
        rows = concatenate([batch.rows for batch in filled])
        at = 0
        for batch in filled:
            used, places = np.unique(batch.rows["link"], return_inverse=True)
            renumbered = np.array([numbers.setdefault(batch.links[link], len(numbers)) for link in used.tolist()])
            rows["link"][at : (at := at + len(places))] = renumbered[places]
        return cls(list(numbers), rows, [record for batch in batches for record in batch.records])

    def shifted(self, seconds: float, step: int) -> Batch:
        """Later by about this much: windows stay at multiples of their length, and records at multiples of `step`."""
        rows = self.rows.copy()
        rows["start"] = rows["start"] + np.round(seconds / rows["seconds"]) * rows["seconds"]
        later = np.int64(round(seconds / step) * step)
        records = [
            (name, Record((starts + later).astype(np.uint32), values)) for name, (starts, values) in self.records
        ]
        return Batch(self.links, rows, records)

    def encode(self, **meta: Any) -> bytes:
        """An uncompressed .npz: `meta` (JSON), `rows`, and `starts0`, `values0` and so on for each record."""
        numbers = {name: number for number, name in enumerate(self.links)}
        pieces: dict[tuple[int, int], list[Record]] = {}
        for name, record in self.records:
            pieces.setdefault((numbers.setdefault(name, len(numbers)), record.values.shape[1]), []).append(record)
        meta |= {"links": list(numbers), "features": [link for link, _ in pieces]}
        arrays: dict[str, Any] = {"meta": np.frombuffer(json.dumps(meta).encode(), np.uint8), "rows": self.rows}
        for index, records in enumerate(pieces.values()):
            arrays[f"starts{index}"] = np.concatenate([record.starts for record in records])
            arrays[f"values{index}"] = np.concatenate([record.values for record in records])
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, **arrays)
        return file.getvalue()

    @classmethod
    def decode(cls, encoded: bytes) -> tuple[Self, dict[str, Any]]:
        """Reads what `encode` wrote, in this version or an earlier one. Returns the batch and its `meta`."""
        with np.load(io.BytesIO(encoded)) as arrays:
            meta = json.loads(arrays["meta"].tobytes())
            links = [tuple(name) for name in meta["links"]]
            records = [
                (links[link], Record(arrays[f"starts{index}"], arrays[f"values{index}"]))
                for index, link in enumerate(meta["features"])
            ]
            return cls(links, with_walk_column(arrays["rows"]), records), meta


def concatenate(pieces: Sequence[Rows]) -> Rows:
    """np.concatenate, without comparing every field of every piece, which takes ten times as long as the copy."""
    return np.frombuffer(bytearray().join(map(np.ndarray.tobytes, pieces)), pieces[0].dtype if pieces else WINDOW)
