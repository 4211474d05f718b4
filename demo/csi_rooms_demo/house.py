"""A simulated house, and the one person in it."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from csi_rooms_simulator.capture import capture, header
from csi_rooms_simulator.home import Radio, random_home
from csi_rooms_simulator.radio import BRICK
from csi_rooms_simulator.tracks import Walker
from csi_rooms_simulator.trials import START, WALK_RATE

from .instance import Device, Kind

type Furnishing = Sequence[Mapping[str, Kind]]
"""Each room's devices by name. The rooms are the simulator's: Living room, Kitchen, Bedroom, Office and so on."""

FURNISHING: Furnishing = (
    {"Floor lamp": "light", "Reading light": "light", "Sofa speaker": "satellite", "TV plug": "switch"},
    {"Hob light": "light", "Pendant": "light", "Worktop speaker": "satellite", "Kettle plug": "switch"},
    {"Bedside lamp": "light", "Wardrobe light": "light", "Bedside speaker": "satellite", "Blanket plug": "switch"},
    {"Desk lamp": "light", "Desk speaker": "satellite", "Printer plug": "switch"},
)
KNOWN = ("TV plug", "Kettle plug", "Blanket plug")
"""One device in each room but the last, which is left for the panel to ask about."""
HOURS = 3
"""Of the past: enough to place the others from those."""
SEED = 3
STONE = replace(BRICK, wall_loss=15)
"""Thick walls make this an easy house, so that every run tells the same story."""
STAY = 20
"""Seconds in each room, when no walk says where to go."""


class House:
    """Its person strolls from room to room, or follows a guided walk."""

    def __init__(
        self, furnishing: Furnishing = FURNISHING, seed: int = SEED, radio: Radio = "bfi", receivers: int = 1
    ) -> None:
        self.home = random_home(seed, [len(room) for room in furnishing], radio, receivers, STONE)
        self._rng = np.random.default_rng(seed)
        self._walker = Walker(self.home.plan, 0, time.time(), self._rng)
        self._stays_until = 0.0
        self._guided = False
        self._room: int | None = None
        self._names = [name.casefold() for name in self.home.plan.names]
        self._given: dict[str, int] = {}
        self._kinds = {name: kind for room in furnishing for name, kind in room.items()}
        self._macs = dict(zip(self._kinds, self.home.rooms, strict=True))
        self.rooms = dict(zip(self._kinds, self.home.rooms.values(), strict=True))
        """The true room of each device, by name."""

    def devices(self, known: Sequence[str] = ()) -> list[Device]:
        """The devices for Home Assistant. Only those in `known` have an area."""
        return [
            Device(name, kind, self._macs[name], self.rooms[name] if name in known else None)
            for name, kind in self._kinds.items()
        ]

    def lights(self, room: str) -> set[str]:
        """The names of the lights that are truly in a room."""
        return {name for name, kind in self._kinds.items() if kind == "light" and self.rooms[name] == room}

    def write_past(self, path: Path, hours: float) -> None:
        """Writes a capture of someone going about the house, never long in one room."""
        plan, end = self.home.plan, START + hours * 3600
        resident = Walker(plan, 0, START, self._rng)
        while resident.now < end:
            for room in self._rng.permutation(len(self._names)).tolist():
                resident.enter(room)
                resident.wander(self._rng.uniform(40, 160), pause=2)
                resident.stay(self._rng.uniform(0, 120), 0.05)
        self.home.bodies[:] = [resident.track()]
        with path.open("wb") as file:
            file.write(self.header())
            file.writelines(capture(self.home, START, end))

    def header(self) -> bytes:
        """What a stream of `frames` starts with."""
        return header(self.home)

    def follow(self, *, guided: bool, area: str | None) -> None:
        """On a guided walk, the person walks about the room of that area's name, or else keeps still."""
        self._guided, self._room = guided, None if area is None else self._room_for(area.casefold())

    def _room_for(self, name: str) -> int | None:
        """A name that no room has goes to the last room that is still free, if any is."""
        if name not in self._given:
            free = [room for room in range(len(self._names)) if room not in self._given.values()]
            if name in self._names:
                self._given[name] = self._names.index(name)
            elif free:
                self._given[name] = free[-1]
        return self._given.get(name)

    def frames(self, start: int, end: int) -> bytes:
        """The frames of these seconds."""
        self.advance(start, end)
        return b"".join(capture(self.home, start, end))

    def advance(self, start: int, end: int) -> None:
        """Moves the person, and sets the devices' rates, for these seconds."""
        walker, room = self._walker, self._room
        if not self._guided:
            room = walker.room
            if start >= self._stays_until:
                room, self._stays_until = int(self._rng.integers(len(self._names))), start + STAY
        if room is not None:
            if room != walker.room or walker.now < start:
                self._walker = walker = Walker(self.home.plan, room, start, self._rng)
            walker.wander(end + 1 - walker.now)
        self.home.bodies[:] = [] if room is None else [walker.track()]
        for device in self.home.devices:
            device.rate = WALK_RATE if self._guided else 1
