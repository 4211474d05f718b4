"""The simulated homes that the networks are fitted on, measured as the engine measures them."""

import pickle
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from csi_rooms_engine.movement.live import Gauge
from csi_rooms_engine.preprocessing.activity import Activity, measure_views
from csi_rooms_engine.preprocessing.grid import Floats, Grid
from csi_rooms_engine.preprocessing.scene import Scene, set_scenes
from csi_rooms_engine.rooms.inputs import Spans, sort_visits
from csi_rooms_engine.screening.mobility import mobility_features
from csi_rooms_simulator.live import SECONDS, stirring
from csi_rooms_simulator.record import record
from csi_rooms_simulator.tracks import random_habits, resident
from csi_rooms_simulator.trials import Trial, any_trial

USUAL, ODD = range(100_000, 112_000), range(112_000, 122_000)
"""Seeds: of usual homes, and of homes among which some are odd."""
LIVE_MOMENTS = 448
UNNOTICED = 0.25
"""The share of mobile devices that are left among the fixed ones, as if they had not been recognised."""


class Live(NamedTuple):
    """What `Gauge.read` gives, and (rooms, moments, seconds before): how much people stirred."""

    features: Floats
    heard: Floats
    sways: Floats


@dataclass(frozen=True)
class Example:
    """A home's measurements, and the truth."""

    seed: int
    mobility: Floats
    mobile: NDArray[np.bool_]
    """These two cover every device that was measured."""
    scenes: list[Scene]
    names: list[str]
    doors: NDArray[np.bool_]
    """(names, names)."""
    rooms: dict[str, str]
    """Of the devices in the scenes. A mobile device is in a room of its own."""
    spans: Spans
    times: Floats
    afoot: Floats
    """(names, times): the share of the column that starts then in which someone is afoot in the room."""
    live: Live | None


def load_trial(seed: int, cache: Path) -> Trial:
    if not (path := cache / f"{seed}.pkl").exists():
        path.with_suffix(".new").write_bytes(pickle.dumps(any_trial(seed, seed in ODD)))
        path.with_suffix(".new").rename(path)
    trial: Trial = pickle.loads(path.read_bytes())
    return trial


def _live(trial: Trial, activity: Activity, rng: np.random.Generator) -> Live:
    """Half an hour more, with people who change rooms often enough to be seen in all of them."""
    home, start = trial.home, trial.end + 60
    home.bodies[:] = [body for body in home.bodies if body.size < 1]
    ends = start + SECONDS * np.arange(LIVE_MOMENTS)
    habits = random_habits(home.plan, rng)
    habits = replace(habits, stay=np.sqrt(8 * habits.stay), restless=habits.restless**0.7, out=0)
    people = [resident(home.plan, habits, start - 30, ends[-1], rng) for _ in range(rng.choice([1, 1, 2, 3]))]
    home.bodies += people
    features, heard = Gauge(activity).read(record(home, start - 30, ends[-1], 1), ends)
    sways = stirring(home.plan, people, ends[:, None] - np.arange(SECONDS) - 0.5)
    return Live(features.astype(np.float16), heard, sways.astype(np.float16))


def measure_home(seed: int, cache: Path) -> Example | None:
    trial, rng = load_trial(seed, cache), np.random.default_rng(seed)
    views = measure_views(grid := Grid(trial.windows), {})
    rooms = trial.rooms | {device: device for device in sorted(trial.mobile) if rng.random() < UNNOTICED}
    if not (scenes := set_scenes([replace(view.of(rooms), scales={}) for view in views])):
        return None
    mobility, mobile = mobility_features(grid, views[0], {}), np.isin(views[0].devices, list(trial.mobile))
    people = [body for body in trial.home.bodies if body.size == 1]
    sways = stirring(trial.home.plan, people, grid.starts[:, None] + np.outer(grid.seconds, [0.17, 0.5, 0.83]))
    afoot = (sways > 1).mean(2).astype(np.float16)
    names, spans = trial.home.plan.names, sort_visits(trial.visits)
    doors = np.zeros((len(names), len(names)), bool)
    for wall in trial.home.plan.walls:
        doors[wall.rooms] = doors[wall.rooms[::-1]] = wall.door is not None
    watched = views[0].moving.max() > 40 and rng.random() < (0.4 if scenes[-1].walk else 1)
    live = _live(trial, views[0].of(rooms), rng) if watched else None
    return Example(seed, mobility, mobile, scenes, names, doors, rooms, spans, grid.starts, afoot, live)
