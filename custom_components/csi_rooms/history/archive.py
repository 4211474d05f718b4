"""The home's windows, from all its sources: bounded, on disk, and each kept exactly once.

A source is whatever hands over pages under one id. Pages wait in memory until they fill a segment. If we die
meanwhile, the cursor on disk is still the one from before them, so a source that has cursors serves them again.
"""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from weakref import WeakSet

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.storage import STORAGE_DIR
from homeassistant.util.file import WriteError

from ..const import DOMAIN, LOGGER
from ..engine import Visit
from ..engine.preprocessing.thinning import TIERS
from . import retention, segments
from .page import Page
from .segments import DamagedError, Segment
from .snapshot import Snapshot

SEGMENT_SECONDS = 1800
SEGMENT_BYTES = 2 << 20
"""Pages are written once they cover this much time or take this much memory. Fewer writes spare an SD card."""


def folder_of(hass: HomeAssistant) -> Path:
    """Return where the history is kept."""
    return Path(hass.config.path(STORAGE_DIR, DOMAIN))


def _key(source_id: str) -> str:
    return hashlib.sha256(source_id.encode()).hexdigest()[:12]


def _size(page: Page) -> int:
    return page.windows.rows.nbytes + sum(piece.values.nbytes for piece in page.features)


def _kind(page: Page) -> object:
    """Pages share a segment only if this is the same: their columns, and the period in which they will be thinned."""
    return page.windows.rows.dtype, (page.windows.rows["start"][:1] // TIERS[0].period_seconds).tolist()


@dataclass(slots=True)
class _Waiting:
    pages: list[Page] = field(default_factory=list)
    seconds: int = 0
    size: int = 0


class History:
    """Keeps what informs of the newest week of recording, and the whole recordings of walks."""

    def __init__(
        self,
        hass: HomeAssistant,
        source_ids: Collection[str],
        walked: Callable[[], Sequence[Visit]],
        on_change: Callable[[], None],
    ) -> None:
        """`walked` gives the spans to keep for good. What a source that is not in `source_ids` left ages out."""
        self._hass = hass
        self._folder = folder_of(hass)
        self._sources = {_key(source_id) for source_id in source_ids}
        self._walked = walked
        self._on_change = on_change
        self._stored: list[Segment] = []
        self._replaced: list[Segment] = []
        self._snapshots: WeakSet[Snapshot] = WeakSet()
        self._next = 0
        self._closed = False
        self._waiting: dict[str, _Waiting] = {}
        self._cursors: dict[str, str | None] = {}
        self._writing = asyncio.Lock()
        self._tidying: asyncio.Task[None] | None = None
        self.write_error: str | None = None
        """Why the last segment could not be written. A source that can hold its windows should do so meanwhile."""
        self.newer = 0
        """Segments of a later version, which are kept but not read."""
        self.damaged = 0
        """Segments that could not be read, and were set aside."""

    async def async_open(self) -> None:
        """Find the segments and each source's cursor."""
        await self._hass.async_add_executor_job(self._open)

    def _open(self) -> None:
        with suppress(OSError):  # The first write reports that.
            self._folder.mkdir(parents=True, exist_ok=True)
            for unfinished in self._folder.glob("tmp*"):  # what an atomic write leaves in a power cut
                unfinished.unlink()
        found = segments.scan(self._folder)
        self._next = found[-1].number + 1 if found else 0
        readable = [segment for segment in found if segment.version <= segments.VERSION]
        self.newer = len(found) - len(readable)
        replaced: set[str] = set()
        for segment in reversed(readable):
            try:
                if segment.tier or segment.source not in self._cursors:
                    header = segments.read_header(self._folder / segment.name)
                    self._cursors.setdefault(segment.source, header.cursor)
                    replaced.update(header.replaces)
            except DamagedError:
                self._set_aside(segment)
            else:
                (self._replaced if segment.name in replaced else self._stored).append(segment)
        self._stored.reverse()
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
        if segment in self._stored:
            self._stored.remove(segment)
            self.damaged += 1
            self._on_change()

    async def async_delete_damaged(self) -> None:
        """Delete the files that were set aside."""

        def delete() -> None:
            for path in self._folder.glob("*.damaged"):
                path.unlink()

        await self._hass.async_add_executor_job(delete)
        self.damaged = 0
        self._on_change()

    @property
    def seconds(self) -> int:
        """How much recording the history stands for, from the source that has most."""
        totals = Counter({key: waiting.seconds for key, waiting in self._waiting.items()})
        for segment in self._stored:
            totals[segment.source] += segment.seconds
        return max(totals.values(), default=0)

    @property
    def size(self) -> int:
        """Bytes on disk."""
        return sum(segment.size for segment in self._stored)

    def cursor(self, source_id: str) -> str | None:
        """Return the cursor of the last page that this source handed over."""
        return self._cursors.get(_key(source_id))

    def snapshot(self) -> Snapshot:
        """Return everything that has been added so far."""
        pages = [page for waiting in self._waiting.values() for page in waiting.pages]
        self._snapshots.add(snapshot := Snapshot(self._folder, tuple(self._stored), pages, self._found_damaged))
        return snapshot

    async def async_add(self, source_id: str, page: Page) -> None:
        """Take a source's next page. While the disk refuses writes, pages without a cursor may be dropped."""
        key = _key(source_id)
        self._cursors[key] = page.cursor
        if not (size := _size(page)) or self._closed:
            return
        waiting = self._waiting.setdefault(key, _Waiting())
        if page.cursor is not None or not self.write_error:
            waiting.pages.append(page)
            waiting.size += size
        waiting.seconds += segments.covered(page.windows)
        if waiting.seconds >= SEGMENT_SECONDS or (waiting.size >= SEGMENT_BYTES and not self.write_error):
            await self.async_flush()

    async def async_close(self) -> None:
        """Write what waits, and take no more: the folder may now pass to a successor."""
        self._closed = True
        await self.async_flush()
        await self.async_wait_tidy()

    async def async_flush(self) -> None:
        """Write what waits in memory, and start to tidy up. A failure is left in `write_error`."""
        # A thread cannot be cancelled, so the books must be kept even if our caller is.
        await asyncio.shield(self._hass.async_create_task(self._async_flush()))

    async def async_wait_tidy(self) -> None:
        """Wait until old segments have been thinned or deleted."""
        if self._tidying:
            await asyncio.shield(self._tidying)

    async def _async_flush(self) -> None:
        async with self._writing:
            before = self.write_error
            try:
                for key, waiting in list(self._waiting.items()):
                    waiting.seconds = 0 if before else waiting.seconds  # so that the next attempt is not at once
                    while waiting.pages:
                        await self._async_write(key, waiting)
            except (OSError, WriteError) as error:
                cause = error.__cause__ or error
                self.write_error = getattr(cause, "strerror", None) or str(cause)
            else:
                self.write_error = None
            if self.write_error != before:
                self._on_change()
        if self._tidying is None or self._tidying.done():
            self._tidying = self._hass.async_create_task(self._async_tidy(), f"{DOMAIN} history")

    async def _async_write(self, key: str, waiting: _Waiting) -> None:
        kind = _kind(waiting.pages[0])
        pages = list(takewhile(lambda page: _kind(page) == kind, waiting.pages))

        def write() -> Segment:
            return segments.write(self._folder, self._next, key, segments.join_pages(pages))

        segment = await self._hass.async_add_executor_job(write)
        self._stored.append(segment)
        self._next += 1
        del waiting.pages[: len(pages)]
        waiting.seconds = waiting.size = 0

    async def _async_tidy(self) -> None:
        with suppress(OSError, WriteError):  # A disk that refuses this refuses the next page too, which is reported.
            await self._async_delete()
            while not (self._closed or self.write_error or self._hass.is_stopping) and await self._async_thin():
                await self._async_delete()

    async def _async_delete(self) -> None:
        """Delete what has expired, and what has been replaced and is no longer being read."""
        read = {segment for snapshot in self._snapshots for segment in snapshot.stored}
        stored, visits = tuple(self._stored), self._walked()
        gone = set(self._replaced) - read

        def delete() -> None:
            gone.update(retention.expired(stored, self._sources, visits))
            for segment in gone:
                (self._folder / segment.name).unlink(missing_ok=True)

        await self._hass.async_add_executor_job(delete)
        self._stored = [segment for segment in self._stored if segment not in gone]
        self._replaced = [segment for segment in self._replaced if segment not in gone]

    async def _async_thin(self) -> bool:
        """Thin one period, and return whether there was one."""
        run = self._hass.async_add_executor_job
        if (job := await run(retention.due, tuple(self._stored), self._walked())) is None:
            return False
        tier, group = job
        writes = segments.write_thinned(self._folder, group, tier)
        try:
            while written := await run(next, writes, None):
                segment, replaced = written
                self._stored = sorted({*self._stored, segment}.difference(replaced))
                self._replaced += replaced
        except DamagedError as error:
            damaged = next(segment for segment in group if segment.name == str(error))
            await run(self._set_aside, damaged)
            self._async_drop_damaged(damaged)
        except FileNotFoundError:  # Someone has deleted it.
            found = await run(segments.scan, self._folder)
            self._stored = [segment for segment in self._stored if segment in found or segment not in group]
            return not set(group) <= set(found)
        return True
