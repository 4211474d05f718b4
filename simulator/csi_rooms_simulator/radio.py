"""The radio channel: static multipath, and bodies that both block and scatter it.

Two-dimensional. A signal reaches a spot straight, through walls, and as the diffuse field that fills each room.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .plan import DOOR_WIDTH, Plan, Points
from .tracks import Track

type Channel = NDArray[np.complex64]

LIGHT = 3e8
SUBCARRIER_SPACING = 312_500


@dataclass(frozen=True)
class Physics:
    """What differs between buildings."""

    wall_loss: float
    """In dB."""
    exponent: float
    """Of the loss with distance."""
    height: float
    """The usual difference in height between a body and an antenna, in metres."""
    diffuse: float
    """The diffuse field's power in a transmitter's room, relative to the straight path's at 1 m."""
    furniture: float
    """The strength of a static echo."""
    detour: float
    """The mean length that further bounces add to an echo's path, in metres."""
    echo: float
    """The strength of a body's echo."""
    bounced: float
    """The share of that echo's power that arrives by a detour."""
    shadow: float
    """The share of a path's amplitude that a body on it takes."""
    shadow_width: float
    patchiness: float
    """How unevenly an antenna covers its surroundings, in dB."""
    forward: float = 0.0
    """The strength, against the straight path's, of what a body on that path scatters onwards."""
    forward_width: float = 1.0
    """It fades over this many metres of detour."""


BRICK = Physics(
    wall_loss=10,
    exponent=2,
    height=0.7,
    diffuse=0.04,
    furniture=0.45,
    detour=4,
    echo=0.5,
    bounced=0.5,
    shadow=0.5,
    shadow_width=0.3,
    patchiness=0.7,
)
"""A middling home with brick walls."""


def random_physics(rng: np.random.Generator) -> Physics:
    """Anything from bare rays to reverberant rooms, since real homes will differ from any one setting."""

    def between(low: float, high: float) -> float:
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    return Physics(
        wall_loss=rng.uniform(3.5, 14),
        exponent=rng.uniform(1.7, 2.7),
        height=rng.uniform(0.3, 1.1),
        diffuse=between(0.0003, 0.15),
        furniture=between(0.2, 0.9),
        detour=between(0.5, 12),
        echo=between(0.15, 1.0),
        bounced=max(0, rng.uniform(-0.3, 0.8)),
        shadow=rng.uniform(0.15, 0.9),
        shadow_width=rng.uniform(0.2, 0.5),
        patchiness=between(0.2, 2.5),
    )


def phasor(radians: NDArray[np.floating]) -> Channel:
    """Like `np.exp(1j * radians)`, and many times faster."""
    radians, turned = radians.astype(np.float32), np.empty(radians.shape, np.complex64)
    turned.real, turned.imag = np.cos(radians), np.sin(radians)
    return turned


def _distances(starts: Points, ends: Points) -> NDArray[np.float64]:
    return np.hypot(starts[:, None, 0] - ends[:, 0], starts[:, None, 1] - ends[:, 1])


