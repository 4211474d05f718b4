"""Checks devices against the rooms that they are believed to be in, on a part of ordinary life and without any walk."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ..preprocessing.activity import Activity
from ..preprocessing.scene import set_scenes
from ..rooms.inference import infer
from ..types.records import Visit

MIN_COLUMNS = 150
"""Moments with movement, 25 minutes of it, that a device must have been heard in before it is judged on them."""
READ_COLUMNS = 800
"""The network reads this many moments each time, or fewer in a large home."""
READ_CELLS = 40_000
"""Devices times moments, which the network's time is proportional to."""


class RoomCheck:
    """Asks the placing network, on a part of ordinary life alone, whether devices are in the rooms they should be."""

    def __init__(self, life: Activity, rooms: Mapping[str, str], visits: Sequence[Visit]) -> None:
        self.rooms, self._life = rooms, life
        self._names = sorted(set(rooms.values()))
        self._visits = [visit for visit in visits if not visit.guided and visit.room in self._names]

    def has_company(self, device: str) -> bool:
        """Return whether a device has a room, and a sensor or another device is in it too."""
        others = {room for other, room in self.rooms.items() if other != device}
        return self.rooms.get(device) in others | {visit.room for visit in self._visits}

    def stay(self, moments: Mapping[str, float], hidden: Collection[str], earlier: bool = False) -> dict[str, float]:
        """Return the probability that each device is in its room, from its life since (or before) its own moment.

        The network is told all rooms but those of the `hidden` devices. A device that was heard too little is left out.
        """
        if not moments:
            return {}
        outer = max(moments.values()) if earlier else min(moments.values())
        part = self._life.during(np.flatnonzero((self._life.starts < outer) == earlier))
        rows = {device: row for row, device in enumerate(part.devices)}
        for device, moment in moments.items():
            part.forget(rows[device], (part.starts < moment) != earlier)
        heard = np.isfinite(part.values)
        judged = [device for device in moments if heard[rows[device]].sum() >= MIN_COLUMNS]
        if not judged or not (scenes := set_scenes([part])):
            return {}

        # Each suspect's own moments are read, however few they are among the rest.
        count = int(np.clip(READ_CELLS / len(rows), 2 * MIN_COLUMNS, READ_COLUMNS))
        shared = [np.ones(len(part.starts), bool), *(heard[rows[device]] for device in judged if device in hidden)]
        rarest = min(shared, key=np.count_nonzero)
        best = [scenes[0].during(np.flatnonzero(own)).best(count // 2).activity.starts for own in (rarest, shared[0])]
        starts = scenes[0].best(count).activity.starts if rarest.all() else np.union1d(*best)
        scene = scenes[0].during(part.starts.searchsorted(starts))

        present = {device for device, row in rows.items() if np.isfinite(scene.activity.values[row]).any()}
        told = {device: room for device, room in self.rooms.items() if device in present and device not in hidden}
        inference = infer([scene], told, self._visits, self._names)
        stay = {}
        for device in present.intersection(judged):
            chances, own = inference.chances[rows[device]], self._names.index(self.rooms[device])
            compared = inference.sensed[own] or inference.mates[rows[device], own]
            # Where nothing else marks its room, only being found in another room speaks against it.
            stay[device] = float(chances[own] if compared else 1 - np.delete(chances, own).sum())
        return stay
