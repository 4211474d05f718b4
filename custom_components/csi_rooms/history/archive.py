"""The home's windows, from all its collectors: bounded, on disk, and each kept exactly once.

Fetched pages wait in memory until they fill a segment. If we die meanwhile, the cursor on disk is still the one from
before them, and the collector serves them again.
"""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.storage import STORAGE_DIR

from ..const import DOMAIN, LOGGER
from ..engine.types.records import Features, Link, Visit, Windows
from ..receivers.collector.models import Page
from . import segments
from .segments import DamagedError, Segment

KEPT_SECONDS = 7 * 86400
MOST_BYTES = 1 << 30
SEGMENT_SECONDS = 1800
SEGMENT_BYTES = 2 << 20
AROUND_VISIT = 120
"""Seconds kept either side of a walk's visit: they show what stillness looks like."""


def folder_of(hass: HomeAssistant) -> Path:
    """Where the history is kept."""
    return Path(hass.config.path(STORAGE_DIR, DOMAIN))


def _key(collector_id: str) -> str:
    return hashlib.sha256(collector_id.encode()).hexdigest()[:12]


@dataclass(slots=True)
class _Waiting:
    pages: list[Page] = field(default_factory=list)
    seconds: int = 0
    size: int = 0


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The history at one moment, to be read in another thread, one segment at a time."""

    folder: Path
    stored: Sequence[Segment]
    pages: Sequence[Page]
    on_damage: Callable[[Segment], object]

    def windows(self, macs: Collection[str]) -> Iterator[Windows]:
        """These devices' windows."""
        for windows in self._each(self.stored, segments.read_windows, lambda page: page.windows):
            wanted = np.array([link.device in macs for link in windows.links], bool)
            if wanted.all():
                yield windows
            elif wanted.any():
                rows = windows.rows[wanted[windows.rows["link"]]]
                rows["link"] = (np.cumsum(wanted) - 1)[rows["link"]]
                yield Windows(tuple(link for link in windows.links if link.device in macs), rows)

    def features(self, macs: Collection[str], seconds: int) -> Iterator[Features]:
        """These devices' records for the papers' methods, from the newest `seconds` of recording."""
        recent = [segment for segment, age in _ages(self.stored, ()) if age < seconds][::-1]
        for pieces in self._each(recent, segments.read_features, lambda page: list(page.features)):
            yield from (piece for piece in pieces if piece.link.device in macs)

    def _each[T](self, stored: Sequence[Segment], read: Callable[[Path], T], take: Callable[[Page], T]) -> Iterator[T]:
        for segment in sorted(stored, key=lambda segment: segment.first):
            try:
                yield read(self.folder / segment.name)
            except FileNotFoundError:
                continue  # It has just been pruned.
            except DamagedError:
                self.on_damage(segment)
        yield from map(take, self.pages)


def _ages(stored: Sequence[Segment], removed: Collection[str]) -> Iterator[tuple[Segment, int]]:
    """Newest first, each segment with the seconds recorded since. No clock is involved, so no jump can age it."""
    since: Counter[str] = Counter()
    for segment in reversed(stored):
        yield segment, max(since.values(), default=0) if segment.collector in removed else since[segment.collector]
        since[segment.collector] += segment.seconds


def _expired(stored: Sequence[Segment], collectors: Collection[str], visits: Sequence[Visit]) -> Iterator[Segment]:
    size = 0
    for segment, age in _ages(stored, {segment.collector for segment in stored}.difference(collectors)):
        size += segment.size
        walked = (v.start - AROUND_VISIT <= segment.last and segment.first <= v.end + AROUND_VISIT for v in visits)
        if age and (age >= KEPT_SECONDS or size > MOST_BYTES) and not any(walked):
            yield segment


def _join_features(pages: Sequence[Page]) -> list[Features]:
    pieces: dict[Link, list[Features]] = {}
    for page in pages:
        for piece in page.features:
            pieces.setdefault(piece.link, []).append(piece)
    return [
        Features(link, np.concatenate([part.starts for part in parts]), np.concatenate([part.values for part in parts]))
        for link, parts in pieces.items()
    ]


