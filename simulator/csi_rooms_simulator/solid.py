"""The radio channel in three dimensions: storeys, heights, walls with a thickness, and antennas with a blind axis.

A signal goes straight, by one mirror-like bounce, and as a diffuse field that leaks from room to room. A body
scatters whatever reaches it, and shades the straight and the bounced paths. The diffuse field is a Rayleigh channel
with a few taps, whose power in each room follows from a balance of what enters, leaks and is absorbed.
"""

from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from .plan import DOOR_WIDTH, Plan, Points
from .radio import LIGHT, SUBCARRIER_SPACING, Channel, Listener, Paths, Physics, phasor

type Floats = NDArray[np.floating]

CEILING_METRES, STOREY_METRES, DOOR_METRES, BODY_METRES = 2.5, 2.75, 2.05, 1.75
WALL_METRES = 0.1
"""A wall's thickness. A spot less than half of this from a room's edge is inside the wall."""
TABLE_METRES = 0.9
"""The height of a spot that has none of its own."""
TRUNK_METRES = (0.55, 1.45)
"""The heights between which a body scatters most."""
BODY_SHARE_AT_1_M = 0.1
"""The share of the diffuse field's directions that a body hides from an antenna."""
TAPS = np.array([0.25, 0.9, 2.2])
"""The diffuse field's detours, as multiples of the mean: the thirds of an exponential delay profile."""
MAX_BOUNCES = 6
"""The strongest bounced paths of a link that are followed. The diffuse field stands for the others."""
_PROBES = 0.6 * np.vstack([np.eye(3), -np.eye(3)])
"""From an antenna. The rooms in which these end are those that it feeds, through a wall or floor that it is on."""


@dataclass(frozen=True)
class Structure:
    """What differs between buildings in three dimensions, besides their `Physics`."""

    floor_loss: float
    """In dB, between storeys."""
    slant: float
    """From 0 to 1: how fully a wall's loss grows with the length of a slanting path inside it."""
    outer_reflection: float
    """The share of a path's amplitude that the outer walls return. Foil and metal cladding return nearly all."""
    absorption: float
    """What a room absorbs of the diffuse field, against what a metre of opening lets out, per metre of its size."""
    decay: float
    """The exponent with which the diffuse field weakens with distance."""
    blindness: float
    """The share of an antenna's power that is missing along its axis."""
    tilt: float
    """How far antennas' axes stray from the vertical: 0 for not at all, and 3 for anywhere."""


class Antenna(NamedTuple):
    """An antenna's place and axis, its diffuse power in each room, and how it reaches a body in each cell."""

    place: Floats
    axis: Floats
    rooms: Floats
    lengths: Floats
    straight: Floats
    diffuse: Floats
    near: Floats
    """The straight path's power, against that at 1 m."""
    seed: int


