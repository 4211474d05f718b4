"""Floor plans: rectangular rooms, the doors between them, and what their walls take from a signal."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

type Points = NDArray[np.float64]
"""(..., 2) in metres. An antenna's spot may have a third number: its height above the floor."""

NAMES = ("Living room", "Kitchen", "Bedroom", "Office", "Dining room", "Guest room", "Bathroom", "Hall", "Laundry")
CELL = 0.33
"""The radio model is tabulated on squares of this side, in metres."""
DOOR_WIDTH = 0.9


@dataclass(frozen=True)
class Wall:
    """The stretch of wall that two rooms share: the line `axis == at`, from `low` to `high`."""

    rooms: tuple[int, int]
    axis: int
    at: float
    low: float
    high: float
    loss: float
    """In dB."""
    door: float | None
    """Where along the wall its door is."""
    door_loss: float

    def doorway(self, room: int) -> Points:
        """The spot just inside this room's side of the door."""
        spot = (self.at + (0.3 if room == self.rooms[1] else -0.3), self.door)
        return np.array(spot[::-1] if self.axis else spot)


@dataclass(frozen=True)
class Stairs:
    """The way between two storeys. The plan draws the upper one beside the lower, `shift` metres along x."""

    rooms: tuple[int, int]
    """The room at the foot, and the room at the head."""
    foot: Points
    shift: float

    def doorway(self, room: int) -> Points:
        """The spot at this room's end of the stairs."""
        return np.asarray(self.foot + np.array([self.shift * (room == self.rooms[1]), 0]))


@dataclass(frozen=True)
class Plan:
    """One storey, or two with stairs. Each storey's rooms are numbered from the largest down."""

    boxes: Points
    """(rooms, 2, 2): each room's lowest and highest corner."""
    walls: tuple[Wall, ...]
    stairs: Stairs | None = None

    @property
    def passages(self) -> list[Wall | Stairs]:
        """The ways from one room into another."""
        return [*(wall for wall in self.walls if wall.door is not None), *([self.stairs] if self.stairs else [])]

    def upstairs(self, points: Points) -> NDArray[np.bool_]:
        """Whether each point is on the upper storey."""
        return points[..., 0] >= (self.stairs.shift if self.stairs else np.inf)

    @property
    def names(self) -> list[str]:
        return [NAMES[room] if room < len(NAMES) else f"Room {room + 1}" for room in range(len(self.boxes))]

    @cached_property
    def _shape(self) -> NDArray[np.int64]:
        return np.asarray(np.ceil(self.boxes[:, 1].max(0) / CELL), np.int64)

    @cached_property
    def cells(self) -> Points:
        """The centre of every cell."""
        return (np.indices(self._shape.tolist()).reshape(2, -1).T + 0.5) * CELL

    def cell_of(self, points: Points) -> NDArray[np.int64]:
        index = np.clip((points[..., :2] / CELL).astype(np.int64), 0, self._shape - 1)
        return np.asarray(index[..., 0] * self._shape[1] + index[..., 1])

    def room_of(self, points: Points) -> NDArray[np.int64]:
        """The room that holds each point, or is nearest to it."""
        points = points[..., None, :2]
        return np.asarray(np.maximum(self.boxes[:, 0] - points, points - self.boxes[:, 1]).max(-1).argmin(-1))

    def spots(self, room: int, count: int, rng: np.random.Generator, margin: float = 0.4) -> Points:
        low, high = self.boxes[room]
        return np.asarray(low + margin + (high - low - 2 * margin) * rng.random((count, 2)))

    def loss(self, starts: Points, ends: Points) -> NDArray[np.float64]:
        """(starts, ends): dB lost to the walls on the straight line between them."""
        axis, (at, low, high, loss, door, door_loss) = self._wall_table
        first, last = starts.T[:, :, None].astype(np.float32), ends.T[:, None].astype(np.float32)
        before, after = first[axis] - at, last[axis] - at
        share = np.abs(before) / (np.abs(before) + np.abs(after) + 1e-9)
        along = first[1 - axis] * (1 - share) + last[1 - axis] * share
        crossed = (before * after < 0) & (low <= along) & (along < high)
        return np.asarray((crossed * np.where(np.abs(along - door) < DOOR_WIDTH / 2, door_loss, loss)).sum(0), float)

    @cached_property
    def _wall_table(self) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        rows = [(wall.at, wall.low, wall.high, wall.loss, wall.door, wall.door_loss) for wall in self.walls]
        return np.array([wall.axis for wall in self.walls], np.intp), np.array(rows, np.float32).T.reshape(6, -1, 1, 1)

    def route(self, start: int, goal: int) -> Points:
        """The doorways on the way through the fewest rooms."""
        routes: dict[int, list[Points]] = {start: []}
        passages = self.passages
        while goal not in routes:
            for room in list(routes):
                for way in passages:
                    if room in way.rooms and (beyond := sum(way.rooms) - room) not in routes:
                        routes[beyond] = [*routes[room], way.doorway(room), way.doorway(beyond)]
        return np.reshape(routes[goal], (-1, 2))


def random_plan(rooms: int, wall_loss: float, rng: np.random.Generator) -> Plan:
    """One storey of 10 to 22 square metres a room."""
    area, aspect = rooms * rng.uniform(10, 22), rng.uniform(1, 2)
    return divide(np.array([[0, 0], [np.sqrt(area * aspect), np.sqrt(area / aspect)]]), rooms, wall_loss, rng)


def divide(outline: Points, rooms: int, wall_loss: float, rng: np.random.Generator) -> Plan:
    """Cuts a rectangle into rooms, and opens enough doors to reach them all."""
    pieces = [outline]
    while len(pieces) < rooms:
        box = pieces.pop(int(np.argmax([np.prod(high - low) * rng.uniform(0.6, 1) for low, high in pieces])))
        axis, first, second = int(np.argmax(box[1] - box[0])), box.copy(), box.copy()
        first[1, axis] = second[0, axis] = np.interp(rng.uniform(0.35, 0.65), (0, 1), box[:, axis])
        pieces += [first, second]
    boxes = np.array(sorted(pieces, key=lambda box: -np.prod(box[1] - box[0])))

    shared = []
    for pair in combinations(range(rooms), 2):
        for axis in (0, 1):
            low, high = boxes[pair, 0, 1 - axis].max(), boxes[pair, 1, 1 - axis].min()
            for first_room, second_room in (pair, pair[::-1]):
                if high > low and boxes[first_room, 1, axis] == boxes[second_room, 0, axis]:
                    shared.append(((first_room, second_room), axis, boxes[first_room, 1, axis], low, high))

    walls, wing, spare_doors, shut = [], np.arange(rooms), rng.uniform(0, 0.7), rng.uniform(0, 0.6)
    for pair, axis, at, low, high in sorted(shared, key=lambda wall: (wall[4] - wall[3] < 1.2, rng.random())):
        opened = wing[pair[0]] != wing[pair[1]] or (high - low > 1.2 and rng.random() < spare_doors)
        wing[wing == wing[pair[0]]] = wing[pair[1]]
        door = (low + high) / 2 + rng.uniform(-0.5, 0.5) * max(0, high - low - 1.1) if opened else None
        loss = wall_loss * rng.uniform(0.8, 1.2)
        walls.append(Wall(pair, axis, at, low, high, loss, door, min(loss, 3) * (rng.random() < shut)))
    return Plan(boxes, tuple(walls))
