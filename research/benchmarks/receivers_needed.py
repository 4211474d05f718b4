"""How many nodes a flat, a house and a mesh need: the devices that one guided walk places, in simulated homes.

Prints a Markdown table. Half of the homes have every sort of nuisance. Nodes stand in rooms that are drawn at random,
except that a mesh's first nodes stand in the rooms of its access points. Nodes are not counted as devices.
"""

import argparse
from typing import NamedTuple

import numpy as np

from csi_rooms_engine.auto import place
from csi_rooms_simulator.houses import random_house
from csi_rooms_simulator.trials import Pace, trial

FIRST_SEED = 12_000_000
"""Far from the seeds that the engine is fitted on."""


class Kind(NamedTuple):
    """A sort of home."""

    name: str
    rooms: int
    storeys: int
    access_points: int
    node_counts: tuple[int, ...]


KINDS = (
    Kind("flat, 4 rooms", 4, 1, 1, (1, 2, 3)),
    Kind("house, 8 rooms on 2 storeys", 8, 2, 1, (1, 2, 3, 5)),
    Kind("the same with a mesh on 3 channels", 8, 2, 3, (1, 3, 6)),
)


def score(kind: Kind, nodes: int, seed: int) -> tuple[int, int, int]:
    """Return how many fixed devices one home has, and how many get the right area and a wrong one."""
    home = random_house(seed, kind.rooms, nodes, storeys=kind.storeys, access_points=kind.access_points)
    if kind.access_points > 1:
        by_address = {device.mac: device for device in home.devices}
        for number, access_point in enumerate(home.access_points[:nodes]):
            node, room = by_address[home.nodes[number]], int(home.plan.room_of(access_point))
            node.spot = home.receivers[number] = home.plan.spots(room, 1, np.random.default_rng(seed), 0.2)[0]
            node.access_point = number
    run = trial(home, 0, 0, walk=True, messy=seed % 2 == 1, pace=Pace())
    placements = place(run.windows, visits=run.visits, complete=True, areas=kind.rooms).placements
    truth = {mac: room for mac, room in run.rooms.items() if mac not in home.nodes.values()}
    written = [placed.room == truth[mac] for mac, placed in placements.items() if placed.assign and mac in truth]
    return len(truth), sum(written), len(written) - sum(written)


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homes", type=int, default=20, help="of each sort (default: %(default)s)")
    seeds = range(FIRST_SEED, FIRST_SEED + parser.parse_args().homes)
    print("| home | nodes | devices | right area | wrong area |\n|---|---|---|---|---|")
    for kind in KINDS:
        for nodes in kind.node_counts:
            devices, right, wrong = np.sum([score(kind, nodes, seed) for seed in seeds], axis=0).tolist()
            print(f"| {kind.name} | {nodes} | {devices} | {right / devices:.0%} | {wrong} |", flush=True)


if __name__ == "__main__":
    main()