class SolidBuilding:
    """A plan of one or two storeys, with its physics. A `place` is (x, y, z), with the storeys above each other."""

    def __init__(self, plan: Plan, physics: Physics, structure: Structure, rng: np.random.Generator) -> None:
        self.plan, self.physics, self.structure = plan, physics, structure
        self.cells = self.place(plan.cells, 0)
        self._cell_rooms = plan.room_of(plan.cells)
        self._seed, self._ripples = int(rng.integers(1 << 31)), rng.normal(0, 1.2, (3, 6))
        self._antennas: dict[bytes, Antenna] = {}
        self._fields: dict[tuple[bytes, bytes, int], tuple[Channel, Channel]] = {}
        low = self.place(plan.boxes[:, 0], 0)
        self.boxes = np.stack([low, low + np.c_[np.ptp(plan.boxes, axis=1), np.full(len(low), CEILING_METRES)]], 1)
        """(rooms, 2, 3)."""

        rows, leak = [], np.zeros((len(low), len(low)))
        for wall in plan.walls:
            shift = plan.boxes[wall.rooms[0], 0] - low[wall.rooms[0], :2]
            across, along = shift[wall.axis], shift[1 - wall.axis]
            door = np.nan if wall.door is None else wall.door - along
            floor = low[wall.rooms[0], 2]
            rows.append((wall.at - across, wall.low - along, wall.high - along, floor, wall.loss, door, wall.door_loss))
            opening = 0 if wall.door is None else DOOR_WIDTH * 10 ** (-wall.door_loss / 10)
            leak[wall.rooms] = leak[wall.rooms[::-1]] = (wall.high - wall.low) * 10 ** (-wall.loss / 10) + opening
        self._wall_axes = np.array([wall.axis for wall in plan.walls], np.intp)
        self._walls = np.array(rows, np.float32).reshape(-1, 7).T[..., None]
        if plan.stairs:
            overlap = np.minimum(self.boxes[:, None, 1], self.boxes[:, 1]) - np.maximum(low[:, None], low)
            shared = overlap[..., :2].clip(0).prod(-1) * (overlap[..., 2] < 0)
            leak += shared / CEILING_METRES * 10 ** (-structure.floor_loss / 10)
            leak[plan.stairs.rooms, plan.stairs.rooms[::-1]] += DOOR_WIDTH
        absorbed = structure.absorption * np.ptp(plan.boxes, axis=1).sum(1)
        balance = np.linalg.inv(np.diag(absorbed + leak.sum(1)) - leak)
        self._diffuse = balance * physics.diffuse / balance.diagonal().mean()

    def listener(self, spot: Points, antennas: int, subcarriers: NDArray[np.integer], carrier: float) -> Listener:
        """A receiver on this spot. `carrier` is in Hz."""
        return _SolidReceiver(self, spot, antennas, 2 * np.pi * (carrier + subcarriers * SUBCARRIER_SPACING) / LIGHT)

    def place(self, spots: Points, height: float = TABLE_METRES) -> Floats:
        """Where spots of the plan are in space. `height` is for those that have none."""
        upstairs, shift = self.plan.upstairs(spots), self.plan.stairs.shift if self.plan.stairs else 0
        heights = (spots[..., 2] if spots.shape[-1] > 2 else height) + STOREY_METRES * upstairs
        return np.stack([spots[..., 0] - shift * upstairs, spots[..., 1], heights], -1).astype(np.float32)

    def reach(self, starts: Points, ends: Points) -> NDArray[np.float64]:
        """(starts, ends): amplitude, relative to that of a free path of 1 m."""
        antennas, cells = map(self.antenna, starts), self.plan.cell_of(ends)
        return np.array([np.hypot(own.straight[cells], own.diffuse[cells]) for own in antennas], float)

    def passed(self, starts: Floats, ends: Floats) -> Floats:
        """For (paths, 3) or (1, 3) places: the share of each straight path's amplitude that walls and floors pass."""
        at, low, high, floor, loss, door, door_loss = self._walls
        starts, run, axes = starts.T, (ends - starts).T, self._wall_axes
        slants = 1 + self.structure.slant * ((np.sqrt((run**2).sum(0)) / (np.abs(run) + 1e-6)).clip(1, 3) ** 0.7 - 1)
        before = starts[axes] - at
        half = np.float32(WALL_METRES / 2)
        depth = np.abs((before + run[axes]).clip(-half, half) - before.clip(-half, half)) / WALL_METRES
        share = (-before / (run[axes] + np.float32(1e-9))).clip(0, 1)
        along, height = starts[1 - axes] + share * run[1 - axes], starts[2] + share * run[2] - floor
        depth *= (low <= along) & (along < high) & (height >= 0) & (height < STOREY_METRES)
        in_door = (np.abs(along - door) < DOOR_WIDTH / 2) & (height < DOOR_METRES)
        lost = (depth * np.where(in_door, door_loss, loss * slants[axes])).sum(0)
        slab = (CEILING_METRES + STOREY_METRES) / 2
        lost += ((starts[2] < slab) != (starts[2] + run[2] < slab)) * self.structure.floor_loss * slants[2]
        return np.asarray(10 ** (-lost / 20))

    def gain(self, axis: Floats, runs: Floats) -> Floats:
        """An antenna's amplitude in each of these (paths, 3) directions."""
        return np.asarray(np.sqrt(1 - self.structure.blindness * (runs @ axis) ** 2 / ((runs**2).sum(1) + 1e-6)))

    def diffuse(self, room_power: Floats, lengths: Floats) -> Floats:
        """The diffuse field's amplitude. It equals the room's mean at about 3 m from the antenna."""
        return np.asarray(np.sqrt(room_power * (np.hypot(lengths, 2) / 3.6) ** -self.structure.decay))

    def antenna(self, spot: Points) -> Antenna:
        """The antenna on this spot, which is the same whenever it is asked for."""
        if (key := spot.tobytes()) in self._antennas:
            return self._antennas[key]
        rng = np.random.default_rng([self._seed, seed := crc32(key)])
        place, axis = self.place(spot), np.array([0, 0, 1]) + rng.normal(0, self.structure.tilt, 3)
        axis = (axis / np.linalg.norm(axis)).astype(np.float32)

        probes = (place + _PROBES)[:, None]
        inside = ((self.boxes[:, 0] <= probes) & (probes <= self.boxes[:, 1])).all(2)
        fed = self.passed(place[None], probes[:, 0]) ** 2 @ inside / len(probes)
        fed[self.plan.room_of(spot)] += (1 - fed.sum()) / 2  # the other half is lost in the wall, or out of doors
        rooms = self._diffuse @ fed

        nearest = self.cells.copy()
        nearest[:, 2] += (place[2] - nearest[:, 2]).clip(*TRUNK_METRES)
        lengths = np.hypot(np.linalg.norm(nearest - place, axis=1), self.physics.height)
        patches = (phasor(rng.uniform(0, 7, 6)) @ phasor(self.cells @ self._ripples).T).real / np.sqrt(3)
        patches = 10 ** (self.physics.patchiness * patches / 20)
        straight = self.passed(place[None], nearest) * self.gain(axis, nearest - place)
        straight *= lengths ** (-self.physics.exponent / 2) * patches
        diffuse = self.diffuse(rooms[self._cell_rooms], lengths) * patches
        near = (straight**2).astype(np.float32)
        return self._antennas.setdefault(key, Antenna(place, axis, rooms, lengths, straight, diffuse, near, seed))

    def rayleigh(self, shape: tuple[int, ...], wavenumbers: Floats, antennas: int, *seed: int) -> Channel:
        """(*shape, subcarriers * antennas): channels of mean power 1 with this building's spread of delays."""
        rng = np.random.default_rng([self._seed, *seed])
        taps = rng.standard_normal((*shape, 2 * len(TAPS) * antennas), np.float32).view(np.complex64)
        delays = phasor(np.outer(TAPS * self.physics.detour, -wavenumbers)) / np.float32(np.sqrt(2 * len(TAPS)))
        return np.asarray(taps @ np.kron(delays, np.eye(antennas, dtype=np.float32)))

    def fields(self, spot: Points, wavenumbers: Floats, antennas: int) -> tuple[Channel, Channel]:
        """(cells, subcarriers * antennas): the straight and the diffuse channel between a spot and each cell."""
        if (key := (spot.tobytes(), wavenumbers.tobytes(), antennas)) not in self._fields:
            own = self.antenna(spot)
            straight = _arrivals(own.lengths, self.cells - own.place, wavenumbers, antennas)
            diffuse = self.rayleigh((len(self.cells),), wavenumbers, antennas, own.seed) * straight
            sizes = np.array([own.straight, own.diffuse], np.float32)[..., None]
            self._fields[key] = straight * sizes[0], diffuse * sizes[1]
        return self._fields[key]

    def shade(self, starts: Floats, ends: Floats) -> Floats:
        """(cells, paths): the share of each straight path's amplitude that a body in each cell takes."""
        run_x, run_y, run_z = (ends - starts).T[..., None]
        x, y, z = self.cells.T[:, None] - starts.T[..., None]
        along = ((x * run_x + y * run_y) / (run_x**2 + run_y**2 + 1e-6)).clip(0, 1)
        height = along * run_z - z
        apart = (x - along * run_x) ** 2 + (y - along * run_y) ** 2 + (height - BODY_METRES + 0.2).clip(0) ** 2
        apart = np.minimum(apart / (2 * self.physics.shadow_width**2), 30)
        return np.asarray(self.physics.shadow * np.exp(-apart) * (height > -0.05)).T


