"""The simulated homes that the placing networks are fitted on, measured as the engine measures them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from csi_rooms_engine.preprocessing.activity import measure_views
from csi_rooms_engine.preprocessing.grid import Grid
from csi_rooms_engine.preprocessing.scene import set_scenes
from csi_rooms_engine.rooms.inputs import Spans, View, sort_views, sort_visits
from csi_rooms_engine.types.arrays import Floats
from csi_rooms_engine.types.records import ReceiverSite
from csi_rooms_simulator.house_trials import any_house, any_life, any_walk
from csi_rooms_simulator.live import stirring
from csi_rooms_simulator.trials import Trial, any_home, any_trial

UNNOTICED = 0.25
"""The share of mobile devices that are left among the fixed ones, as if they had not been recognised."""


@dataclass(frozen=True)
class Example:
    """A home's measurements, and the truth."""

    seed: int
    views: list[View]
    sites: dict[str, ReceiverSite]
    names: list[str]
    doors: NDArray[np.bool_]
    """(names, names)."""
    rooms: dict[str, str]
    """Of the devices in the views. A mobile device is in a room of its own."""
    spans: Spans
    times: Floats
    afoot: Floats
    """(names, times): the share of the column that starts then in which someone is afoot in the room."""


def simulate(seed: int) -> Trial:
    """Of each twenty seeds: walks in 11 houses and 2 flat homes, life in 2 houses, and 5 flat homes of any sort."""
    match seed % 20:
        case 0 | 10:
            return any_life(any_house(seed, 1 + (seed % 60 == 0)))
        case 1 | 11:
            return any_walk(any_home(seed))
        case 2 | 6 | 9 | 13 | 17:
            return any_trial(seed, odd=True)
        case _:
            return any_walk(any_house(seed))


def measure_home(seed: int) -> Example | None:
    """None if nothing in the home can be placed."""
    trial, rng = simulate(seed), np.random.default_rng(seed)
    activities = measure_views(grid := Grid(trial.windows), {})
    rooms = trial.rooms | {device: device for device in sorted(trial.mobile) if rng.random() < UNNOTICED}
    if not (scenes := set_scenes([activity.of(rooms) for activity in activities])):
        return None
    views = [
        view._replace(scenes=[replace(scene, activity=replace(scene.activity, scales={})) for scene in view.scenes])
        for view in sort_views(scenes)
    ]
    people, names = [body for body in trial.home.bodies if body.size == 1], trial.home.plan.names
    sways = stirring(trial.home.plan, people, grid.starts[:, None] + np.outer(grid.seconds, [0.17, 0.5, 0.83]))
    afoot = (sways > 1).mean(2).astype(np.float16)
    doors = np.zeros((len(names), len(names)), bool)
    for way in trial.home.plan.passages:
        doors[way.rooms] = doors[way.rooms[::-1]] = True
    return Example(seed, views, trial.sites, names, doors, rooms, sort_visits(trial.visits), grid.starts, afoot)
