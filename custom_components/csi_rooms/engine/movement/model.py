"""Which rooms have movement, where it was at past moments, and which rooms adjoin."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..nn.network import fitted, probability
from ..preprocessing.activity import Activity
from ..preprocessing.grid import COLUMN_SECONDS
from ..rooms.inference import Inference
from ..types.arrays import Floats
from ..types.records import Windows
from . import live
from .gauge import Gauge

MIN_MOMENTS = 6
"""Firings of a sensor, during movement, from which its room can be told."""
MIN_SHARE = 0.35
"""A sensor's room must have had movement in this share of them."""
MIN_LEAD, LEAD_DEVIATION = 0.1, 0.4
"""Its lift must also lead the next room's by MIN_LEAD + LEAD_DEVIATION / sqrt(moments): about one standard error."""


class Movement:
    """Where the movement is, and was, in a home whose devices have been placed."""

    threshold: float = 0.6
    """The probability above which a room has movement. Real rooms are empty more often than those of the fitting."""

    def __init__(self, activity: Activity, inference: Inference, rooms: Sequence[str], members: Floats) -> None:
        """`members` is (zones, devices), and 1 where a device is in the zone: `rooms`, then groups without a name."""
        self.rooms = tuple(rooms)
        """The rooms that it can watch."""
        self._net, self._members = fitted("movement", **live.FEATURES), members[: len(rooms)]
        self._gauge = Gauge(activity)
        self._attention = live.attend(self._net, inference.pairs, self._members, np.ones(members.shape[1], np.float32))

        together = [scene.activity for scene in inference.scenes]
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
        logits = live.run(self._net, features, heard, self._attention, self._members)
        answers = zip(self.rooms, probability(logits[:, 0]).tolist(), self._members @ heard[:, 0], strict=True)
        return {room: chance if witnesses else None for room, chance, witnesses in answers}

    def locate(self, times: Sequence[float]) -> tuple[str, float] | None:
        """The room where the movement was at these past moments, and its share of them, if one room stands out."""
        # A sensor fires as someone comes in, so the window that follows is the one in which they are inside.
        moments = np.asarray(times) + COLUMN_SECONDS / 2
        columns = np.searchsorted(self._starts, moments, "right") - 1
        columns = np.unique(columns[(columns >= 0) & (moments < (self._starts + self._seconds)[columns])])
        if len(columns) < MIN_MOMENTS or not self.rooms:
            return None
        then, usually = self._past[:, columns].mean(1, dtype=float), self._past.mean(1, dtype=float)
        lift = (then - usually) / (1.05 - usually)  # the share of the possible rise, which never divides by zero
        best = int(lift.argmax())
        lead = lift[best] - np.delete(lift, best).max(initial=0)
        clear = then[best] > MIN_SHARE and lead > MIN_LEAD + LEAD_DEVIATION / np.sqrt(len(columns))
        return (self.rooms[best], float(then[best])) if clear and best < len(self.rooms) else None