def _arrivals(lengths: Floats, runs: Floats, wavenumbers: Floats, antennas: int) -> Channel:
    """(paths, subcarriers * antennas): the phases of paths of these lengths that arrive from these directions."""
    delays = phasor(np.outer(lengths, -wavenumbers))
    if antennas == 1:
        return delays
    bearings = runs @ [0.8, 0.6, 0] / (np.linalg.norm(runs, axis=1) + 1e-6)
    return (delays[..., None] * phasor(np.pi * np.outer(bearings, range(antennas)))[:, None]).reshape(len(runs), -1)


class _SolidReceiver(Listener):
    def __init__(self, building: SolidBuilding, spot: Points, antennas: int, wavenumbers: Floats) -> None:
        self.plan, self._building, self._spot = building.plan, building, spot
        self._antennas, self._wavenumbers = antennas, wavenumbers
        self._straight, self._diffuse = building.fields(spot, wavenumbers, antennas)

    def from_cells(self, cells: NDArray[np.int64]) -> tuple[Channel, Channel]:
        return self._straight[cells], self._diffuse[cells]

    def paths(self, spot: Points) -> Paths:
        building, physics = self._building, self._building.physics
        sender, own = building.antenna(spot), building.antenna(self._spot)
        turns, reflections = self._bounces(spot, sender.place, own.place)
        starts, ends = np.broadcast_to(sender.place, turns.shape), np.broadcast_to(own.place, turns.shape)
        lengths = np.linalg.norm(turns - starts, axis=1) + np.linalg.norm(ends - turns, axis=1)
        sizes = building.passed(np.vstack([starts, turns]), np.vstack([turns, ends])).reshape(2, -1).prod(0)
        sizes *= reflections * building.gain(sender.axis, turns - starts) * building.gain(own.axis, turns - ends)
        sizes *= np.maximum(lengths, 0.3) ** (-physics.exponent / 2)
        kept = np.r_[0, 1 + np.argsort(-sizes[1:])[:MAX_BOUNCES]]
        rays = _arrivals(lengths[kept], (turns - ends)[kept], self._wavenumbers, self._antennas)
        rays *= sizes[kept, None]

        shades = building.shade(np.vstack([starts[kept], turns[kept]]), np.vstack([turns[kept], ends[kept]]))
        shadows = -np.maximum(shades[:, : len(kept)], shades[:, len(kept) :]) @ rays.view(np.float32)
        seeds = sorted([sender.seed, own.seed])
        diffuse = building.rayleigh((), self._wavenumbers, self._antennas, *seeds)
        diffuse *= building.diffuse(sender.rooms[self.plan.room_of(self._spot)], lengths[0])
        lit = np.add(*building.fields(spot, self._wavenumbers, 1)).repeat(self._antennas, 1)
        body_echoes = np.float32(physics.echo) * lit * (self._straight + self._diffuse)
        hidden = physics.shadow * BODY_SHARE_AT_1_M * (sender.near + own.near)
        shadows = shadows.astype(np.float32).view(np.complex64) - np.minimum(hidden, 0.6)[:, None] * diffuse
        return Paths(rays.sum(0) + diffuse, body_echoes, shadows)

    def _bounces(self, spot: Points, start: Floats, end: Floats) -> tuple[Floats, Floats]:
        """Where each path turns, and the share of its amplitude that goes on. The first is the straight path.

        The mirrors are the outer walls, and the walls, floors and ceilings of the rooms at both ends.
        """
        building, inner = self._building, self._building.physics.furniture
        mirrors = {
            (axis, round(float(building.boxes[room, side, axis]), 2), side): inner
            for room in (self.plan.room_of(spot), self.plan.room_of(self._spot))
            for side in (0, 1)
            for axis in range(3)
        }
        for axis in (0, 1):
            for side, at in enumerate((0, building.boxes[:, 1, axis].max())):
                mirrors[axis, round(float(at), 2), side] = building.structure.outer_reflection
        turns, reflections = [(start + end) / 2], [1.0]
        for (axis, at, side), reflection in mirrors.items():
            inwards = 1 - 2 * side
            face = at + inwards * WALL_METRES / 2 * (axis < 2)
            near, far = (start[axis] - face) * inwards, (end[axis] - face) * inwards
            if near > 0 and far > 0:
                turns.append(start + (end - start) * near / (near + far))
                turns[-1][axis] = face
                reflections.append(-reflection)
        return np.array(turns, np.float32), np.array(reflections, np.float32)
