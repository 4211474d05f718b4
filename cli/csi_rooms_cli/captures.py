"""Turns capture files into what the engine takes, a piece at a time, and checks their clocks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from csi_collector.decode import REASONS, Decoder, Origin
from csi_collector.decode.timestamps import EPOCH_RANGE
from csi_rooms_engine import Features, Link, Visit, Windows
from csi_rooms_engine.preprocessing.scale import MIN_WINDOWS
from csi_rooms_measure.errors import InputError
from csi_rooms_measure.features import Extractor, Spec
from csi_rooms_measure.frames import Frames
from csi_rooms_measure.windows import WALK_WINDOW_SECONDS, WINDOW_SECONDS, Meter, Rows, merge

from .progress import Read, reading

BEFORE_WALK_SECONDS = 120
"""The still time before a walk is what the walk is compared with, so it has short windows too."""
CHUNK_ROWS = 100_000
CHUNK_LINKS = 10_000
"""The engine is handed this much at a time, which bounds memory and fits a window's `link`."""
CURABLE_REASONS = ("damaged_line", "wrapped_line", "not_pairs", "frozen_csi", "snapped", "no_time", "too_many_links")
MAX_SILENT_LOSS = 0.05
"""A larger share of a file's frames that is lost for one of those reasons gets a note. Serial lines lose a few."""
TOO_SHORT = "The recording is too short"
"""How the note begins which says that no file is long enough to measure any device."""


class Span(NamedTuple):
    """The times of a file's first and last frames."""

    first: float
    last: float


class _File(NamedTuple):
    path: Path
    decoder: Decoder
    first: float
    """The time of one of its first frames."""
    batches: Iterator[Frames]


