"""Homes and cases for the movement network, and its loss."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from csi_rooms_engine.movement import live
from csi_rooms_engine.movement.gauge import Gauge
from csi_rooms_engine.nn.network import Network
from csi_rooms_engine.preprocessing.activity import measure
from csi_rooms_engine.preprocessing.grid import Grid
from csi_rooms_engine.preprocessing.scene import set_scenes
from csi_rooms_engine.rooms.inference import infer
from csi_rooms_engine.types.arrays import Floats
from csi_rooms_simulator.house_trials import any_house, any_life, any_walk
from csi_rooms_simulator.houses import random_house
from csi_rooms_simulator.live import AFOOT, SECONDS, STILL, stirring
from csi_rooms_simulator.record import record
from csi_rooms_simulator.tracks import Track, random_habits, resident
from csi_rooms_simulator.trials import Trial, any_home, any_trial

from .cases import log_loss, pad

DEVICES, ROOMS, MOMENTS = (12, 20, 32), 16, 64
"""The shapes to which cases are padded."""
LIVE_MOMENTS = 320
MIN_MOVING_COLUMNS = 40
"""A home with less movement than this in its history has no scales worth watching it on."""
MEMBER_CHANCE = 0.6
BORDER_WEIGHT = 0.3
"""Someone who has just come in, or just left, counts for a little, so that the answer follows them promptly."""


class Watched(NamedTuple):
    """A home as the placing network left it, what `Gauge.read` then gave, and the truth."""

    pairs: Floats
    members: Floats
    features: Floats
    heard: Floats
    sways: Floats
    """(rooms, moments, seconds before): how much people stirred."""


class Case(NamedTuple):
    features: Floats
    heard: Floats
    pairs: Floats
    members: Floats
    real: Floats
    afoot: Floats
    weights: Floats


def _simulate(seed: int) -> Trial:
    """Of each eight seeds: three houses, one of them with a node in each room, and five flat homes."""
    match seed % 8:
        case 0:
            return any_walk(random_house(seed, rooms := 3 + seed // 8 % 4, rooms, access_points=1 + (seed % 40 == 0)))
        case 1 | 2:
            return any_walk(any_house(seed), 0.5 * (seed % 8 == 1))
        case 3 | 4:
            return any_life(any_home(seed))
        case _:
            return any_trial(seed, odd=True)


def _restless_people(trial: Trial, start: float, end: float, rng: np.random.Generator) -> list[Track]:
    """People who change rooms often enough to be seen in all of them."""
    habits = random_habits(trial.home.plan, rng)
    habits = replace(habits, stay=np.sqrt(8 * habits.stay), restless=habits.restless**0.7, out=0)
    return [resident(trial.home.plan, habits, start, end, rng) for _ in range(rng.choice([1, 1, 2, 3]))]


def measure_home(seed: int) -> Watched | None:
    """With some or all devices known, the others in the rooms that they are found in, and twenty minutes more."""
    trial, rng = _simulate(seed), np.random.default_rng(seed)
    home, activity = trial.home, measure(Grid(trial.windows), {}).of(trial.rooms)
    scenes, names = set_scenes([activity]), trial.home.plan.names
    if not scenes or len(activity.devices) > DEVICES[-1] or activity.moving.max() < MIN_MOVING_COLUMNS:
        return None
    share, sensed = rng.uniform(0.4, 1.4), names[:: rng.choice([2, 99])][1:]
    known = {device: room for device, room in trial.rooms.items() if rng.random() < share}
    visits = [visit for visit in trial.visits if visit.guided or visit.room in sensed]
    sites = {name: site if rng.random() < 0.6 else site._replace(room=None) for name, site in trial.sites.items()}
    inference = infer(scenes, known, visits, names, receivers=sites)
    members = (inference.chances.T > MEMBER_CHANCE).astype(np.float32)

    ends = trial.end + 60 + SECONDS * np.arange(LIVE_MOMENTS)
    people = _restless_people(trial, trial.end, ends[-1], rng)
    home.bodies[:] = [*(body for body in home.bodies if body.size < 1), *people]
    features, heard = Gauge(activity).read(record(home, trial.end + 30, ends[-1], 1), ends)
    sways = stirring(home.plan, people, ends[:, None] - np.arange(SECONDS) - 0.5)
    return Watched(inference.pairs, members, features.astype(np.float16), heard, sways.astype(np.float16))


def draw(homes: Sequence[Watched], rng: np.random.Generator) -> Case:
    """Some moments of one home."""
    pairs, members, features, heard, sways = homes[int(rng.integers(len(homes)))]
    size, moments = min(size for size in DEVICES if size >= len(heard)), rng.permutation(heard.shape[1])[:MOMENTS]
    sways, heard = sways[:, moments], heard[:, moments]
    clear = ((sways > AFOOT).mean(2) > 0.5) | (sways.max(2) < STILL)
    latest = sways[..., : SECONDS // 2]
    entered, left = (latest > AFOOT).all(2), (latest < STILL).all(2)
    weights = np.where(clear, 1, BORDER_WEIGHT * (entered | left)) * (members @ heard > 0)
    return Case(
        pad(features[..., moments], size, MOMENTS),
        pad(heard, size, MOMENTS),
        pad(pairs, size, size),
        pad(members, ROOMS, size),
        pad(np.ones(len(heard)), size),
        pad(np.where(clear, sways.max(2) > AFOOT, entered), ROOMS, MOMENTS),
        pad(weights, ROOMS, MOMENTS),
    )


def loss(net: Network, case: Case) -> Any:
    """The log loss of movement, per moment in a home of four rooms."""
    attention = live.attend(net, case.pairs, case.members, case.real)
    logits = live.run(net, case.features, case.heard, attention, case.members)
    return (log_loss(net, logits, case.afoot) * case.weights).sum() / (4 * MOMENTS)