class Building:
    """A plan with its physics and furniture."""

    def __init__(self, plan: Plan, physics: Physics, rng: np.random.Generator) -> None:
        self.plan, self.physics = plan, physics
        rooms = len(plan.boxes)
        self.furniture = np.vstack([plan.spots(room, int(rng.integers(3, 9)), rng, 0.05) for room in range(rooms)])
        self.strengths = physics.furniture * rng.normal(0, 0.7, (len(self.furniture), 2)) @ [1, 1j]
        self.detours = rng.exponential(physics.detour, len(self.furniture))
        self.body_detours = rng.exponential(physics.detour, len(plan.cells))
        self._ripples = rng.normal(0, 1.2, (2, 6))

        # Diffuse power leaks between rooms in proportion to what their shared wall and door let through.
        leak = np.zeros((rooms, rooms))
        for wall in plan.walls:
            door = 0 if wall.door is None else DOOR_WIDTH * 10 ** (-wall.door_loss / 10)
            leak[wall.rooms] = leak[wall.rooms[::-1]] = (wall.high - wall.low) * 10 ** (-wall.loss / 10) + door
        absorption = np.ptp(plan.boxes, axis=1).sum(1)
        self._diffuse = np.linalg.inv(np.diag(absorption + leak.sum(1)) - leak) * 8 * physics.diffuse

    def listener(self, spot: Points, antennas: int, subcarriers: NDArray[np.integer], carrier: float) -> Listener:
        """A receiver on this spot. `carrier` is in Hz."""
        return Receiver(self, spot, antennas, subcarriers, carrier)

    def reach(self, starts: Points, ends: Points) -> NDArray[np.float64]:
        """(starts, ends): amplitude, relative to that of a free path of 1 m."""
        plan, physics = self.plan, self.physics
        patches = (phasor(7 * starts @ self._ripples) @ phasor(ends @ self._ripples).T).real / np.sqrt(3)
        straight = np.hypot(_distances(starts, ends), physics.height) ** -physics.exponent
        straight *= 10 ** ((physics.patchiness * patches - plan.loss(starts, ends)) / 10)
        return np.asarray(np.sqrt(straight + self._diffuse[plan.room_of(starts)][:, plan.room_of(ends)]))

    def shade(self, starts: Points, ends: Points) -> NDArray[np.float32]:
        """(cells, paths): the share of each straight path's amplitude that a body in each cell takes."""
        run_x, run_y = (ends - starts).T.astype(np.float32)
        x, y = self.plan.cells.T[..., None].astype(np.float32) - starts.T[:, None].astype(np.float32)
        along = np.clip((x * run_x + y * run_y) / (run_x**2 + run_y**2 + 1e-9), 0, 1)
        apart = ((x - along * run_x) ** 2 + (y - along * run_y) ** 2) / (2 * self.physics.shadow_width**2)
        return np.asarray(self.physics.shadow * np.exp(-np.minimum(apart, 30)))

    def onwards(self, start: Points, end: Points) -> NDArray[np.float32]:
        """(cells,): the share of the straight path's amplitude that a body in each cell scatters onwards."""
        ends, plan, physics = np.array([start, end]), self.plan, self.physics
        detour = _distances(ends, plan.cells).sum(0) - np.hypot(*(end - start))
        walls = np.maximum(plan.loss(ends, plan.cells).sum(0) - plan.loss(ends[:1], ends[1:])[0], 0)
        return np.asarray(physics.forward * np.exp(-detour / physics.forward_width) * 10 ** (-walls / 20), np.float32)


class Paths(NamedTuple):
    """One link's channel in a still home, and what an adult in each cell adds to it."""

    still: Channel
    body_echoes: Channel
    """(cells, ...). Its phase turns as the body sways."""
    shadows: Channel
    """(cells, ...)."""


