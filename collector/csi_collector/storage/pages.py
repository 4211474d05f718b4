"""The format in which batches of windows are stored and sent."""

import io
import json
from typing import Any

import numpy as np

from csi_rooms_measure.batch import Batch
from csi_rooms_measure.features import Record
from csi_rooms_measure.windows import with_walk_column


def encode(batch: Batch, **meta: Any) -> bytes:
    """Write an uncompressed .npz: `meta` (JSON), `rows`, and `starts0`, `values0` and so on for each record."""
    numbers = {name: number for number, name in enumerate(batch.links)}
    pieces: dict[tuple[int, int], list[Record]] = {}
    for name, record in batch.records:
        pieces.setdefault((numbers.setdefault(name, len(numbers)), record.values.shape[1]), []).append(record)
    meta |= {"links": list(numbers), "features": [link for link, _ in pieces]}
    arrays: dict[str, Any] = {"meta": np.frombuffer(json.dumps(meta).encode(), np.uint8), "rows": batch.rows}
    for index, records in enumerate(pieces.values()):
        arrays[f"starts{index}"] = np.concatenate([record.starts for record in records])
        arrays[f"values{index}"] = np.concatenate([record.values for record in records])
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


def decode(encoded: bytes) -> tuple[Batch, dict[str, Any]]:
    """Read what `encode` wrote, in this version or an earlier one. Returns the batch and its `meta`."""
    with np.load(io.BytesIO(encoded)) as arrays:
        meta = json.loads(arrays["meta"].tobytes())
        links = [tuple(name) for name in meta["links"]]
        records = [
            (links[link], Record(arrays[f"starts{index}"], arrays[f"values{index}"]))
            for index, link in enumerate(meta["features"])
        ]
        return Batch(links, with_walk_column(arrays["rows"]), records), meta
