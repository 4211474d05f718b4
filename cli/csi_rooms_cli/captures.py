"""Turns capture files into what the engine takes, a piece at a time, and checks their clocks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from csi_collector.decode import Decoder
from csi_rooms_engine.types.records import Features, Link, Visit, Windows
from csi_rooms_measure.errors import InputError
from csi_rooms_measure.features import Extractor, Spec
from csi_rooms_measure.frames import Frames
from csi_rooms_measure.windows import WALK_WINDOW_SECONDS, WINDOW_SECONDS, Meter, Rows, merge

from .progress import reading

BEFORE_WALK = 120
"""The still time before a walk is what the walk is compared with, so it has short windows too."""
CHUNK_ROWS = 100_000
CHUNK_LINKS = 10_000


class Captures:
    """Files of frames, each from one receiver. `starts` says when each log without a wall clock began."""

    def __init__(self, paths: Sequence[Path], visits: Sequence[Visit] = (), starts: Sequence[float] = ()) -> None:
        self._paths, self._visits, self._starts = paths, visits, starts
        self.devices: set[str] = set()
        """Every device heard so far."""
        self.notes: list[str] = []
        """What a person should know about the clocks, once all has been read."""

    def windows(self) -> Iterator[Windows]:
        """The windows that a collector would have stored."""
        walks = np.array(sorted((v.start - BEFORE_WALK, v.end) for v in self._visits if v.guided)).reshape(-1, 2)
        meters: dict[Link, Meter] = defaultdict(Meter)
        links: dict[Link, int] = {}
        parts, size = list[Rows](), 0
        for link, frames in self._frames(phases=False):
            parts.append(meters[link].measure(frames, WALK_WINDOW_SECONDS if len(walks) else WINDOW_SECONDS))
            parts[-1]["link"] = links.setdefault(link, len(links))
            size += len(parts[-1]) + 1
            if size >= CHUNK_ROWS or len(links) >= CHUNK_LINKS:
                yield Windows(tuple(links), _stored(np.concatenate(parts), walks))
                links, parts, size = {}, [], 0
        if parts:
            yield Windows(tuple(links), _stored(np.concatenate(parts), walks))

    def features(self, spec: Spec) -> Iterator[Features]:
        """The papers' record."""
        extractors: dict[Link, Extractor] = defaultdict(lambda: Extractor(spec))
        for link, frames in self._frames(spec.needs_phases):
            if len((record := extractors[link].add(frames)).starts):
                yield Features(link, *record)
        for link, extractor in extractors.items():
            yield Features(link, *extractor.flush())

    def _frames(self, phases: bool) -> Iterator[tuple[Link, Frames]]:
        spans: dict[Path, tuple[float, float]] = {}
        starts, wall_clock = list(self._starts), True
        with reading(self._paths) as read:
            for path in self._paths:
                decoder = Decoder(phases=phases)
                batches = read(path, decoder)
                opening = next(batches)
                shift = 0.0
                if not decoder.wall_clock and starts:
                    shift = starts.pop(0)
                elif not decoder.wall_clock:
                    wall_clock = False
                    if len(self._paths) > 1:
                        raise InputError(f"{path} cannot be lined up with the other files. {_NO_CLOCK}")
                first, last = np.inf, -np.inf
                for batch in chain([opening], batches):
                    frames = replace(batch, times=batch.times + shift) if shift else batch
                    first, last = min(first, frames.times[0]), max(last, frames.times[-1])
                    self.devices.add(frames.link.device)
                    yield Link(str(path), *frames.link), frames
                spans[path] = first, last
        if starts:
            self.notes.append("--booted was given more often than there are logs without a wall clock.")
        self._check_overlap(spans)
        self._check_visits(list(spans.values()), wall_clock)

    def _check_overlap(self, spans: dict[Path, tuple[float, float]]) -> None:
        """Only a note, since a walk on Monday and a day's life on Friday are of use together."""
        for path, (first, last) in spans.items():
            if len(spans) > 1 and sum(first <= end and start <= last for start, end in spans.values()) == 1:
                self.notes.append(
                    f"{path} ({_span(first, last)}) overlaps no other file in time, so it counts as a separate "
                    "occasion. If they were recorded together, a receiver's clock was wrong."
                )

    def _check_visits(self, spans: list[tuple[float, float]], wall_clock: bool) -> None:
        outside = [v for v in self._visits if not any(v.start < last and first < v.end for first, last in spans)]
        if not outside:
            return
        theirs = _span(min(visit.start for visit in outside), max(visit.end for visit in outside))
        ours = _span(min(first for first, _ in spans), max(last for _, last in spans))
        if len(outside) == len(self._visits):
            cure = "Check the receiver's clock, and the zone: a time without one is taken as this machine's local time."
            raise InputError(
                f"no visit ({theirs}) lies within the capture ({ours}). {cure if wall_clock else _NO_CLOCK}"
            )
        self.notes.append(f"{len(outside)} of {len(self._visits)} visits ({theirs}) lie outside the capture ({ours}).")


_NO_CLOCK = (
    "This log has no wall clock, only seconds since its board started. Say when that was with --booted TIME, once for "
    "each such log, in the order of the files."
)


def _stored(rows: Rows, walks: NDArray[np.float64]) -> Rows:
    """Long windows, but a walk's windows within each long one that touches one of these sorted (start, end) spans."""
    starts = rows["start"].astype(np.int64) // WINDOW_SECONDS * WINDOW_SECONDS
    latest_end = np.maximum.accumulate(np.r_[-np.inf, walks[:, 1]])
    short = starts < latest_end[np.searchsorted(walks[:, 0], starts + WINDOW_SECONDS)]
    rows["walk"] = short
    return np.concatenate([merge(rows[~short], WINDOW_SECONDS), merge(rows[short], WALK_WINDOW_SECONDS)])


def _span(start: float, end: float) -> str:
    first, last = (datetime.fromtimestamp(moment, UTC).astimezone() for moment in (start, end))
    return f"{first:%Y-%m-%d %H:%M:%S} to {last:%Y-%m-%d %H:%M:%S %Z}"
