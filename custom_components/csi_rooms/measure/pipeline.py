"""Carries one receiver's frames to windows: those waiting to be stored, and those of the live view."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from .batch import Batch, LinkName
from .features import Extractor, Record, Spec
from .frames import Frames, Link
from .windows import MAX_REFERENCE_SECONDS, WALK_WINDOW_SECONDS, WINDOW_SECONDS, Meter, measure_together, merge

LIVE_SECONDS = 10
"""How far back the live view reaches."""
LIVE_WINDOW_SECONDS = 1
MAX_RECORD_BATCH_BYTES = 4 << 20
"""The papers' records are handed out in batches of about this size, well within what one response may hold."""
MAX_WAITING_BYTES = 1 << 20
"""A pipeline that holds more than this is `full`. It bounds memory while a file is replayed at full speed."""


@dataclass(slots=True)
class _Track:
    name: LinkName
    meter: Meter
    extractor: Extractor | None
    last_heard: float = 0.0


class Pipeline:
    """Measures one receiver. It has no clock and does no I/O; all times are epoch seconds. Use one thread at a time."""

    def __init__(self, receiver: str) -> None:
        self._receiver = receiver
        self._tracks: dict[Link, _Track] = {}
        self._papers: Spec | None = None
        self._pending: dict[int, list[Batch]] = {WINDOW_SECONDS: [], WALK_WINDOW_SECONDS: []}
        self._records: list[tuple[LinkName, Record]] = []
        self._recent: deque[tuple[float, Batch]] = deque()
        self._waiting_bytes = 0

    @property
    def full(self) -> bool:
        """Whether so much is waiting that it is time to `take`."""
        return self._waiting_bytes > MAX_WAITING_BYTES

    def add(self, heard: Sequence[Frames], now: float, *, walk: bool = False, papers: Spec | None = None) -> None:
        """Measure the frames that have arrived. It is cheapest to pass about a second's worth at once.

        `walk` says that a guided walk is under way, and `papers` asks for the papers' records as well.
        """
        if self._papers != papers:
            self._papers = papers
            self.restart()
        live_since = now - LIVE_SECONDS
        while self._recent and self._recent[0][0] < live_since:
            self._recent.popleft()
        if not heard:
            return
        tracks = [self._track(frames) for frames in heard]
        newest = max(track.last_heard for track in tracks)
        seconds, live = WALK_WINDOW_SECONDS if walk else WINDOW_SECONDS, newest > live_since
        meters = [track.meter for track in tracks]
        rows = measure_together(meters, heard, LIVE_WINDOW_SECONDS if live else seconds, walk=walk)
        batch = Batch(list(dict.fromkeys(track.name for track in tracks)), rows)
        self._pending[seconds].append(batch)
        self._waiting_bytes += batch.nbytes
        if live:
            self._recent.append((newest, Batch(batch.links, rows[rows["start"] > live_since - 2])))
        for track, frames in zip(tracks, heard, strict=True):
            if track.extractor:
                self._keep_record(track, track.extractor.add(frames))

    def recent(self) -> list[Batch]:
        """Return the pieces from which `live_windows` is made."""
        return [batch for _, batch in self._recent]

    def take(self, until: float, *, unfinished: bool = False) -> list[Batch]:
        """Remove and return the windows that end by `until`, the time up to which all frames have been added.

        With `unfinished`, the windows that are still open come too. The first batch holds all the windows, and any
        others hold the papers' records.
        """
        forget_before = until - MAX_REFERENCE_SECONDS - (self._papers.seconds if self._papers else 0)
        for link, track in list(self._tracks.items()):
            if track.extractor:
                self._keep_record(track, track.extractor.flush(until))
            if track.last_heard < forget_before:
                del self._tracks[link]
        finished = []
        for seconds, pending in self._pending.items():
            batch = Batch.join(pending)
            ends = batch.rows["start"].astype(np.int64) // seconds * seconds + seconds
            ended = ends <= (math.inf if unfinished else until)
            finished.append(Batch(batch.links, merge(batch.rows[ended], seconds)))
            pending[:] = [Batch(batch.links, batch.rows[~ended])]
        self._waiting_bytes = 0
        return [Batch.join(finished), *self._take_records()]

    def restart(self) -> None:
        """Forget the frames so far, so that no later frame is compared with them, as after a jump of the clock."""
        self._tracks.clear()
        self._recent.clear()

    def _track(self, frames: Frames) -> _Track:
        if (track := self._tracks.get(frames.link)) is None:
            extractor = Extractor(self._papers) if self._papers else None
            track = self._tracks[frames.link] = _Track((self._receiver, *frames.link), Meter(), extractor)
        track.last_heard = frames.times.item(-1)
        return track

    def _keep_record(self, track: _Track, record: Record) -> None:
        if len(record.starts):
            self._records.append((track.name, record))
            self._waiting_bytes += record.values.nbytes

    def _take_records(self) -> list[Batch]:
        groups: list[list[tuple[LinkName, Record]]] = []
        size = math.inf
        for name, record in self._records:
            if size > MAX_RECORD_BATCH_BYTES:
                size = 0
                groups.append([])
            groups[-1].append((name, record))
            size += record.values.nbytes
        self._records = []
        return [Batch(records=group) for group in groups]


def live_windows(pipelines: Iterable[Pipeline], until: float, seconds: float) -> Batch:
    """Return the 1 s windows of the last few whole seconds before `until`, at most LIVE_SECONDS of them."""
    end = math.floor(until)
    pieces = [
        Batch(batch.links, batch.rows[(batch.rows["start"] >= end - seconds) & (batch.rows["start"] < end)])
        for pipeline in pipelines
        for batch in pipeline.recent()
    ]
    batch = Batch.join(pieces)
    return Batch(batch.links, merge(batch.rows, LIVE_WINDOW_SECONDS))