class Listener(ABC):
    """A receiver's row of antennas, half a wavelength apart. Channels are flat: (..., subcarriers * antennas)."""

    plan: Plan

    @abstractmethod
    def paths(self, spot: Points) -> Paths:
        """The link from a device that stands on this spot."""

    @abstractmethod
    def from_cells(self, cells: NDArray[np.int64]) -> tuple[Channel, Channel]:
        """For a device that is carried in each of these cells: the straight path, and all other paths together."""

    def fixed(self, spot: Points, bodies: Sequence[Track], times: NDArray[np.float64], seed: list[int]) -> Channel:
        """The channel from a device that stands on this spot, while these bodies move."""
        (still, body_echoes, shadows), rng = self.paths(spot), np.random.default_rng(seed)
        channel = np.tile(still, (len(times), 1))
        for body in bodies:
            points, sways = body.at(times)
            here = np.flatnonzero(sways >= 0)
            cell, sways = self.plan.cell_of(points[here]), sways[here]
            swell, phase = rng.standard_normal((2, len(here)), np.float32) * np.array(
                [np.minimum(sways, 1), sways], np.float32
            )
            change = (body_echoes * body.size).take(cell, 0)
            change *= (np.exp(swell / 3) * phasor(phase))[:, None]
            change += (shadows * body.size).take(cell, 0)
            channel[here if len(here) < len(times) else slice(None)] += change
        return channel

    def carried(self, carrier: Track, times: NDArray[np.float64], seed: list[int]) -> Channel:
        """The channel from a device that goes along this track: NaN while it is out of the home."""
        points, sways = carrier.at(times)
        cells, which = np.unique(self.plan.cell_of(points), return_inverse=True)
        straight, echoes = self.from_cells(cells)
        turn = np.exp(1j * np.nan_to_num(sways) * np.random.default_rng(seed).standard_normal(len(times)))
        turn[np.isnan(sways)] = np.nan
        return np.asarray(straight[which] + echoes[which] * turn[:, None], np.complex64)


class Receiver(Listener):
    """A listener in a flat `Building`."""

    def __init__(
        self, building: Building, spot: Points, antennas: int, subcarriers: NDArray[np.integer], carrier: float
    ) -> None:
        self.building, self.plan, self.spot, self.antennas = building, building.plan, spot[None], antennas
        self._wavenumbers = 2 * np.pi * (carrier + subcarriers * SUBCARRIER_SPACING) / LIGHT
        self._from_cells = self._arrivals(building.plan.cells)
        bounced = building.physics.bounced
        self._from_cells *= (1 - bounced) ** 0.5 + bounced**0.5 * self._delays(building.body_detours)
        self._from_furniture = self._arrivals(building.furniture) * self._delays(building.detours)
        self._from_furniture *= building.strengths[:, None]
        self._shade = building.shade(building.furniture, self.spot)

    def _delays(self, lengths: NDArray[np.float64]) -> Channel:
        return np.repeat(phasor(lengths[..., None] * -self._wavenumbers), self.antennas, axis=-1)

    def _arrivals(self, points: Points) -> Channel:
        """The channel along the last leg, from each point."""
        lengths = _distances(self.spot, points)[0]
        bearings = (points - self.spot) @ [0.8, 0.6] / (lengths + 1e-9)
        steering = np.tile(phasor(np.pi * np.outer(bearings, range(self.antennas))), len(self._wavenumbers))
        legs = self.building.reach(self.spot, points).T * self._delays(lengths) * steering
        return np.asarray(legs, np.complex64)

    def _paths(self, spots: Points) -> tuple[Channel, Channel]:
        """From each spot: the straight path, and the (spots, furniture, ...) paths by way of the furniture."""
        furniture = self.building.furniture
        first = self.building.reach(spots, furniture)[..., None] * self._delays(_distances(spots, furniture))
        return self._arrivals(spots), (first * self._from_furniture).astype(np.complex64)

    def paths(self, spot: Points) -> Paths:
        building, cells = self.building, self.building.plan.cells
        (straight,), (echoes,) = self._paths(spot[None])
        passed = (1 - self._shade) * (1 - building.shade(spot[None], building.furniture))
        shadows = (passed - 1) @ echoes - building.shade(spot[None], self.spot) * straight
        first = (building.physics.echo * building.reach(spot[None], cells).T).astype(np.float32)
        body_echoes = first * self._delays(_distances(spot[None], cells)[0]) * self._from_cells
        body_echoes += building.onwards(spot, self.spot[0])[:, None] * straight
        return Paths((straight + echoes.sum(0)).astype(np.complex64), body_echoes, shadows)

    def from_cells(self, cells: NDArray[np.int64]) -> tuple[Channel, Channel]:
        straight, echoes = self._paths(self.building.plan.cells[cells])
        return straight, echoes.sum(1)
