"""A size-bounded queue of records on disk, read from a cursor.

Records are appended to segment files, and the oldest files are deleted. Each run starts a new file, so no position is
ever used twice, whatever became of the end of the last one.
"""

import os
import re
import secrets
import struct
import time
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from csi_rooms_measure.errors import InputError

from ..problems import Problems

VERSION = 2
"""Windows in version 1 had no `walk` column; `pages.decode` adds it."""
HEADER = struct.Struct("<8sIQQ")  # the fields of _Header
SIGNATURE = b"CSISPOOL"
RECORD = struct.Struct("<4sII")  # MARK, length, CRC-32; then that many bytes of zlib
MARK = b"\x89REC"
BLOCK_BYTES = 4096
"""The unit in which file systems hand out space."""
MAX_SEGMENT_BYTES = 1 << 20
"""The oldest segment is deleted whole, so this much history goes at a time."""
MAX_WAITING_BYTES = 16 << 20
"""Held in memory while the disk is full: more than a day of a usual home."""
SEGMENT = re.compile(r"([0-9a-f]{8})-([0-9]{1,18})")
CURSOR = re.compile(rf"{SEGMENT.pattern}-([0-9]{{1,18}})")


class Entry(NamedTuple):
    """A record, or None where some are missing, and the cursor that continues after it."""

    record: bytes | None
    cursor: str


class _Header(NamedTuple):
    signature: bytes
    version: int
    previous_number: int
    previous_size: int

    @property
    def previous_end(self) -> tuple[int, int]:
        """The position at which the segment before this one ended. A reader that stopped short of it missed records."""
        return self.previous_number, self.previous_size


class Spool:
    """The segment files in one folder, within a limit in bytes. Only one thread may use it at a time."""

    def __init__(self, folder: Path, limit: int, problems: Problems) -> None:
        self._folder, self._limit, self._problems = folder, limit, problems
        self._sizes: dict[int, int] = {}  # by segment number, oldest first
        self._waiting: deque[bytes] = deque()
        self._writing: int | None = None
        folder.mkdir(exist_ok=True)
        found = sorted(
            (int(match[2]), match[1]) for path in folder.glob("*.spool") if (match := SEGMENT.fullmatch(path.stem))
        )
        self._highest, self._id = found[-1] if found else (0, secrets.token_hex(4))
        self._last_of_earlier_runs = self._highest
        for number in (number for number, owner in found if owner == self._id):
            path = self._path(number)
            header = self._header(number)
            if header.signature == SIGNATURE and header.version > VERSION:
                problems.newer_file(path)
            else:
                self._sizes[number] = path.stat().st_size
        self._end = max(self._sizes.items(), default=(0, 0))

    @property
    def size(self) -> int:
        """Bytes that the files take on disk."""
        return sum(size + -size % BLOCK_BYTES for size in self._sizes.copy().values())

    def append(self, records: list[bytes]) -> None:
        """Store these records, after any that a full disk held back."""
        for packed in map(zlib.compress, records):
            self._waiting.append(RECORD.pack(MARK, len(packed), zlib.crc32(packed)) + packed)
        try:
            while self._waiting:
                self._write(self._waiting[0])
                self._waiting.popleft()
                self._problems.clear("disk_full")
        except OSError as error:
            self._problems.cannot_write(self._folder, error)
            excess = sum(map(len, self._waiting)) - MAX_WAITING_BYTES
            while excess > 0:
                excess -= len(self._waiting.popleft())

    def read(self, cursor: str) -> Iterator[Entry]:
        """Yield the entries after a cursor, or all of them if it is empty."""
        position = None
        if cursor:
            if not (match := CURSOR.fullmatch(cursor)):
                raise InputError("the cursor is not one that a collector gave out", "bad_cursor")
            position = int(match[2]), int(match[3])
            if match[1] != self._id:
                position = 0, 0
                yield Entry(None, f"{self._id}-0-0")
        first = position[0] if position else 0
        if first not in self._sizes:  # it was dropped, or an older copy of the spool was put back
            first = min(first, self._last_of_earlier_runs + 1)
        for number in [number for number in self._sizes if number >= first]:
            offset = HEADER.size
            if position and position[0] == number:
                offset = max(offset, position[1])
            elif position and position < self._header(number).previous_end:
                yield Entry(None, f"{self._id}-{number}-{offset}")
            yield from self._entries(number, offset)
            position = number, max(offset, self._sizes[number])

    def _header(self, number: int) -> _Header:
        header = b""
        with suppress(OSError), self._path(number).open("rb") as file:
            header = file.read(HEADER.size)
        return _Header(*HEADER.unpack(header if len(header) == HEADER.size else bytes(HEADER.size)))

    def _entries(self, number: int, offset: int) -> Iterator[Entry]:
        path, size = self._path(number), self._sizes[number]
        if offset >= size:
            return
        data = b""
        with suppress(OSError), path.open("rb") as file:
            file.seek(offset)
            data = file.read(size - offset)
        at = 0
        while offset + at < size:
            mark, length, check = RECORD.unpack(data[at : at + RECORD.size].ljust(RECORD.size, b"\0"))
            packed = data[at + RECORD.size : at + RECORD.size + length]
            if mark == MARK and 0 < length == len(packed) and zlib.crc32(packed) == check:
                record, at = zlib.decompress(packed), at + RECORD.size + length
            else:
                self._problems.damaged_file(path)
                record, at = None, found if (found := data.find(MARK, at + 1)) > 0 else size - offset
            yield Entry(record, f"{self._id}-{number}-{offset + at}")

    def _path(self, number: int) -> Path:
        return self._folder / f"{self._id}-{number}.spool"

    def _write(self, record: bytes) -> None:
        number = self._writing
        if number is None or self._sizes[number] >= min(MAX_SEGMENT_BYTES, self._limit // 8):
            # Numbering by the time keeps a restored copy of the spool from using a number again.
            number = max(self._highest + 1, int(time.time()))
        elif not self._path(number).exists():
            del self._sizes[number]
            number = self._highest + 1
        self._writing = number if number in self._sizes else None
        while (
            self.size + len(record) + BLOCK_BYTES > self._limit
            and (oldest := next(iter(self._sizes), number)) != number
        ):
            self._path(oldest).unlink(missing_ok=True)
            del self._sizes[oldest]

        size = self._sizes.get(number, 0)
        self._folder.mkdir(exist_ok=True)
        try:
            with self._path(number).open("r+b" if size else "wb") as file:
                file.seek(size)
                written = file.write(record if size else HEADER.pack(SIGNATURE, VERSION, *self._end) + record)
                file.flush()
                os.fsync(file.fileno())  # left to itself, ext4 would commit its journal twice for one append
        except OSError:
            self._undo(number, size)
            raise
        self._sizes[number] = size + written
        self._writing = self._highest = number
        self._end = number, size + written

    def _undo(self, number: int, size: int) -> None:
        """Take back a write that failed partway."""
        with suppress(OSError):
            if size:
                with self._path(number).open("r+b") as file:
                    file.truncate(size)
            else:
                self._path(number).unlink()
