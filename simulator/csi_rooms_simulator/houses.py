"""Houses in three dimensions, fitted out as real ones are, and heard by ESPHome nodes or by a collector's radios."""

from dataclasses import replace

import numpy as np

from .home import Device, Home, Radio, mac_address
from .plan import CELL, Plan, Points, Stairs, divide
from .radio import Physics
from .solid import CEILING_METRES, WALL_METRES, SolidBuilding, Structure

MAX_ROOMS_ON_ONE_STOREY = 10
MOUNTS = {
    # Metres from the middle of the nearest wall, or None for anywhere in the room; and metres above the floor.
    "plug": ((WALL_METRES / 2 + 0.02, 0.15), (0.2, 0.45)),
    "relay": ((WALL_METRES / 4, WALL_METRES / 2 + 0.01), (0.9, 1.3)),
    "bulb": (None, (CEILING_METRES - 0.5, CEILING_METRES - 0.05)),
    "lamp": (None, (0.5, 1.6)),
    "shelf": ((0.15, 0.6), (0.4, 2.0)),
}
BEACON_SECONDS = 0.1024


def _between(rng: np.random.Generator, low: float, high: float) -> float:
    """Evenly on a logarithmic scale."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _materials(rng: np.random.Generator) -> tuple[Physics, Structure]:
    """From plasterboard to concrete, with timber or concrete floors, and sometimes foil in the outer walls."""
    foil = rng.random() < 0.3
    physics = Physics(
        wall_loss=_between(rng, 2, 14),
        exponent=rng.uniform(1.9, 2.3),
        height=rng.uniform(0.3, 0.8),
        diffuse=_between(rng, 0.01, 0.25) if foil else _between(rng, 0.002, 0.1),
        furniture=rng.uniform(0.25, 0.65),
        detour=_between(rng, 3, 15) if foil else _between(rng, 1.5, 8),
        echo=_between(rng, 0.12, 0.8),
        bounced=0,
        shadow=min(0.95, rng.uniform(0.1, 1.1)),
        shadow_width=rng.uniform(0.18, 0.4),
        patchiness=_between(rng, 0.5, 3.5),
    )
    structure = Structure(
        floor_loss=rng.uniform(1.5, 7) if rng.random() < 0.65 else rng.uniform(10, 22),
        slant=rng.uniform(0, 0.7),
        outer_reflection=0.9 if foil else rng.uniform(0.25, 0.55),
        absorption=_between(rng, 0.5, 1.5) if foil else _between(rng, 0.8, 3),
        decay=rng.uniform(0.3, 1.8),
        blindness=float(rng.choice([0, 0.5, 0.9])),
        tilt=float(rng.choice([0, 0.5, 3])),
    )
    return physics, structure


def house_plan(rooms: int, storeys: int, open_rooms: int, wall_loss: float, rng: np.random.Generator) -> Plan:
    """One or two storeys on the same outline. Up to `open_rooms` on the ground floor have no walls between them."""
    below = rooms if storeys == 1 else (rooms + int(rng.random() < 0.3)) // 2
    area, aspect = rooms / storeys * rng.uniform(10, 22), rng.uniform(1, 1.8)
    outline = np.array([[0, 0], [np.sqrt(area * aspect), np.sqrt(area / aspect)]])
    ground = divide(outline, below, wall_loss, rng)
    space = {0}
    for _ in range(open_rooms - 1):
        space |= next((set(way.rooms) for way in ground.passages if len(space & set(way.rooms)) == 1), set())
    walls = tuple(replace(wall, loss=0, door_loss=0) if set(wall.rooms) <= space else wall for wall in ground.walls)
    if storeys == 1:
        return Plan(ground.boxes, walls)
    shift = np.array([(outline[1, 0] // CELL + 1) * CELL, 0])
    upper = divide(outline + shift, rooms - below, wall_loss, rng)
    walls += tuple(replace(wall, rooms=(wall.rooms[0] + below, wall.rooms[1] + below)) for wall in upper.walls)
    foot = ground.spots(start := int(rng.integers(below)), 1, rng)[0]
    stairs = Stairs((start, below + int(upper.room_of(foot + shift))), foot, float(shift[0]))
    return Plan(np.vstack([ground.boxes, upper.boxes]), walls, stairs)


def mounted(plan: Plan, room: int, mount: str, rng: np.random.Generator) -> Points:
    """A spot, with its height, for one of `MOUNTS`."""
    from_wall, heights = MOUNTS[mount]
    spot = plan.spots(room, 1, rng, 0.3)[0]
    if from_wall:
        side, axis = rng.integers(2, size=2)
        spot[axis] = plan.boxes[room, side, axis] + rng.uniform(*from_wall) * (1 - 2 * side)
    elif mount == "bulb" and rng.random() < 0.5:
        spot = (spot + plan.boxes[room].sum(0)) / 3  # near the middle of the ceiling
    return np.append(spot, rng.uniform(*heights))


def random_house(
    seed: int,
    rooms: int,
    receivers: int = 1,
    radio: Radio = "esp32",
    *,
    storeys: int | None = None,
    open_rooms: int | None = None,
    access_points: int = 0,
    devices_a_room: float | None = None,
) -> Home:
    """An empty house. Whatever is None is left to chance. Receivers go to different rooms as far as there are any.

    With `access_points`, the receivers are nodes: each is also a device, and hears only its own access point's channel.
    """
    rng = np.random.default_rng([seed, 7])
    physics, structure = _materials(rng)
    tall, opened = rng.random() < 0.45 or rooms > MAX_ROOMS_ON_ONE_STOREY, int(rng.choice([0, 2, 3], p=[0.7, 0.2, 0.1]))
    storeys, open_rooms = storeys or 1 + (tall and rooms > 3), opened if open_rooms is None else open_rooms
    plan = house_plan(rooms, storeys, open_rooms, physics.wall_loss, rng)

    sizes, usual = np.ptp(plan.boxes, axis=1).prod(1), rng.uniform(1.5, 3.4)
    counts = rng.poisson(((devices_a_room or usual) - 0.9) * sizes / sizes.mean()) + (rng.random(rooms) < 0.92)
    mix, best_snr, uneven_power = rng.dirichlet([3, 1, 3, 1.5, 1.5]), rng.uniform(20, 36), rng.uniform(0, 4)
    device_rooms = np.repeat(range(rooms), counts).tolist()
    spots = [mounted(plan, room, rng.choice(list(MOUNTS), p=mix), rng) for room in device_rooms]
    ranking = np.argsort(rng.random(rooms) - 0.5 * (np.arange(rooms) == 0))  # the first favours the living room
    order = np.resize(ranking, receivers).tolist()
    stands = [mounted(plan, room, rng.choice(["plug", "lamp", "shelf"]), rng) for room in order]
    points = [mounted(plan, room, "shelf", rng) for room in rng.permutation(rooms)[:access_points].tolist()]
    building = SolidBuilding(plan, physics, structure, rng)

    devices, sleepy, antennas = list[Device](), rng.choice([0, 0.2, 0.6]), int(rng.choice([2, 2, 3, 4]))
    for spot in spots + (stands if points else []):
        snr, power = rng.normal([best_snr, 0], [2, uneven_power]).tolist()
        device = Device(mac_address(len(devices) + 1), spot, antennas=antennas, best_snr=snr, power=power)
        device.doze = BEACON_SECONDS * rng.choice([1, 3, 3, 10]) * (rng.random() < sleepy and len(devices) < len(spots))
        if points:
            strengths = building.reach(np.array(points), spot[None])[:, 0] * rng.lognormal(0, 0.4, len(points))
            device.access_point = int(strengths.argmax())
        devices.append(device)
    nodes = {receiver: device.mac for receiver, device in enumerate(devices[len(spots) :])}
    noise, interference = rng.uniform(0.25, 1.1), rng.uniform(0, 0.35)
    return Home(seed, radio, building, devices, stands, [], noise, interference, points, nodes)
