"""Reads a capture file in constant memory."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from csi_rooms_measure.errors import InputError
from csi_rooms_measure.frames import Frames

from .decoder import BATCH_BYTES, Decoder


def read_file(
    path: str | Path,
    decoder: Decoder | None = None,
    *,
    progress: Callable[[int, int], None] | None = None,
    chunk_bytes: int = BATCH_BYTES,
) -> Iterator[Frames]:
    """Yield the frames in a file of any format that is read. Raises InputError, at the end, if there were none.

    `progress` is given the bytes read so far and the file's size, which is 0 for a pipe.
    """
    decoder = decoder or Decoder()
    try:
        with Path(path).open("rb") as file:
            done, size = 0, os.fstat(file.fileno()).st_size
            while True:
                count, frames = decoder.read_from(file, min(chunk_bytes, size or chunk_bytes))
                if not count:
                    break
                yield from frames
                done += count
                if progress:
                    progress(done, size)
        yield from decoder.close()
        if problem := decoder.problem():
            raise problem
    except InputError as error:
        raise InputError(f"{path}: {error}", error.cause) from None
