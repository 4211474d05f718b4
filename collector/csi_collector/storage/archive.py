"""Windows on their way through the spool: stamped with the clock on the way in, and corrected on the way out."""

import asyncio
from collections.abc import Mapping
from typing import NamedTuple

from csi_rooms_measure.batch import Batch
from csi_rooms_measure.windows import WINDOW_SECONDS

from ..clock import Clock, Run
from ..threads import run_to_completion
from . import pages
from .spool import Spool

PAGE_BYTES = 1 << 20
"""A page ends once it is this large, so that Home Assistant reads each in a moment."""
MAX_RECORD_ROWS = 20_000
"""About half a page, which is also the most that one damaged byte can cost."""
MAX_PAGE_LINKS = 30_000
"""In a page, well within what a window's `link` can number."""


class Page(NamedTuple):
    """What one request gets."""

    batch: Batch
    cursor: str
    more: bool
    gap: bool


class Archive:
    """Lets the event loop use the spool, through one thread at a time."""

    def __init__(self, spool: Spool, clock: Clock) -> None:
        self.spool, self._clock = spool, clock
        self._unwritten: list[bytes] = []
        self._lock = asyncio.Lock()

    def add(self, batches: list[Batch], offset: float, step: int) -> None:
        """Queue batches that were made with this offset of the clock, and this step between the papers' records."""
        windows = Batch.join([batch for batch in batches if not batch.records])
        cuts = range(0, len(windows.rows), MAX_RECORD_ROWS)
        pieces = [Batch.join([Batch(windows.links, windows.rows[cut : cut + MAX_RECORD_ROWS])]) for cut in cuts]
        for batch in pieces + [batch for batch in batches if batch.records]:
            self._unwritten.append(pages.encode(batch, run=self._clock.run, offset=offset, step=step))

    async def write(self) -> None:
        """Store what is queued."""
        async with self._lock:
            records, self._unwritten = self._unwritten, []
            await run_to_completion(self.spool.append, records)

    async def page(self, cursor: str) -> Page:
        """Return the next windows after a cursor."""
        async with self._lock:
            return await run_to_completion(self._read, cursor, dict(self._clock.runs), self._clock.now())

    def _read(self, cursor: str, runs: Mapping[str, Run], now: float) -> Page:
        batches: list[Batch] = []
        size, links, gap = 0, set[tuple[str, ...]](), False
        for record, after in self.spool.read(cursor):
            if record is None:
                gap, cursor = True, after
                continue
            batch, meta = pages.decode(record)
            if batches and (
                size > PAGE_BYTES or len(links) > MAX_PAGE_LINKS or batch.rows.dtype != batches[0].rows.dtype
            ):
                return Page(Batch.join(batches), cursor, True, gap)
            run = runs.get(meta["run"], Run(meta["offset"], False))
            if run.offset != meta["offset"]:
                batch = batch.shifted(run.offset - meta["offset"], meta["step"])
            if not run.confirmed and batch.latest > now + WINDOW_SECONDS:
                gap = True  # stamped by a wrong clock that nothing can correct any more
            else:
                batches.append(batch)
                links.update(batch.links)
                size += len(record)
            cursor = after
        return Page(Batch.join(batches), cursor, False, gap)