class History:
    """Keeps the newest week of recording, and the recordings of walks."""

    def __init__(
        self,
        hass: HomeAssistant,
        collector_ids: Collection[str],
        walked: Callable[[], Sequence[Visit]],
        on_change: Callable[[], None],
    ) -> None:
        self._hass = hass
        self._folder = folder_of(hass)
        self._collectors = {_key(collector_id) for collector_id in collector_ids}
        self._walked = walked
        self._on_change = on_change
        self._stored: list[Segment] = []
        self._next = 0
        self._closed = False
        self._waiting: dict[str, _Waiting] = {}
        self._cursors: dict[str, str] = {}
        self._writing = asyncio.Lock()
        self.write_error: str | None = None
        """Why the last segment could not be written. Nothing more is fetched until it has been."""
        self.newer = 0
        """Segments of a later version, which are kept but not read."""
        self.damaged = 0
        """Segments that could not be read, and were set aside."""

    async def async_open(self) -> None:
        """Finds the segments and each collector's cursor."""
        await self._hass.async_add_executor_job(self._open)

    def _open(self) -> None:
        with suppress(OSError):  # The first write reports that.
            self._folder.mkdir(parents=True, exist_ok=True)
        found = segments.scan(self._folder)
        self._next = found[-1].number + 1 if found else 0
        self._stored = [segment for segment in found if segment.version <= segments.VERSION]
        self.newer = len(found) - len(self._stored)
        for segment in self._stored[::-1]:
            if segment.collector not in self._cursors:
                try:
                    self._cursors[segment.collector] = segments.read_cursor(self._folder / segment.name)
                except DamagedError:
                    self._set_aside(segment)
                    self._stored.remove(segment)
        self.damaged = sum(1 for _ in self._folder.glob("*.damaged"))

    def _set_aside(self, segment: Segment) -> None:
        LOGGER.warning("The history file %s is damaged, and is set aside", segment.name)
        path = self._folder / segment.name
        with suppress(OSError):  # Another reader was first, or the disk is read-only.
            path.replace(path.with_suffix(".damaged"))

    def _found_damaged(self, segment: Segment) -> None:
        self._set_aside(segment)
        self._hass.loop.call_soon_threadsafe(self._async_drop_damaged, segment)

    @callback
    def _async_drop_damaged(self, segment: Segment) -> None:
        self._stored = [other for other in self._stored if other != segment]
        self.damaged += 1
        self._on_change()

    async def async_delete_damaged(self) -> None:
        """Deletes the files that were set aside."""

        def delete() -> None:
            for path in self._folder.glob("*.damaged"):
                path.unlink()

        await self._hass.async_add_executor_job(delete)
        self.damaged = 0
        self._on_change()

    @property
    def seconds(self) -> int:
        """How much recording there is, from the collector that has most."""
        totals = Counter({key: waiting.seconds for key, waiting in self._waiting.items()})
        for segment in self._stored:
            totals[segment.collector] += segment.seconds
        return max(totals.values(), default=0)

    @property
    def size(self) -> int:
        """Bytes on disk."""
        return sum(segment.size for segment in self._stored)

    def cursor(self, collector_id: str) -> str | None:
        """Where to go on fetching."""
        return self._cursors.get(_key(collector_id))

    def snapshot(self) -> Snapshot:
        """Everything fetched so far."""
        pages = [page for waiting in self._waiting.values() for page in waiting.pages]
        return Snapshot(self._folder, tuple(self._stored), pages, self._found_damaged)

    async def async_add(self, collector_id: str, page: Page) -> None:
        """Takes the page that follows a collector's cursor."""
        key = _key(collector_id)
        self._cursors[key] = page.cursor
        size = page.windows.rows.nbytes + sum(piece.values.nbytes for piece in page.features)
        if not size or self._closed:
            return
        waiting = self._waiting.setdefault(key, _Waiting())
        waiting.pages.append(page)
        waiting.seconds += segments.covered(page.windows)
        waiting.size += size
        if waiting.seconds >= SEGMENT_SECONDS or waiting.size >= SEGMENT_BYTES:
            await self.async_flush()

    async def async_close(self) -> None:
        """Writes what waits, and takes no more: the folder may now pass to a successor."""
        self._closed = True
        await self.async_flush()

    async def async_flush(self) -> None:
        """Writes what waits in memory. A failure is left in `write_error`."""
        # A thread cannot be cancelled, so the books must be kept even if our caller is.
        await asyncio.shield(self._hass.async_create_task(self._async_flush()))

    async def _async_flush(self) -> None:
        async with self._writing:
            before = self.write_error
            try:
                for key, waiting in list(self._waiting.items()):
                    while waiting.pages:
                        await self._async_write(key, waiting)
            except OSError as error:
                self.write_error = error.strerror or str(error)
            else:
                self.write_error = None
            if self.write_error != before:
                self._on_change()
            with suppress(OSError):  # A disk that refuses this refuses the next write too.
                self._stored = await self._async_prune()

    async def _async_write(self, key: str, waiting: _Waiting) -> None:
        # An updated collector may send other columns, which need a segment of their own.
        layout = waiting.pages[0].windows.rows.dtype
        count = next((n for n, page in enumerate(waiting.pages) if page.windows.rows.dtype != layout), None)
        pages = waiting.pages[:count]

        def write() -> Segment:
            windows = segments.join([page.windows for page in pages])
            return segments.write(self._folder, self._next, key, windows, _join_features(pages), pages[-1].cursor)

        segment = await self._hass.async_add_executor_job(write)
        self._stored.append(segment)
        self._next += 1
        del waiting.pages[: len(pages)]
        waiting.seconds = waiting.size = 0

    async def _async_prune(self) -> list[Segment]:
        def prune(stored: Sequence[Segment], visits: Sequence[Visit]) -> set[Segment]:
            expired = set(_expired(stored, self._collectors, visits))
            for segment in expired:
                (self._folder / segment.name).unlink(missing_ok=True)
            return expired

        gone = await self._hass.async_add_executor_job(prune, tuple(self._stored), self._walked())
        return [segment for segment in self._stored if segment not in gone]
