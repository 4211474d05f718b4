"""Files that stand in for radios."""

import asyncio
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from csi_rooms_measure.errors import InputError
from csi_rooms_measure.frames import Frames
from csi_rooms_measure.windows import WINDOW_SECONDS

from ..causes import CollectorError
from ..decode import Decoder, read_file
from ..settings import Settings
from .base import READ_PAUSE_SECONDS, Source

CHUNK_BYTES = 4 << 20
"""Decoded at a time, which takes a fraction of a second."""
MAX_RECORDING_GAP_SECONDS = 3600.0
"""Files with less than this between them are one recording, and keep their times relative to each other."""
STEP_SECONDS = 0.5
"""Between the pieces of a replay at a finite speed, so that each second of the live view is there in time."""


class Span(NamedTuple):
    """The times of a capture's first and last frames."""

    first: float
    last: float


class Replay(Source):
    """Plays a capture so that it ends at the present. It is read twice: first to find where it ends."""

    kind = "replay"
    reconnects = False

    def __init__(self, name: str, settings: Settings, path: Path, speed: float, together: list[Replay]) -> None:
        """`together` is shared by all replays, and each adds itself."""
        super().__init__(name, settings)
        self._path, self._speed, self._together = path, speed, together
        self._span: Span | None = None
        self._scanned = asyncio.Event()
        self._began: float | None = None
        together.append(self)
        with path.open("rb") as file:
            try:
                Decoder(()).feed(file.read(1 << 16))
            except InputError as error:
                raise InputError(f"{path}: {error}", error.cause) from None

    def decode(self) -> list[Frames]:
        """Return nothing, since a replay keeps its own pace."""
        return []

    def tick(self) -> None:
        """Let the live view fade."""
        self.measure([])

    async def listen(self) -> None:
        """Wait until some of the file's devices are named, and play it once."""
        watch = None
        while self._span is None:
            while self.settings.watch is watch or not self.settings.watch.devices:  # noqa: ASYNC110
                await asyncio.sleep(READ_PAUSE_SECONDS)
            watch = self.settings.watch
            try:
                self._span = await asyncio.to_thread(self._scan, Decoder(watch.devices))
            except InputError as error:
                self.fail(error)
            except OSError as error:
                self.fail(CollectorError("cannot_replay", file=self._path, error=error.strerror))
            finally:
                self._scanned.set()
        for other in self._together:
            await other._scanned.wait()
        self.state, self.error = "running", None
        try:
            await self._play(*self._schedule(self._span))
        except OSError as error:
            raise CollectorError("cannot_replay", file=self._path, error=error.strerror) from None
        finally:
            self.horizon = math.inf
        self.state = "finished"

    def _scan(self, decoder: Decoder) -> Span:
        first, last = math.inf, -math.inf
        for frames in read_file(self._path, decoder, chunk_bytes=CHUNK_BYTES):
            first, last = min(first, frames.times[0]), max(last, frames.times[-1])
        return Span(float(first), float(last))

    def _schedule(self, span: Span) -> tuple[Span, float]:
        """Return the span of the recording that this file is part of, and the steady time when that began to play."""
        began = self.settings.clock.steady()
        members, others = [self], [other for other in self._together if other is not self]
        while near := [
            other for other in others if other._span and _gap(span, other._span) < MAX_RECORDING_GAP_SECONDS
        ]:
            members, others = members + near, [other for other in others if other not in near]
            spans = [member._span for member in members if member._span]
            span = Span(min(first for first, _ in spans), max(last for _, last in spans))
        self._began = next((member._began for member in members if member._began), began)
        return span, self._began

    async def _play(self, recording: Span, began: float) -> None:
        clock = self.settings.clock
        shift = began + (recording.last - recording.first) / self._speed - recording.last
        if self._speed == math.inf:  # whole windows, so that they are those of `csi-rooms group`
            shift = ((shift + clock.offset) // WINDOW_SECONDS - 1) * WINDOW_SECONDS - clock.offset
        self.details["shift"] = shift + clock.offset
        self.activity.began = clock.steady()
        chunks = self._chunks()
        while True:
            while self.pipeline.full:  # noqa: ASYNC110 - decoding is faster than storing
                await asyncio.sleep(READ_PAUSE_SECONDS)
            self.follow_settings()
            if (ahead := await asyncio.to_thread(next, chunks, None)) is None:
                return
            while ahead:
                now = clock.steady()
                due, ahead = _split(ahead, recording.first + (now - began + 1e-6) * self._speed)
                self.activity.hear(due, now)
                self.measure(due, shift)
                if due:
                    self.horizon = max(float(frames.times[-1]) for frames in due) + shift
                if ahead:
                    await asyncio.sleep(STEP_SECONDS)

    def _chunks(self) -> Iterator[list[Frames]]:
        with self._path.open("rb") as file:
            while data := file.read(CHUNK_BYTES):
                yield self.decoder.feed(data)
        yield self.decoder.close()


def _gap(one: Span, other: Span) -> float:
    return max(one.first - other.last, other.first - one.last)


def _split(heard: list[Frames], time: float) -> tuple[list[Frames], list[Frames]]:
    """Split frames into those up to a time and those after it."""
    halves: tuple[list[Frames], list[Frames]] = [], []
    for frames in heard:
        cut = int(np.searchsorted(frames.times, time, "right"))
        for half, part in zip(halves, (slice(cut), slice(cut, None)), strict=True):
            if len(times := frames.times[part]):
                phases = None if frames.phases is None else frames.phases[part]
                half.append(Frames(frames.link, times, frames.values[part], frames.levels[part], phases))
    return halves
