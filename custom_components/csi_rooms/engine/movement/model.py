"""Which rooms have movement, where it was at past moments, and which rooms adjoin."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..nn.network import fitted, probability
from ..preprocessing.activity import Activity
from ..preprocessing.grid import SLOT, Floats
from ..rooms.inference import Inference
from ..types.records import Windows
from . import live

AFOOT = 0.6
"""The probability at which a room has movement. Real rooms are empty more often than those of the fitting."""
FEWEST_MOMENTS = 6
"""Firings of a sensor, during movement, from which its room can be told."""


class Movement:
    """Where the movement is, and was, in a home whose devices have been placed."""

    threshold: float = AFOOT
    """The probability above which a room has movement, unless a person has set another."""

    def __init__(self, activity: Activity, inference: Inference, rooms: Sequence[str], members: Floats) -> None:
        """`members` is (zones, devices), and 1 where a device is in the zone: `rooms`, then groups without a name."""
        self.rooms = tuple(rooms)
        """The rooms that it can watch."""
        self._gauge, self._members = live.Gauge(activity), members[: len(rooms)]
        self._heeded = live.heed(fitted("movement"), inference.pairs, self._members, np.ones(members.shape[1], "f"))

        together = [scene.activity for scene in inference.scenes if scene.together]  # their columns come first
        starts = np.concatenate([own.starts for own in together])
        order = np.argsort(starts, stable=True)
        self._starts, self._seconds = starts[order], np.concatenate([own.seconds for own in together])[order]
        afoot = inference.afoot[:, order]
        self._past = members @ np.nan_to_num(afoot) / np.maximum(members @ np.isfinite(afoot), 1)

        shares = self._members / self._members.sum(1, keepdims=True)
        doors = shares @ inference.doors @ shares.T
        pairs = combinations(range(len(rooms)), 2)
        self.adjoining = tuple((rooms[first], rooms[second]) for first, second in pairs if doors[first, second] > 0)
        """Rooms that people pass directly between."""

    def now(self, recent: Windows) -> dict[str, bool | None]:
        """Whether each of the rooms' `chances` is above the `threshold`."""
        chances = self.chances(recent).items()
        return {room: None if chance is None else chance > self.threshold for room, chance in chances}

    def chances(self, recent: Windows) -> dict[str, float | None]:
        """The probability of movement in each room as these live windows end; None if none of its devices was heard."""
        ends = np.array([(recent.rows["start"] + recent.rows["seconds"]).max(initial=0)], float)
        features, heard = self._gauge.read(recent, ends)
        logits = live.run(fitted("movement"), features, heard, self._heeded, self._members)
        answers = zip(self.rooms, probability(logits[:, 0]).tolist(), self._members @ heard[:, 0], strict=True)
        return {room: chance if witnesses else None for room, chance, witnesses in answers}

    def locate(self, times: Sequence[float]) -> tuple[str, float] | None:
        """The room where the movement was at these past moments, and its share of them, if one room stands out."""
        # A sensor fires as someone comes in, so the window that follows is the one in which they are inside.
        moments = np.asarray(times) + SLOT / 2
        columns = np.searchsorted(self._starts, moments, "right") - 1
        columns = np.unique(columns[(columns >= 0) & (moments < (self._starts + self._seconds)[columns])])
        if len(columns) < FEWEST_MOMENTS or not self.rooms:
            return None
        then, usually = self._past[:, columns].mean(1, dtype=float), self._past.mean(1, dtype=float)
        lift = (then - usually) / (1.05 - usually)
        best = int(lift.argmax())
        clear = then[best] > 0.35 and lift[best] - max(0, *np.delete(lift, best), 0) > 0.1 + 0.4 / np.sqrt(len(columns))
        return (self.rooms[best], float(then[best])) if clear and best < len(self.rooms) else None
