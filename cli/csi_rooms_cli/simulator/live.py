"""What the live view of a simulated home shows, beside where its people really are."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from csi_rooms_engine.records import Windows

from .record import record
from .trials import Trial

SECONDS = 4
AFOOT, STILL = 1.5, 0.1
"""A body that sways more than the first is afoot. One that sways less than the second is still."""


def live_views(trial: Trial, start: float, end: float) -> Iterator[tuple[Windows, dict[str, bool | None]]]:
    """Every few seconds: the live windows, and for each room whether someone is afoot in it.

    That is None while someone stirs on a seat, enters or leaves, when either answer is fair.
    """
    plan, start = trial.home.plan, start // SECONDS * SECONDS
    windows = record(trial.home, start - SECONDS, end, SECONDS)
    starts = np.arange(start, end - SECONDS, SECONDS)
    times = (starts[:, None] + np.arange(SECONDS) + 0.5).ravel()
    sways: NDArray[np.float64] = np.zeros((len(plan.boxes), len(times)))
    for person in trial.people:
        points, own = person.at(times)
        np.fmax.at(sways, (plan.room_of(points), np.arange(len(times))), own)
    for at, then in zip(starts, np.split(sways, len(starts), axis=1), strict=True):
        states = [True if (own > AFOOT).mean() > 0.5 else False if own.max() < STILL else None for own in then]
        yield (
            Windows(windows.links, windows.rows[windows.rows["start"] == at]),
            dict(zip(plan.names, states, strict=True)),
        )
