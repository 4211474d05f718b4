"""Turns frames into windows: a few numbers per link that merge exactly into longer windows."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .arrays import Integers, Times, Values
from .frames import Frames

SHAPE_TERMS = 4
"""Cosine terms of the channel's profile. The slowest few show that a device was moved, and hold little noise."""
WINDOW = np.dtype(
    [
        ("link", "<u2"),  # index into the table of links that travels with the rows
        ("start", "<u4"),  # epoch seconds, a multiple of `seconds`
        ("seconds", "u1"),
        ("count", "<u2"),  # frames
        ("level", "<f2"),  # mean signal level in dBm, or NaN
        ("variance", "<f4"),  # how much the channel changed
        ("shape", "<f2", (SHAPE_TERMS,)),  # the channel's mean profile, which changes when the device is moved
        ("walk", "u1"),  # 1 if it was measured during a guided walk, its still lead-in included; otherwise 0
    ]
)
type Rows = NDArray[np.void]

WINDOW_SECONDS = 10
"""Length of the windows of ordinary life: about as long as someone takes to cross a room."""
WALK_WINDOW_SECONDS = 2
"""Length of a guided walk's windows, which must resolve the step from one room into the next."""

BANDS = 13
"""Subcarriers are averaged into this many bands: a body changes neighbouring subcarriers alike, and noise does not."""
MIN_REFERENCE_SECONDS = 0.15
"""A moving body changes the channel completely in this time, so a frame is compared only with older frames."""
MAX_REFERENCE_SECONDS = 90.0
"""A longer silence is a gap, and no frame is compared across it."""
REFERENCES = 2
"""A frame is compared with the mean of this many earlier frames."""
MAX_CARRIED_FRAMES = 1024
"""Bounds what a meter remembers of a link whose frames all bear the same time."""


