"""What the live view of a simulated home shows, beside where its people really are."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from csi_rooms_engine.movement.gauge import AGES_SECONDS
from csi_rooms_engine.types.records import Windows

from .plan import Plan
from .record import record
from .tracks import Track
from .trials import Trial

SECONDS = 4
AFOOT, STILL = 1.5, 0.1
"""A body that sways more than the first is afoot. One that sways less than the second is still."""


def stirring(plan: Plan, people: Sequence[Track], times: NDArray[np.floating]) -> NDArray[np.float64]:
    """(rooms, *times): the sway of the liveliest person in the room."""
    sways = np.zeros((len(plan.boxes), times.size))
    for person in people:
        points, own = person.at(times.ravel().astype(float))
        np.fmax.at(sways, (plan.room_of(points), np.arange(times.size)), own)
    return sways.reshape(-1, *times.shape)


def live_views(trial: Trial, start: float, end: float) -> Iterator[tuple[Windows, dict[str, bool | None]]]:
    """Every few seconds: the live windows, and for each room whether someone was afoot in it since the last view.

    That is None while someone stirs on a seat, enters or leaves, when either answer is fair.
    """
    plan, ends = trial.home.plan, np.arange(start // 1 + SECONDS, end, SECONDS)
    windows = record(trial.home, start - AGES_SECONDS[-1], end, 1)
    rows = windows.rows[np.argsort(windows.rows["start"], stable=True)]
    spans = rows["start"].searchsorted([ends - AGES_SECONDS[-1], ends]).T
    sways = stirring(plan, trial.people, ends[:, None] - np.arange(SECONDS) - 0.5).swapaxes(0, 1)
    for (first, last), then in zip(spans, sways, strict=True):
        states = [True if (own > AFOOT).mean() > 0.5 else False if own.max() < STILL else None for own in then]
        yield Windows(windows.links, rows[first:last]), dict(zip(plan.names, states, strict=True))
