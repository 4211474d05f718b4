"""Homes of every sort, with their nuisances, lived in or walked through: what the engine is fitted and tried on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from csi_rooms_engine.types.records import ReceiverSite, Visit, Windows

from . import tracks
from .home import Home, Radio, mac_address, random_home
from .record import receiver_name, record

START = 1_800_000_000
RADIOS: tuple[Radio, ...] = ("bfi", "esp32", "rssi")
WALK_RATE = 5


class Pace(NamedTuple):
    """How a guided walk is made. The defaults are the product's, in a home whose pings are shared among many."""

    room_seconds: float = 45
    rate: float = 2
    """Frames a second from each device, as a multiple of its usual rate."""


@dataclass(frozen=True)
class Trial:
    """A home with what was measured in it. `visits` has every room: leave some out as needed."""

    home: Home
    people: list[tracks.Track]
    windows: list[Windows]
    visits: list[Visit]
    end: float

    @property
    def mobile(self) -> set[str]:
        return {device.mac for device in self.home.devices if device.carrier or len(device.moves) > 1}

    @property
    def rooms(self) -> dict[str, str]:
        """The truth, for the devices that stay put."""
        mobile = self.mobile
        return {mac: room for mac, room in self.home.rooms.items() if mac not in mobile}

    @property
    def sites(self) -> dict[str, ReceiverSite]:
        """Each receiver's room, and its address if it is a node."""
        home = self.home
        rooms = (home.plan.names[home.plan.room_of(spot)] for spot in home.receivers)
        return {receiver_name(at): ReceiverSite(home.nodes.get(at), room) for at, room in enumerate(rooms)}


def any_home(seed: int, sizes: Sequence[int] = (2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 9)) -> Home:
    """One of these numbers of rooms, some of them without a device, and one to three receivers."""
    rng = np.random.default_rng([seed, 2])
    rooms = int(rng.choice(sizes))
    shares = np.sort(rng.dirichlet(np.full(rooms, rng.uniform(1.5, 12))) * rng.uniform(0.6, 1.4, rooms))[::-1]
    counts = rng.multinomial(max(2, int(rooms * rng.uniform(0.6, 3.2))), shares / shares.sum())
    counts += rng.random(rooms) < 0.85
    radio, receivers = RADIOS[rng.choice(3, p=[0.37, 0.36, 0.27])], int(rng.choice([1, 2, 3], p=[0.74, 0.2, 0.06]))
    home = random_home(seed, counts.tolist(), radio, receivers)
    antennas = rng.choice([2, 3, 4], len(home.devices) if rng.random() < 0.4 else 1, p=[0.4, 0.4, 0.2])
    reporting = rng.choice([1, 1, 1, 0.5])
    for device, count in zip(home.devices, np.resize(antennas, len(home.devices)), strict=True):
        device.antennas, device.reports = int(count), rng.random() < reporting
    return home


def furnish_as_usual(home: Home) -> None:
    """What real homes favour: the receiver is in the main room, and plugs and switches are right on the walls."""
    rng, plan = np.random.default_rng([home.seed, 5]), home.plan
    home.receivers[0] = plan.spots(int(rng.random() < 0.3), 1, rng, 0.2)[0]
    for device in home.devices:
        if rng.random() < 0.5:
            box, (side, axis) = plan.boxes[plan.room_of(device.spot)], rng.integers(2, size=2)
            device.spot[axis] = box[side, axis] + rng.uniform(0.03, 0.2) * (1 - 2 * side)


def join_mesh(home: Home, points: int) -> None:
    """Each device talks to the strongest of this many access points, each in a room of its own."""
    rng = np.random.default_rng([home.seed, 6])
    spots = np.vstack([home.plan.spots(room, 1, rng, 0.2) for room in rng.permutation(len(home.plan.boxes))[:points]])
    for device in home.devices:
        device.peer = spots[
            (home.building.reach(device.spot[None], spots)[0] * rng.lognormal(0, 0.4, len(spots))).argmax()
        ]