@cache
def _band_means(subcarriers: int, angles: int) -> NDArray[np.float32]:
    """Return the (subcarriers * angles, bands * angles) matrix that averages neighbouring subcarriers."""
    bands = min(BANDS, subcarriers)
    member = np.eye(bands)[np.arange(subcarriers) * bands // subcarriers]
    return np.kron(member / member.sum(0), np.eye(angles)).astype(np.float32)


@cache
def _shape_terms(bands: int, angles: int) -> NDArray[np.float32]:
    """Return the (bands * angles, SHAPE_TERMS) matrix that gives a profile's slowest cosine terms across frequency."""
    terms = np.cos(np.pi * np.outer(np.arange(bands) + 0.5, np.arange(1, SHAPE_TERMS + 1)) / bands) * (bands > 1)
    return np.asarray(np.repeat(terms, angles, axis=0) / np.sqrt(bands * angles), np.float32)


class Meter:
    """Measures one link, frame by frame. The result does not depend on how the frames are batched.

    A frame's variance is its squared distance from the frames just before it, scaled to be an unbiased estimate.
    Unlike the variance about a window's own mean, that averages exactly, and works with one frame in a window.
    """

    __slots__ = ("bands", "times")

    def __init__(self) -> None:
        self.times: Times = np.empty(0)
        """The times of the last few frames, which later frames will be compared with."""
        self.bands: Values = np.empty(0, np.float32)
        """(frames, bands * angles): their values."""

    def measure(self, frames: Frames, seconds: int, *, walk: bool = False) -> Rows:
        """Return windows of this length, with `link` 0. The first may continue the last call's: `merge` joins them."""
        return measure_together([self], [frames], seconds, walk=walk)


def measure_together(meters: Sequence[Meter], heard: Sequence[Frames], seconds: int, *, walk: bool = False) -> Rows:
    """Do what `Meter.measure` does for many links, in a few passes over all their frames.

    Each meter measures the frames at its own position, and may be listed more than once. A window's `link` counts the
    distinct meters in the order of their first appearance.
    """
    passes: dict[tuple[int, ...], list[int]] = {}
    turns: dict[Meter, int] = {}
    for position, (meter, frames) in enumerate(zip(meters, heard, strict=True)):
        turn = turns[meter] = turns.get(meter, 0) + 1
        passes.setdefault((turn, *frames.values.shape[1:]), []).append(position)
    numbers = {meter: number for number, meter in enumerate(turns)}
    pieces = []
    for _, positions in sorted(passes.items()):
        rows = _measure_alike([meters[at] for at in positions], [heard[at] for at in positions], seconds, walk)
        rows["link"] = np.array([numbers[meters[at]] for at in positions])[rows["link"]]
        pieces.append(rows)
    return pieces[0] if len(pieces) == 1 else np.concatenate([np.empty(0, WINDOW), *pieces])


def _measure_alike(meters: list[Meter], heard: list[Frames], seconds: int, walk: bool) -> Rows:
    """Measure distinct links whose frames have the same numbers of subcarriers and angles."""
    _, subcarriers, angles = heard[0].values.shape
    values = heard[0].values if len(heard) == 1 else np.concatenate([frames.values for frames in heard])
    fresh = values.reshape(len(values), -1) @ _band_means(subcarriers, angles)
    fresh_times = np.concatenate([frames.times for frames in heard])
    fresh_links = np.arange(len(heard)).repeat([len(frames.times) for frames in heard])

    references = _References(meters, fresh_links, fresh_times, fresh)
    newest = references.latest_before(fresh_links, fresh_times - MIN_REFERENCE_SECONDS)
    references.carry_over(meters, fresh_links, newest)
    oldest = newest - REFERENCES + 1
    recent = fresh_times - references.times[np.maximum(oldest, 0)] <= MAX_REFERENCE_SECONDS
    usable = np.flatnonzero((oldest >= references.edges[fresh_links]) & recent)

    fresh, newest = fresh[usable], newest[usable]
    change = fresh - sum(references.bands[newest - back] for back in range(REFERENCES)) / REFERENCES
    # For independent frames of variance v, the change's variance is v * (1 + 1 / REFERENCES).
    variance = np.einsum("ij,ij->i", change, change) / (change.shape[1] * (1 + 1 / REFERENCES))
    shape = fresh @ _shape_terms(change.shape[1] // angles, angles)
    levels = np.concatenate([frames.levels for frames in heard])[usable]
    starts = (fresh_times[usable] // seconds).astype(np.int64) * seconds
    counts, walks = np.ones(len(usable)), np.full(len(usable), walk, np.uint8)
    return _average(fresh_links[usable], starts, seconds, counts, walks, np.column_stack([levels, variance, shape]))


class _References:
    """The frames that the meters carried over and the fresh ones, in one table ordered by link and then by time."""

    def __init__(self, meters: list[Meter], links: Integers, times: Times, bands: Values) -> None:
        first_times = times[links.searchsorted(np.arange(len(meters)))].tolist()
        # After a step back in time, what a meter carries is no reference.
        carrying = [at for at, meter in enumerate(meters) if len(meter.times) and meter.times[-1] <= first_times[at]]
        if carrying:
            carried_links = np.repeat(carrying, [len(meters[at].times) for at in carrying])
            links = np.concatenate([carried_links, links])
            order = links.argsort(kind="stable")
            links = links[order]
            times = np.concatenate([*(meters[at].times for at in carrying), times])[order]
            bands = np.concatenate([*(meters[at].bands for at in carrying), bands]).take(order, axis=0)
        self._links, self.times, self.bands = links, times, bands
        self.edges = links.searchsorted(np.arange(len(meters) + 1))
        """Each link's first row, and at last the number of rows."""

    def latest_before(self, links: Integers, times: Times) -> Integers:
        """Return the row of each link's last frame at or before each time, or else the row before the link's first."""
        if len(self.edges) == 2:
            return self.times.searchsorted(times, "right") - 1
        # numpy orders complex numbers by their real part first, which searches all links at once and rounds nothing.
        return (self._links + 1j * self.times).searchsorted(links + 1j * times, "right") - 1

    def carry_over(self, meters: list[Meter], fresh_links: Integers, newest: Integers) -> None:
        """Leave with each meter the references of its last frame and all frames since, given each frame's newest."""
        last_frames = fresh_links.searchsorted(np.arange(len(meters)), "right") - 1
        needed_from = np.maximum(newest[last_frames] - REFERENCES + 1, self.edges[1:] - MAX_CARRIED_FRAMES)
        kept = np.flatnonzero(np.arange(len(self._links)) >= needed_from[self._links])
        times, bands = self.times[kept], self.bands[kept]
        for meter, (start, end) in zip(meters, pairwise(kept.searchsorted(self.edges).tolist()), strict=True):
            meter.times, meter.bands = times[start:end], bands[start:end]


def merge(rows: Rows, seconds: int) -> Rows:
    """Join windows into windows of this length, a multiple of theirs, ordered by time and then by link.

    A joined window is a walk's if any of its parts is.
    """
    starts = rows["start"].astype(np.int64) // seconds * seconds
    order = np.lexsort((rows["link"], starts))
    rows = rows[order]
    columns = np.column_stack([rows["level"], rows["variance"], rows["shape"]])
    return _average(rows["link"], starts[order], seconds, rows["count"].astype(np.float64), rows["walk"], columns)


def with_walk_column(rows: Rows) -> Rows:
    """Migrate windows of format 1, which had no `walk` column: there, every window under 10 s was a walk's.

    Windows that have the column are returned as they are, and any other columns are kept.
    """
    names = rows.dtype.names or ()
    if "walk" in names:
        return rows
    migrated = np.empty(len(rows), [*((name, rows.dtype[name]) for name in names), ("walk", WINDOW["walk"])])
    for name in names:
        migrated[name] = rows[name]
    migrated["walk"] = rows["seconds"] < 10
    return migrated


def _average(
    links: NDArray[np.integer],
    starts: NDArray[np.int64],
    seconds: int,
    counts: NDArray[np.float64],
    walks: NDArray[np.uint8],
    columns: NDArray[np.floating],
) -> Rows:
    """Make one window of each run of equal link and start. `columns` holds level, variance and shape."""
    if not len(starts):
        return np.empty(0, WINDOW)
    first = np.flatnonzero(np.r_[True, (starts[1:] != starts[:-1]) | (links[1:] != links[:-1])])
    total = np.add.reduceat(counts, first)
    means = np.add.reduceat(columns * counts[:, None], first) / total[:, None]
    rows = np.empty(len(first), WINDOW)
    rows["link"], rows["start"], rows["seconds"] = links[first], starts[first], seconds
    rows["count"] = np.minimum(total, np.iinfo(np.uint16).max)
    rows["walk"] = np.maximum.reduceat(walks, first)
    rows["level"], rows["variance"], rows["shape"] = means[:, 0], means[:, 1], means[:, 2:]
    return rows
