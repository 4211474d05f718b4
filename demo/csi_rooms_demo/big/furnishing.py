"""What is in the big house: about 120 devices, of which under a third can be heard."""

import random
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from csi_rooms_simulator.home import mac_address

from ..instance import Device, Kind

LIGHTS = {
    "Living room": 13,
    "Kitchen": 9,
    "Dining room": 6,
    "Hall": 5,
    "Office": 5,
    "Laundry": 2,
    "Bedroom": 8,
    "Guest room": 5,
    "Nursery": 6,
    "Bathroom": 5,
    "Landing": 5,
}
"""By room: the six of the ground floor, and then the five upstairs."""
ROOMS = tuple(LIGHTS)
FUSE_BOX_ROOM = "Hall"
WITH_SATELLITE = ("Living room", "Kitchen", "Office", "Bedroom", "Guest room", "Nursery")
SORTS = {"bulb": 9, "wall relay": 5, "fuse box": 6, "channel": 6, "cloud": 4, "hue": 17, "zigbee": 16, "thread": 6}
"""How many of the lights are of each sort."""
PLUGS, SENSORS = 14, 26
TELLING_SHARE = 0.5
MISLEADING_LIGHTS = 4
HUBS = {"hue": "Bridge", "zigbee": "Coordinator"}
LATENCY_SECONDS = {"cloud": (1.2, 2.5), "hue": (0.1, 0.5), "zigbee": (0.1, 0.6), "thread": (0.1, 0.4)}
WIFI_LATENCY_SECONDS = (0.02, 0.2)
FITTINGS = ("ceiling", "lamp", "spot", "wall light", "pendant", "uplighter", "strip")

type Mount = Literal["plug", "relay", "bulb", "shelf"]


@dataclass(frozen=True)
class Fitting:
    """One device, and the truth about it."""

    device: Device
    room: str | None
    """The room that it serves, if it serves just one."""
    radio_room: str | None = None
    """Where its Wi-Fi radio is, if it has one."""
    mount: Mount = "shelf"


class _Furnisher:
    def __init__(self, seed: int) -> None:
        self._rng = random.Random(seed)
        self._names: Counter[str] = Counter()
        self.fittings: list[Fitting] = []

    def name(self, room: str, thing: str, product: str, *, misleading: bool = False) -> str:
        """A name with the room in it, or with another room, or the one that it came with."""
        if misleading:
            room = self._rng.choice([other for other in ROOMS if other != room])
        elif self._rng.random() >= TELLING_SHARE:
            return f"{product} {self._rng.getrandbits(24):06X}"
        self._names[name := f"{room} {thing}"] += 1
        return name if self._names[name] == 1 else f"{name} {self._names[name]}"

    def add(self, device: Device, room: str | None, radio_room: str | None = None, mount: Mount = "shelf") -> None:
        if radio_room:
            device = replace(device, mac=mac_address(sum(bool(one.radio_room) for one in self.fittings) + 1))
        self.fittings.append(Fitting(device, room, radio_room, mount))

    def add_lights(self) -> None:
        rng = self._rng
        rooms = [room for room, count in LIGHTS.items() for _ in range(count)]
        rng.shuffle(rooms)
        misleading = rng.sample(range(len(rooms)), MISLEADING_LIGHTS)
        sorts = [sort for sort, count in SORTS.items() for _ in range(count)]
        channels = 0
        for number, (room, sort) in enumerate(zip(rooms, sorts, strict=True)):
            relay = sort in ("wall relay", "fuse box", "channel")
            name = self.name(room, rng.choice(FITTINGS), "Relay" if relay else "Bulb", misleading=number in misleading)
            light = Device(
                name, "light", relay=relay, latency=rng.uniform(*LATENCY_SECONDS.get(sort, WIFI_LATENCY_SECONDS))
            )
            match sort:
                case "bulb":
                    self.add(light, room, room, "bulb")
                case "wall relay":
                    self.add(replace(light, model="Relay Mini"), room, room, "relay")
                case "fuse box":  # Only half of them give that away by their model.
                    self.add(
                        replace(light, model=("Relay DIN", "Relay Mini")[number % 2]), room, FUSE_BOX_ROOM, "relay"
                    )
                case "channel":
                    box = f"Double relay {channels // 2 + 1}"
                    if channels % 2 == 0:
                        self.add(Device(box, "box", model="Double relay"), None, room, "relay")
                    self.add(replace(light, model="Double relay", via=box, channel=channels % 2), room)
                    channels += 1
                case _:
                    self.add(replace(light, network=sort, via=HUBS.get(sort)), room)

    def add_others(self, kind: Kind, rooms: list[str], thing: str, mount: Mount | None) -> None:
        """Those with no `mount` are on Zigbee."""
        for room in rooms:
            device = Device(self.name(room, thing, thing.capitalize()), kind, model=f"Simulated {thing}")
            if mount:
                self.add(device, room, room, mount)
            else:
                self.add(replace(device, network="zigbee", via=HUBS["zigbee"]), room)


def furnish(seed: int) -> list[Fitting]:
    """The devices of one house. None has an area."""
    furnisher, rng = _Furnisher(seed), random.Random(f"rooms {seed}")
    for network, hub in HUBS.items():
        furnisher.add(Device(hub, "box", model="Hub", network=network), None)
    furnisher.add_lights()
    furnisher.add_others("satellite", list(WITH_SATELLITE), "speaker", "shelf")
    furnisher.add_others("switch", rng.choices(ROOMS, k=PLUGS), "plug", "plug")
    furnisher.add_others("motion", rng.choices(ROOMS, k=SENSORS), "sensor", None)
    return furnisher.fittings