def add_nuisances(home: Home, people: list[tracks.Track], start: float, end: float, rng: np.random.Generator) -> None:
    """Uneven rates, unsteady power, outages, a fan, a pet, and devices that do not stay put, each by chance."""
    plan, long = home.plan, end - start > 3600
    uneven, unsteady = rng.random() < 0.6, rng.choice([0, 0, 0.3, 0.8])
    for device in home.devices:
        device.jitter, device.drift = (rng.uniform(0, [2.5, 1]) * (rng.random(2) < unsteady)).tolist()
        device.rate *= float(np.exp(rng.uniform(-1.4, 0.3))) if uneven else 1
        device.rate *= rng.uniform(0.01, 0.2) if rng.random() < 0.04 else 1
        if rng.random() < 0.15:
            began = rng.uniform(start, end)
            device.outages.append((began, began + rng.uniform(0.03, 0.5) * (end - start)))
    if rng.random() < 0.6:
        home.bodies.append(tracks.fan(plan, start, end, rng))
    if rng.random() < 0.3:
        home.bodies.append(
            tracks.resident(plan, tracks.random_habits(plan, rng), start, end, rng, rng.uniform(0.1, 0.3))
        )

    def add_device(**traits: object) -> None:
        home.devices.append(replace(home.devices[0], mac=mac_address(len(home.devices) + 1), outages=[], **traits))  # type: ignore[arg-type]

    if people and rng.random() < 0.7:
        add_device(carrier=people[0])
    if long and rng.random() < 0.25:
        home.bodies.append(robot := tracks.vacuum(plan, start, end, rng))
        add_device(carrier=robot)
    if long and people and rng.random() < 0.3:
        moments = np.sort(rng.uniform(0.1, 0.9, int(rng.integers(2, 6)) * int(np.ceil((end - start) / tracks.DAY))))
        spots = [plan.spots(int(rng.integers(len(plan.boxes))), 1, rng)[0] for _ in moments]
        add_device(moves=list(zip((start + moments * (end - start)).tolist(), spots, strict=True)))


def trial(
    home: Home,
    hours: float,
    residents: int,
    walk: bool = False,
    messy: bool = False,
    skipped: int = 0,
    pace: Pace | None = None,
) -> Trial:
    """A guided walk, if asked for, and then this many hours of life with a motion sensor in every room.

    The walk leaves out `skipped` rooms, or all but one. Without a `pace`, it takes 25 to 75 s a room at `WALK_RATE`.
    """
    rng, plan = np.random.default_rng([home.seed, 3]), home.plan
    people, windows, visits, begins = [], [], [], float(START)
    if walk:
        order, still = rng.permutation(len(plan.boxes)).tolist(), rng.choice([5, 20, 60, 60])
        order = order[: max(1, len(order) - skipped)]
        seconds, haste = pace or (rng.uniform(25, 75), WALK_RATE)
        walker, spans = tracks.guided_walk(plan, order, START + still, seconds, rng, rng.choice([0, 0, 2]))
        late = rng.choice([0, 0, 1, 3]) * rng.standard_normal((len(spans), 2))
        visits += [
            Visit(a + da, b + db, plan.names[room], True) for (a, b, room), (da, db) in zip(spans, late, strict=True)
        ]
        begins = np.ceil(walker.times[-1] / 10) * 10
        home.bodies.append(walker)
        if rng.random() < 0.15:  # someone else stays in the home
            home.live_in(1, START, begins)[0].sways[:] *= rng.uniform(0, 0.3)
    end = begins + hours * 3600
    if hours:
        people = home.live_in(residents, begins, end)
        hold = rng.choice([0, 10, 30, 90])
        for room, name in enumerate(plan.names):
            visits += [Visit(*span, name) for span in tracks.sensor_spans(plan, people, room, hold, begins, end)]
    if messy:
        add_nuisances(home, people or home.bodies[: int(walk)], START, end, rng)
    if walk:
        hurried = replace(home, devices=[replace(device, rate=device.rate * haste) for device in home.devices])
        windows.append(record(hurried, START, begins, 2))
    windows += [
        record(home, at, min(at + tracks.DAY / 2, end)) for at in np.arange(begins, end, tracks.DAY / 2).tolist()
    ]
    return Trial(home, people, windows, visits, end)


