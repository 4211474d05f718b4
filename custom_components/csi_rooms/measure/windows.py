"""Turns frames into windows: a few numbers per link that merge exactly into longer windows."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from .frames import Frames

SHAPE_TERMS = 4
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
LAG = 0.15
"""Seconds in which a moving body changes the channel completely. Younger frames are no reference for a frame."""
REACH = 90.0
"""Older frames are no reference either."""
REFERENCES = 2
"""A frame is compared with the mean of this many earlier frames."""
MOST_CARRIED = 1024


@cache
def _band_means(subcarriers: int, angles: int) -> NDArray[np.float32]:
    """The (subcarriers * angles, bands * angles) matrix that averages neighbouring subcarriers."""
    bands = min(BANDS, subcarriers)
    member = np.eye(bands)[np.arange(subcarriers) * bands // subcarriers]
    return np.kron(member / member.sum(0), np.eye(angles)).astype(np.float32)


@cache
def _shape_terms(bands: int, angles: int) -> NDArray[np.float32]:
    """The (bands * angles, SHAPE_TERMS) matrix that gives a profile's slowest cosine terms across frequency."""
    terms = np.cos(np.pi * np.outer(np.arange(bands) + 0.5, np.arange(1, SHAPE_TERMS + 1)) / bands) * (bands > 1)
    return np.asarray(np.repeat(terms, angles, axis=0) / np.sqrt(bands * angles), np.float32)


class Meter:
    """Measures one link, frame by frame. The result does not depend on how the frames are batched."""

    def __init__(self) -> None:
        self._times: NDArray[np.float64] = np.empty(0)
        self._bands: NDArray[np.float32] = np.empty(0, np.float32)

    def measure(self, frames: Frames, seconds: int, *, walk: bool = False) -> Rows:
        """Windows of this length, with `link` 0. The first may continue the previous call's last: `merge` joins them.

        A frame's variance is its squared distance from the frames just before it, scaled to be an unbiased estimate.
        Unlike the variance about a window's own mean, that averages exactly, and works with one frame in a window.
        """
        count, subcarriers, angles = frames.values.shape
        fresh = frames.values.reshape(count, -1) @ _band_means(subcarriers, angles)
        carried = len(self._times) if len(self._times) and self._times[-1] <= frames.times[0] else 0
        times = np.concatenate([self._times, frames.times]) if carried else frames.times
        bands = np.concatenate([self._bands, fresh]) if carried else fresh

        newest = np.searchsorted(times, frames.times - LAG, "right") - 1
        keep = max(0, int(newest[-1]) - REFERENCES + 1, len(times) - MOST_CARRIED)
        self._times, self._bands = times[keep:].copy(), bands[keep:].copy()
        oldest = newest - REFERENCES + 1
        usable = np.flatnonzero((oldest >= 0) & (frames.times - times[np.maximum(oldest, 0)] <= REACH))
        fresh, newest = fresh[usable], newest[usable]
        change = fresh - sum(bands[newest - back] for back in range(REFERENCES)) / REFERENCES
        variance = np.einsum("ij,ij->i", change, change) / (change.shape[1] * (1 + 1 / REFERENCES))
        shape = fresh @ _shape_terms(change.shape[1] // angles, angles)

        starts = (frames.times[usable] // seconds).astype(np.int64) * seconds
        columns = np.column_stack([frames.levels[usable], variance, shape])
        links, walks = np.zeros(len(usable), np.int64), np.full(len(usable), walk, np.uint8)
        return _average(links, starts, seconds, np.ones(len(usable)), walks, columns)


def merge(rows: Rows, seconds: int) -> Rows:
    """Joins windows into windows of this length, a multiple of theirs, ordered by time and then by link.

    A joined window is a walk's if any of its parts is.
    """
    starts = rows["start"].astype(np.int64) // seconds * seconds
    order = np.lexsort((rows["link"], starts))
    rows = rows[order]
    columns = np.column_stack([rows["level"], rows["variance"], rows["shape"]])
    return _average(rows["link"], starts[order], seconds, rows["count"].astype(np.float64), rows["walk"], columns)


def with_walk_column(rows: Rows) -> Rows:
    """Migrates windows of format 1, which had no `walk` column: there, every window under 10 s was a walk's.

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
    """One window per run of equal link and start; `columns` holds level, variance and shape."""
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
