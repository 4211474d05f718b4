"""What is believed of where each device is and when it was moved, as that passes from one run to the next."""

from collections.abc import Mapping, Sequence

from ..types.records import Visit
from ..types.results import Memory, Placement

SEEKING_SECONDS = 3600
"""A guided visit this soon after a person said that a device was moved is taken to be made in order to place it."""


class Whereabouts:
    """The previous run's memory, brought up to date with what people have said since. All is keyed by device."""

    def __init__(
        self, memory: Memory, known: Mapping[str, str], held: Mapping[str, str], relocated: Mapping[str, float]
    ) -> None:
        self._known, self._relocated, self._areas = known, relocated, {**held, **known}
        remembered, likely = memory.get("moved_at", {}), memory.get("likely", {})
        said = {device: at for device, at in relocated.items() if at > remembered.get(device, 0)}
        self.moved_at = remembered | said
        self.just_moved = set(said)
        self.left = {one: room for one, room in memory.get("left", {}).items() if self._areas.get(one) == room}
        """The areas that devices still have, though they have been moved since they got them."""
        self._came_from = {one: room for one, room in memory.get("came_from", {}).items() if one in relocated}
        for device in said:
            self.left.pop(device, None)
            if device in held and device not in known:
                self.left[device] = held[device]
            self._came_from[device] = held.get(device) or likely.get(device, "")
        believed = {device: room for device, room in likely.items() if device not in said} | self._areas
        self.rooms = {device: room for device, room in believed.items() if device not in self.left}
        """Where devices are believed to be."""

    def note_moves(self, moves: Mapping[str, float]) -> None:
        """Take note of moves that the radio shows."""
        self.moved_at |= moves
        self.just_moved.update(moves)
        self.left |= {device: self._areas[device] for device in moves if device in self._areas}
        self.rooms = {device: room for device, room in self.rooms.items() if device not in moves}

    def sought(self, visits: Sequence[Visit]) -> dict[str, set[str]]:
        """Return for each device that a person has moved the rooms, other than its old one, that they then walked."""
        walked = [visit for visit in visits if visit.guided]
        return {
            device: {one.room for one in walked if at < one.end < at + SEEKING_SECONDS}
            - {self._came_from.get(device, "")}
            for device, at in self._relocated.items()
            if at == self.moved_at.get(device)
        }

    def has_left(self, device: str, placed: Placement) -> bool:
        """Return whether a device's area dates from before a move, and is not confirmed by this placement."""
        confirmed = device not in self._known and placed.assign and placed.room == self.left.get(device)
        return device in self.left and not confirmed

    def remember(self, placements: Mapping[str, Placement], min_confidence: float) -> Memory:
        """Return the memory for the next run, without the groups.

        A belief outlasts doubt and being unplugged, since that is just when a device may turn up in another room.
        """
        likely = {one: own.room for one, own in placements.items() if own.room and own.confidence >= min_confidence}
        stands = {one for one in self.left if one not in placements or self.has_left(one, placements[one])}
        return Memory(
            likely={device: room for device, room in (self.rooms | likely).items() if device not in self._known},
            moved_at=self.moved_at,
            came_from=self._came_from,
            left={device: room for device, room in self.left.items() if device in stands},
        )