def _make_odd(home: Home, rng: np.random.Generator, apart: float) -> None:
    """Each by chance: links that respond along their whole length, levels that say nothing of distance, and a mesh.

    With the chance `apart`, no two links share an end.
    """
    plan, layout = home.plan, rng.choice(["apart", "mesh", "star"], p=[apart, 0.15, 0.85 - apart])
    if rng.random() < (0.8 if layout == "apart" else 0.3):
        physics, forward, width = home.building.physics, rng.uniform(0.05, 0.5), np.exp(rng.uniform(-1.6, 0.7))
        echo = physics.echo * rng.choice([1, 1, 0.3])
        home.building.physics = replace(physics, forward=forward, forward_width=width, echo=echo)
    if layout == "mesh":
        join_mesh(home, int(rng.integers(2, 5)))
    uneven, astray = rng.choice([0, 7], p=[0.85, 0.15]), rng.choice([0, 0, 0.3])
    for device in home.devices:
        device.power += rng.normal(0, uneven)
        if layout == "apart":
            room = rng.integers(len(plan.boxes)) if rng.random() < astray else plan.room_of(device.spot)
            device.peer = plan.spots(int(room), 1, rng, 0.1)[0]


def tour(home: Home, minutes: float, rng: np.random.Generator) -> Trial:
    """A short recording in which one person goes from room to room, and nobody says which."""
    plan, still = home.plan, rng.uniform(0, 0.2) * minutes * 60
    order = np.concatenate([rng.permutation(len(plan.boxes)) for _ in range(rng.choice([1, 1, 2, 4]))]).tolist()
    seconds = (minutes * 60 - still) / len(order) - 8
    home.bodies.append(tracks.guided_walk(plan, order, START + still, seconds, rng, rng.choice([0, 0, 3, 10]))[0])
    return trial(home, minutes / 60, 0, messy=rng.random() < 0.3)


def any_trial(seed: int, odd: bool = False) -> Trial:
    """A walk, some hours of life, both, or an empty home. A few are mansions, and a few send many frames.

    `odd` adds the homes and recordings that are rare, or that the usual physics do not cover.
    """
    rng = np.random.default_rng([seed, 4])
    sort = str(rng.choice(["walk", "life", "both", "empty"], p=[0.6, 0.32, 0.06, 0.02]))
    hours = {"walk": 0, "empty": 2}.get(sort, rng.choice([0.2, 0.5, 2, 4, 5, 6, 8, 8]))
    residents = 0 if sort == "empty" else int(rng.choice([1, 1, 2, 2, 3, 4, 5]))
    home = any_home(seed, range(10, 16)) if rng.random() < 0.015 else any_home(seed)
    if rng.random() < 0.5:
        furnish_as_usual(home)
    if odd and sort == "walk" and rng.random() < 0.2:
        _make_odd(home := replace(home, radio=RADIOS[rng.choice(3, p=[0.2, 0.2, 0.6])]), rng, 0.45)
        rate = rng.choice([1, 3, 8])
        return tour(replace(home, devices=[replace(one, rate=rate) for one in home.devices]), rng.uniform(5, 25), rng)
    if odd:
        _make_odd(home, rng, 0.03)
    haste = rng.choice([1, 3, 8]) if 0 < hours < 1 else rng.choice([0.4, 1, 2], p=[0.1, 0.82, 0.08])
    for device in home.devices:
        device.rate *= haste
    if sort == "empty" and rng.random() < 0.6:  # something that runs for only a while, like a washing machine
        drum = tracks.Walker(home.plan, int(rng.integers(len(home.plan.boxes))), START + rng.uniform(0, 5000), rng)
        drum.stay(rng.uniform(300, 1800), tracks.WALKING)
        home.bodies.append(drum.track(rng.uniform(0.05, 0.5)))
    skipped = rng.choice([0, 1, int(rng.integers(1, len(home.plan.boxes)))], p=[0.7, 0.18, 0.12])
    return trial(home, hours, residents, sort in ("walk", "both"), rng.random() < 0.55, int(skipped))
