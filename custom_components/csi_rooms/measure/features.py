"""The papers' record: statistics of each subcarrier and angle over long, overlapping windows.

After Ishida, Murakami and Otsuki, IEEE GLOBECOM 2022 and IEEE CCNC 2025. Unlike the windows of `windows.py`, these
hold hundreds of numbers and cannot be merged, so they are made only while one of the papers' methods is selected.
"""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .errors import InputError
from .frames import Frames

MAX_WINDOW_SECONDS = 600
"""Ten times the papers' usual window."""
MAX_OVERLAP = 10
"""The windows that one frame may fall in, which bounds the work for each frame."""
MAX_FRAMES = 1200
"""About the most frames that a window uses: twice the papers' rate at their longest window. It bounds memory."""

type Series = NDArray[np.float32]


def _quantile(ordered: Series, share: float) -> Series:
    """Do what np.quantile does along sorted rows, which lets all the statistics share one sort."""
    place = share * (ordered.shape[1] - 1)
    low, high = ordered[:, math.floor(place)], ordered[:, math.ceil(place)]
    return low + (high - low) * np.float32(place % 1)


STATISTICS: dict[str, Callable[[Series], Series]] = {
    "mean": lambda ordered: ordered.mean(1),
    "median": lambda ordered: _quantile(ordered, 0.5),
    "max": lambda ordered: ordered[:, -1],
    "min": lambda ordered: ordered[:, 0],
    "std": lambda ordered: ordered.std(1),
    "p2p": lambda ordered: ordered[:, -1] - ordered[:, 0],
    "iqr": lambda ordered: _quantile(ordered, 0.75) - _quantile(ordered, 0.25),
}
"""Each takes (columns, frames), sorted along the frames, and gives (columns,)."""
ANGLES = ("psi", "phi")


@dataclass(frozen=True, slots=True)
class Spec:
    """Which record to make. The defaults are the 2025 paper's."""

    statistics: tuple[str, ...] = ("std", "p2p", "iqr")
    angle: str = "psi"
    """Or "phi", which wraps and so is taken as its sine and cosine. Links without angles use their values for both."""
    seconds: int = 60
    step: int = 30
    """Windows start at multiples of this many seconds."""
    least_frames: int = 5
    """A window with fewer frames is invalid, and is left out."""

    def __post_init__(self) -> None:
        if not self.statistics or sorted(self.statistics) != sorted(STATISTICS.keys() & self.statistics):
            raise InputError(f"the statistics must be some of {', '.join(STATISTICS)}, each named once")
        if self.angle not in ANGLES:
            raise InputError(f"the angle must be {' or '.join(ANGLES)}")
        if any(type(number) is not int for number in (self.seconds, self.step, self.least_frames)):
            raise InputError("a window's length, step and least number of frames must be whole numbers")
        if not 1 <= self.seconds <= MAX_WINDOW_SECONDS:
            raise InputError(f"a window must be from 1 to {MAX_WINDOW_SECONDS} seconds long")
        if not self.seconds / MAX_OVERLAP <= self.step <= self.seconds:
            raise InputError(f"the step must be from 1/{MAX_OVERLAP} of a window's length to its whole length")
        if not 2 <= self.least_frames <= MAX_FRAMES:
            raise InputError(f"the least number of frames in a window must be from 2 to {MAX_FRAMES}")

    @property
    def needs_phases(self) -> bool:
        """Whether decoders must fill in `Frames.phases`."""
        return self.angle == "phi"

    def to_json(self) -> dict[str, Any]:
        """Return what `from_json` reads."""
        return asdict(self) | {"statistics": list(self.statistics)}

    @classmethod
    def from_json(cls, data: Any) -> Self:
        """Read an object with any of the fields, or raise InputError."""
        try:
            return cls(**data | {"statistics": tuple(data.get("statistics", cls().statistics))})
        except (AttributeError, TypeError) as error:
            raise InputError(f"the papers' settings must be an object with {', '.join(cls().to_json())}") from error


class Record(NamedTuple):
    """One link's valid windows, in order of time."""

    starts: NDArray[np.uint32]
    """(windows,) in epoch seconds."""
    values: NDArray[np.float16]
    """(windows, features), by statistic, then subcarrier, then angle."""


class Extractor:
    """Makes one link's record. The result does not depend on how the frames are batched."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._times: NDArray[np.float64] = np.empty(0)
        self._columns: list[Series] = []  # (frames, columns) pieces, joined only when a window is complete
        self._width = 0
        self._next = 0  # no window that starts before this is still open

    def add(self, frames: Frames) -> Record:
        """Take the link's next frames, and return the windows that they complete."""
        if frames.times[0] < self._next - self._spec.seconds or np.any(self._times[-1:] > frames.times[0] + 1):
            self._times, self._columns, self._next = np.empty(0), [], 0  # the clock was set back
        times = np.maximum.accumulate(np.concatenate([self._times, frames.times]))
        second = np.floor(times)
        rank = np.arange(len(times)) - np.searchsorted(second, second)
        kept = rank < math.ceil(MAX_FRAMES / self._spec.seconds)
        if (fresh := kept[len(self._times) :]).any():
            self._columns.append(self._series(frames, fresh))
            self._width = self._columns[-1].shape[1]
        self._times = times[kept]
        return self.flush(float(times[-1]))

    def flush(self, now: float = math.inf) -> Record:
        """Return the windows that have ended by `now`, as for a link that falls silent or at the end of a file."""
        spec, times = self._spec, self._times
        starts = np.empty(0, np.int64)
        if len(times):
            last = int(min(now - spec.seconds, times[-1]) // spec.step) * spec.step
            latest = np.unique(times // spec.step).astype(np.int64)
            starts = np.unique(latest[:, None] - np.arange(math.ceil(spec.seconds / spec.step))) * spec.step
            starts = starts[(starts >= self._next) & (starts <= last)]
        if not len(starts):
            return Record(np.empty(0, np.uint32), np.empty((0, self._width * len(spec.statistics)), np.float16))

        columns = np.concatenate(self._columns)
        first, end = np.searchsorted(times, starts), np.searchsorted(times, starts + spec.seconds)
        valid = np.flatnonzero(end - first >= spec.least_frames)
        values = np.empty((len(valid), len(spec.statistics) * self._width), np.float16)
        for row, window in zip(values, valid, strict=True):
            ordered = columns[first[window] : end[window]].T.copy()
            ordered.sort()
            row[:] = np.concatenate([STATISTICS[name](ordered) for name in spec.statistics])
        self._next = int(starts[-1]) + spec.step
        done = np.searchsorted(times, self._next)
        self._times, self._columns = times[done:].copy(), [columns[done:].copy()]
        return Record(starts[valid].astype(np.uint32), values)

    def _series(self, frames: Frames, chosen: NDArray[np.bool_]) -> Series:
        """Return (frames, columns): the numbers that the statistics are taken of."""
        if self._spec.needs_phases and frames.phases is not None:
            phases = frames.phases[chosen]
            values = np.concatenate([np.sin(phases), np.cos(phases)], axis=2)
        else:
            values = frames.values[chosen]
        return np.asarray(values).reshape(len(values), -1)
