"""Carries one source's frames to windows: those waiting to be stored, and those of the live view."""

import math
from collections import deque
from dataclasses import dataclass, replace

from csi_rooms_measure.features import Extractor, Record, Spec
from csi_rooms_measure.frames import Frames, Link
from csi_rooms_measure.windows import REACH, WALK_WINDOW_SECONDS, WINDOW_SECONDS, Meter, Rows, merge

from .settings import Settings
from .storage.batch import Batch, LinkName, concatenate

LIVE_SECONDS = 10
LARGEST_BATCH = 4 << 20
"""Bytes of the papers' records."""
MOST_WAITING = 1 << 20
"""Bytes that are stored without waiting for their time."""


@dataclass(slots=True)
class _Track:
    name: LinkName
    meter: Meter
    last: float = 0.0
    extractor: Extractor | None = None


class Pipeline:
    """Takes frames in steady time, and gives windows in Home Assistant's."""

    def __init__(self, source: str, settings: Settings) -> None:
        self._source, self._settings = source, settings
        self._tracks: dict[Link, _Track] = {}
        self._spec: Spec | None = None
        self._pending: dict[int, list[Batch]] = {WINDOW_SECONDS: [], WALK_WINDOW_SECONDS: []}
        self._records: list[tuple[LinkName, Record]] = []
        self._recent: deque[tuple[float, Batch]] = deque()
        self.horizon = 0.0
        """The steady time up to which frames have arrived. Windows that end later are still open."""
        self._waiting_bytes = 0

    @property
    def full(self) -> bool:
        """Whether it is time to `take`."""
        return self._waiting_bytes > MOST_WAITING

    def add(self, heard: list[Frames], shift: float = 0.0) -> None:
        """Measures frames, which are this many seconds behind the steady clock."""
        clock, seconds = self._settings.clock, self._settings.window_seconds
        if self._spec != self._settings.watch.papers:
            self._spec = self._settings.watch.papers
            self.restart()
        live_since = clock.now() - LIVE_SECONDS
        while self._recent and self._recent[0][0] < live_since:
            self._recent.popleft()
        if not heard:
            return
        if later := shift + clock.offset:
            heard = [replace(frames, times=frames.times + later) for frames in heard]
        newest = max(float(frames.times[-1]) for frames in heard)
        numbers: dict[LinkName, int] = {}
        pieces: list[Rows] = []
        for frames in heard:
            track = self._track(frames)
            rows = track.meter.measure(
                frames, 1 if newest > live_since else seconds, walk=seconds == WALK_WINDOW_SECONDS
            )
            rows["link"] = numbers.setdefault(track.name, len(numbers))
            pieces.append(rows)
            if track.extractor:
                self._keep(track, track.extractor.add(frames))
        batch = Batch(list(numbers), concatenate(pieces))
        self._pending[seconds].append(batch)
        self._waiting_bytes += batch.size
        if newest > live_since:
            self._recent.append((newest, Batch(batch.links, batch.rows[batch.rows["start"] > live_since - 2])))

    def live(self) -> list[Batch]:
        """Windows of one second, from about the last LIVE_SECONDS."""
        return [batch for _, batch in self._recent]

    def take(self, offset: float, *, unfinished: bool = False) -> list[Batch]:
        """Removes the windows that are finished, or all. `offset` is the clock's that they were made with."""
        horizon = self.horizon + offset
        for link, track in list(self._tracks.items()):
            if track.extractor:
                self._keep(track, track.extractor.flush(horizon))
            if track.last < horizon - REACH - (self._spec.seconds if self._spec else 0):
                del self._tracks[link]
        finished = []
        for seconds, pending in self._pending.items():
            if batch := Batch.join(pending):
                ended = batch.rows["start"] // seconds * seconds + seconds <= (math.inf if unfinished else horizon)
                finished.append(Batch(batch.links, merge(batch.rows[ended], seconds)))
                pending[:] = [Batch(batch.links, batch.rows[~ended])]
            else:
                pending.clear()
        batches = [Batch.join(finished)]
        size, records = 0, list[tuple[LinkName, Record]]()
        for name, record in self._records:
            if not records or size > LARGEST_BATCH:
                size, records = 0, []
                batches.append(Batch(records=records))
            records.append((name, record))
            size += record.values.nbytes
        self._records, self._waiting_bytes = [], 0
        return batches

    def restart(self) -> None:
        """Forgets the frames so far, for when the clock has jumped or another record is wanted."""
        self._tracks.clear()
        self._recent.clear()

    def _track(self, frames: Frames) -> _Track:
        if (track := self._tracks.get(frames.link)) is None:
            extractor = Extractor(self._spec) if self._spec else None
            track = self._tracks[frames.link] = _Track((self._source, *frames.link), Meter(), extractor=extractor)
        track.last = frames.times[-1]
        return track

    def _keep(self, track: _Track, record: Record) -> None:
        if len(record.starts):
            self._records.append((track.name, record))
            self._waiting_bytes += record.values.nbytes
