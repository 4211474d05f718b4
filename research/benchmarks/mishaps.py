"""Open plans, walks of half the rooms, remotes, "I moved this", and the walk's live display, in simulated homes.

    python -m research.benchmarks.mishaps               # all of them
    python -m research.benchmarks.mishaps open half --homes 60

Each line counts the devices that were given the right room, a wrong one, and none.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from csi_rooms_engine import Placement, Visit
from csi_rooms_engine.auto import place
from csi_rooms_engine.rooms.walk import responses
from csi_rooms_simulator import tracks
from csi_rooms_simulator.events import USUAL
from csi_rooms_simulator.home import Home, random_home
from csi_rooms_simulator.household import HOUR_SECONDS, LIFE_START, RADIOS, Household
from csi_rooms_simulator.radio import Building
from csi_rooms_simulator.record import record
from csi_rooms_simulator.trials import START, WALK_RATE, trial

FIRST_SEED, ROOMS, ROOM_SECONDS = 40_000, 6, 45

type Marks = Iterator[tuple[str, str | None, str]]
"""For each device: the line that it counts in, the room that it was given, and its true room."""


def _home(seed: int) -> Home:
    return random_home(seed, [3] * ROOMS, RADIOS[seed % len(RADIOS)])


def _marks(line: str, placements: Mapping[str, Placement], truth: Mapping[str, str]) -> Marks:
    return ((line, placements[one].room if placements[one].assign else None, room) for one, room in truth.items())


def open_plan(seed: int) -> Marks:
    """Take away the walls between three neighbouring rooms."""
    home = _home(seed)
    plan, doors = home.plan, [set(wall.rooms) for wall in home.plan.walls if wall.door is not None]
    rooms = doors[0] | next(pair for pair in doors if len(pair & doors[0]) == 1)
    walls = tuple(replace(wall, loss=0, door_loss=0) if set(wall.rooms) <= rooms else wall for wall in plan.walls)
    home.building = Building(replace(plan, walls=walls), home.building.physics, np.random.default_rng(seed))
    run, names = trial(home, 0, 0, walk=True), {plan.names[room] for room in rooms}
    truth = {device: room for device, room in run.rooms.items() if room in names}
    return _marks("three areas in one space", place(run.windows, visits=run.visits, complete=True).placements, truth)


def half_walk(seed: int) -> Marks:
    """Walk three rooms of six."""
    run = trial(_home(seed), 0, 0, walk=True, skipped=ROOMS // 2)
    for line, complete in (("half the rooms, as the person says", False), ("half the rooms, with nothing said", None)):
        yield from _marks(line, place(run.windows, visits=run.visits, complete=complete).placements, run.rooms)


def remote(seed: int) -> Marks:
    """In eight hours of life, with one known device in each of two rooms, use the office's remote in the bedroom."""
    (cache := Path(tempfile.gettempdir(), "csi-rooms-life")).mkdir(exist_ok=True)
    household = Household(seed, cache)
    home, windows = household.home, [household.hear(hour, USUAL) for hour in range(8)]
    known = {device.mac: home.rooms[device.mac] for device in home.devices[0:6:3]}
    spans = tracks.sensor_spans(home.plan, home.bodies, 2, 30, LIFE_START, LIFE_START + 8 * HOUR_SECONDS)
    truth = {device: room for device, room in home.rooms.items() if device not in known}
    presses = [Visit(start + 2, start + 12, home.plan.names[3]) for start, _ in spans[:20]]
    for line, visits in (("without the remote", []), ("with the remote", presses)):
        yield from _marks(line, place(windows, known=known, visits=visits, areas=4).placements, truth)


def told_move(seed: int) -> Marks:
    """A day after a whole walk, move a lamp, say so, and walk its new room, or its old and its new."""
    run, rng, now = trial(_home(seed), 0, 0, walk=True), np.random.default_rng(seed), START + tracks.DAY
    plan, lamp = run.home.plan, run.home.devices[rng.integers(len(run.home.devices))]
    new = int((old := int(plan.room_of(lamp.spot))) + 1 + rng.integers(ROOMS - 1)) % ROOMS
    spot = plan.spots(new, 1, rng, 0.2)[0]
    devices = [replace(one, rate=WALK_RATE, spot=spot if one is lamp else one.spot) for one in run.home.devices]
    for line, order in (("moved, and its new room walked", [new]), ("moved, and both rooms walked", [old, new])):
        walker, spans = tracks.guided_walk(plan, order, now + 15, ROOM_SECONDS, rng)
        result = place(
            [*run.windows, record(replace(run.home, devices=devices, bodies=[walker]), now, walker.times[-1], 2)],
            visits=[*run.visits, *(Visit(start, end, plan.names[room], True) for start, end, room in spans)],
            held={lamp.mac: plan.names[old]},
            relocated={lamp.mac: now},
            complete=True,
        )
        yield from _marks(line, result.placements, {lamp.mac: plan.names[new]})


def live_display(seed: int) -> Marks:
    """See which devices the walk shows after 20 seconds in each room."""
    run = trial(_home(seed), 0, 0, walk=True)
    for visit in run.visits:
        so_far = [replace(one, rows=one.rows[one.rows["start"] < visit.start + 20]) for one in run.windows]
        shown = responses(so_far, visit.start)
        for device, room in run.rooms.items():
            if device in shown or room == visit.room:
                yield "shown during the walk", visit.room if device in shown else None, room


CASES: dict[str, tuple[Callable[[int], Marks], int]] = {
    "open": (open_plan, 60),
    "half": (half_walk, 60),
    "remote": (remote, 12),
    "moved": (told_move, 30),
    "live": (live_display, 20),
}
"""Each with its usual number of homes."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", choices=list(CASES), default=list(CASES))
    parser.add_argument("--homes", type=int)
    args = parser.parse_args()
    for case, homes in map(CASES.__getitem__, args.cases):
        counts = defaultdict[str, Counter[str]](Counter)
        for seed in range(FIRST_SEED, FIRST_SEED + (args.homes or homes)):
            for line, given, truth in case(seed):
                counts[line]["none" if given is None else "right" if given == truth else "wrong"] += 1
        for line, own in counts.items():
            print(f"{line}: {own['right']} right, {own['wrong']} wrong, {own['none']} none", flush=True)


if __name__ == "__main__":
    main()
