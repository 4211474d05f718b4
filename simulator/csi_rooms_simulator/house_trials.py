"""Houses in three dimensions, walked through or lived in, with everything left to chance: what fitting draws on."""

from dataclasses import replace

import numpy as np

from . import tracks
from .home import Home
from .houses import random_house
from .trials import RADIOS, START, Pace, Trial, join_mesh, trial

ROOMS = (3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7, 8, 9)
MANSION_ROOMS = range(10, 16)


def any_house(seed: int, receivers: int | None = None) -> Home:
    """Mostly 3 to 9 rooms and one to four receivers; a few have up to 15 rooms and 12 receivers."""
    rng = np.random.default_rng([seed, 8])
    rooms = int(rng.choice(MANSION_ROOMS if rng.random() < 0.03 else ROOMS))
    usual = int(rng.choice([1, 2, 3, 4, min(rooms, 12)], p=[0.45, 0.2, 0.25, 0.04, 0.06]))
    radio, receivers = RADIOS[rng.choice(3, p=[0.12, 0.76, 0.12])], receivers or usual
    nodes = radio == "esp32" and rng.random() < 0.5
    points = int(rng.integers(1, min(3, (receivers + 1) // 2) + 1)) if nodes else 0
    home = random_house(seed, rooms, receivers, radio, access_points=points)
    if radio == "bfi" and rng.random() < 0.3:
        join_mesh(home, int(rng.integers(2, 4)))
    return home


def rooms_left_out(rooms: int, rng: np.random.Generator) -> int:
    """How many rooms a walk misses: mostly none, and otherwise one, a third, or any number."""
    return int(rng.choice([0, 1, round(rooms / 3), int(rng.integers(1, rooms))], p=[0.62, 0.15, 0.17, 0.06]))


def any_walk(home: Home, hours: float = 0) -> Trial:
    """A guided walk at any pace, which may miss rooms or have a second person about, and then this much life."""
    rng, plan = np.random.default_rng([home.seed, 9]), home.plan
    pace = Pace(float(rng.choice([45, 45, 60, rng.uniform(25, 75)])), float(rng.choice([1, 2, 2, 2, 3, 5, 5, 5])))
    if rng.random() < 0.04:
        habits = replace(tracks.random_habits(plan, rng), restless=0.3)
        end = START + len(plan.boxes) * pace.room_seconds
        home.bodies.append(tracks.resident(plan, habits, START, end, rng))
    skipped, residents = rooms_left_out(len(plan.boxes), rng), int(rng.integers(1, 4))
    return trial(home, hours, residents, True, rng.random() < 0.4, skipped, pace)


def any_life(home: Home) -> Trial:
    """Some hours of life, sometimes after a walk."""
    rng = np.random.default_rng([home.seed, 10])
    if rng.random() < 0.25:
        return any_walk(home, float(rng.choice([0.5, 2, 4])))
    return trial(home, float(rng.choice([2, 4, 6, 8])), int(rng.choice([1, 2, 2, 3, 4])), messy=rng.random() < 0.5)