class Captures:
    """Files of frames, each from one receiver. `starts` says when the board of each log without a date started."""

    def __init__(self, paths: Sequence[Path], visits: Sequence[Visit] = (), starts: Sequence[float] = ()) -> None:
        self._paths, self._visits, self._starts = paths, visits, starts
        self.devices: set[str] = set()
        """Every device heard so far."""
        self.notes: list[str] = []
        """What a person should know about the files, once all has been read."""
        self._wall_clock = True

    def windows(self) -> Iterator[Windows]:
        """Yield the windows that a collector would have stored."""
        walks = np.array(sorted((v.start - BEFORE_WALK_SECONDS, v.end) for v in self._visits if v.guided)).reshape(
            -1, 2
        )
        seconds = WALK_WINDOW_SECONDS if len(walks) else WINDOW_SECONDS
        meters: dict[Link, Meter] = defaultdict(Meter)
        links: dict[Link, int] = {}
        parts, size = list[Rows](), 0
        for link, frames in self._frames(False, MIN_WINDOWS * seconds):
            parts.append(meters[link].measure(frames, seconds))
            parts[-1]["link"] = links.setdefault(link, len(links))
            size += len(parts[-1]) + 1
            if size >= CHUNK_ROWS or len(links) >= CHUNK_LINKS:
                yield Windows(tuple(links), _stored(np.concatenate(parts), walks))
                links, parts, size = {}, [], 0
        if parts:
            yield Windows(tuple(links), _stored(np.concatenate(parts), walks))

    def features(self, spec: Spec) -> Iterator[Features]:
        """Yield the papers' records."""
        extractors: dict[Link, Extractor] = defaultdict(lambda: Extractor(spec))
        for link, frames in self._frames(spec.needs_phases, spec.seconds):
            if len((record := extractors[link].add(frames)).starts):
                yield Features(link, *record)
        for link, extractor in extractors.items():
            yield Features(link, *extractor.flush())

    def _frames(self, phases: bool, min_seconds: int) -> Iterator[tuple[Link, Frames]]:
        spans: dict[Path, Span] = {}
        with reading(self._paths) as read:
            for file, shift in self._lined_up(read, phases, spans):
                first, last = np.inf, -np.inf
                for batch in file.batches:
                    frames = replace(batch, times=batch.times + shift) if shift else batch
                    first, last = min(first, frames.times[0]), max(last, frames.times[-1])
                    self.devices.add(frames.link.device)
                    yield Link(str(file.path), *frames.link), frames
                spans[file.path] = Span(first, last)
                self._note_losses(file)
        self._check_overlap(spans)
        self._check_visits(list(spans.values()))
        if (longest := max(last - first for first, last in spans.values())) < min_seconds:
            self.notes.append(
                f"{TOO_SHORT}: it lasts {longest:.0f} s, and a device needs at least {min_seconds} s to "
                "be measured. To place devices, record a guided walk or some hours of ordinary life."
            )

    def _lined_up(self, read: Read, phases: bool, spans: dict[Path, Span]) -> Iterator[tuple[_File, float]]:
        """Open each file, and say what to add to its times. `spans` has those of the files that were read so far."""
        starts, undated = list(self._starts), []
        board_time_visits = any(visit.start < EPOCH_RANGE.start for visit in self._visits)
        for path in self._paths:
            batches = read(path, decoder := Decoder(phases=phases))
            opening = next(batches)
            file = _File(path, decoder, opening.times.item(0), chain([opening], batches))
            if decoder.origin == Origin.EPOCH:
                yield file, 0.0
            elif starts:
                yield file, starts.pop(0) - decoder.boot_time
            elif decoder.origin == Origin.MIDNIGHT and not (board_time_visits and len(self._paths) == 1):
                undated.append(file)  # the other files may tell its date
            elif len(self._paths) > 1:
                raise InputError(f"{path} cannot be lined up with the other files. {_NO_CLOCK}")
            else:
                self._wall_clock = False
                yield file, -decoder.boot_time
        for file in undated:
            yield file, self._midnight(file, spans)
        if starts:
            self.notes.append("--booted was given more often than there are logs without a date.")

    def _midnight(self, file: _File, spans: dict[Path, Span]) -> float:
        """Choose the day of a log that has only a time of day: the one that starts it nearest to the other input."""
        others = [span.first for span in spans.values()] or [visit.start for visit in self._visits]
        moment = datetime.fromtimestamp(min(others), UTC) if others else datetime.now(UTC)
        near = moment.astimezone().replace(tzinfo=None)
        since_midnight = timedelta(seconds=file.first)
        day = (near - since_midnight + timedelta(hours=12)).date()
        began = datetime.combine(day, time()) + since_midnight
        self.notes.append(
            f"{file.path} has a time of day but no date, and is taken to begin at {began:%Y-%m-%d %H:%M:%S}."
        )
        return began.timestamp() - file.first

    def _note_losses(self, file: _File) -> None:
        tally = file.decoder.tally
        self.notes += [
            f"{file.path}, {tally.skipped[reason]:,} of {tally.frames:,} frames: {REASONS[reason]}."
            for reason in CURABLE_REASONS
            if tally.skipped[reason] > MAX_SILENT_LOSS * tally.frames
        ]

    def _check_overlap(self, spans: dict[Path, Span]) -> None:
        """Note files that overlap no other. That is no error: Monday's walk and Friday's life are of use together."""
        for path, (first, last) in spans.items():
            if len(spans) > 1 and sum(first <= end and start <= last for start, end in spans.values()) == 1:
                self.notes.append(
                    f"{path} ({_span(first, last)}) overlaps no other file in time, so it counts as a separate "
                    "occasion. If they were recorded together, a receiver's clock was wrong."
                )

    def _check_visits(self, spans: list[Span]) -> None:
        outside = [v for v in self._visits if not any(v.start < last and first < v.end for first, last in spans)]
        if not outside:
            return
        theirs = _span(min(visit.start for visit in outside), max(visit.end for visit in outside))
        ours = _span(min(first for first, _ in spans), max(last for _, last in spans))
        if len(outside) == len(self._visits):
            cure = "Check the receiver's clock, and the zone: a time without one is taken as this machine's local time."
            raise InputError(
                f"no visit ({theirs}) lies within the capture ({ours}). {cure if self._wall_clock else _NO_CLOCK}"
            )
        self.notes.append(f"{len(outside)} of {len(self._visits)} visits ({theirs}) lie outside the capture ({ours}).")


_NO_CLOCK = (
    "This log has no wall clock, only seconds since its board started. Say when that was with --booted TIME, once for "
    "each log without a date, in the order of the files."
)


def _stored(rows: Rows, walks: NDArray[np.float64]) -> Rows:
    """Merge into long windows, but into a walk's within each long one that touches a sorted (start, end) span."""
    starts = rows["start"].astype(np.int64) // WINDOW_SECONDS * WINDOW_SECONDS
    latest_end = np.maximum.accumulate(np.r_[-np.inf, walks[:, 1]])
    short = starts < latest_end[np.searchsorted(walks[:, 0], starts + WINDOW_SECONDS)]
    rows["walk"] = short
    return np.concatenate([merge(rows[~short], WINDOW_SECONDS), merge(rows[short], WALK_WINDOW_SECONDS)])


def _span(start: float, end: float) -> str:
    first, last = (datetime.fromtimestamp(moment, UTC).astimezone() for moment in (start, end))
    return f"{first:%Y-%m-%d %H:%M:%S} to {last:%Y-%m-%d %H:%M:%S %Z}"
