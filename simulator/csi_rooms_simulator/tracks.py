"""Where bodies are and how much they stir: residents with habits, a guided walker, pets, fans."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .plan import Plan, Points

WALKING = 6.0
"""The sway of a body that walks: enough to make its echo's phase random."""
DAY = 86400
STAIRS_SECONDS = 6


@dataclass(frozen=True)
class Track:
    """Straight lines between waypoints. A body is absent before the first and after the last."""

    times: NDArray[np.float64]
    points: Points
    sways: NDArray[np.float64]
    """From each waypoint on: the spread of the echo's phase in radians, or NaN while absent."""
    size: float = 1.0
    """Relative to an adult."""

    def at(self, times: NDArray[np.float64]) -> tuple[Points, NDArray[np.float64]]:
        """Positions and sways."""
        points = np.column_stack([np.interp(times, self.times, axis) for axis in self.points.T])
        return points, np.r_[np.nan, self.sways[:-1], np.nan][np.searchsorted(self.times, times, "right")]


class Walker:
    """Builds a track, step by step."""

    def __init__(self, plan: Plan, room: int, start: float, rng: np.random.Generator, speed: float = 0.8) -> None:
        self.plan, self.room, self.now, self.rng, self.speed = plan, room, start, rng, speed
        self._times, self._points, self._sways = [start], [plan.spots(room, 1, rng)[0]], list[float]()

    def stay(self, seconds: float, sway: float) -> None:
        self._add(self._points[-1], seconds, sway)

    def walk(self, points: Points) -> None:
        for point in points:
            if self.plan.stairs and self.plan.upstairs(point) != self.plan.upstairs(self._points[-1]):
                self.stay(STAIRS_SECONDS, WALKING)
                self._add(point, 0.001, WALKING)  # at once, or the track would cross the rooms that are drawn between
            else:
                self._add(point, float(np.hypot(*(point - self._points[-1]))) / self.speed + 0.1, WALKING)

    def enter(self, room: int) -> None:
        self.walk(self.plan.route(self.room, room))
        self.room = room

    def wander(self, seconds: float, pause: float = 0.0) -> None:
        """Walks about the room, stopping to do something for `pause` seconds on average."""
        end = self.now + seconds
        while self.now < end:
            self.walk(self.plan.spots(self.room, 1, self.rng))
            if pause:
                self.stay(self.rng.exponential(pause), self.rng.uniform(0.3, 3))

    def track(self, size: float = 1.0) -> Track:
        return Track(np.array(self._times), np.array(self._points), np.array([*self._sways, np.nan]), size)

    def _add(self, point: Points, seconds: float, sway: float) -> None:
        self.now += seconds
        self._times.append(self.now)
        self._points.append(point)
        self._sways.append(sway)


@dataclass(frozen=True)
class Habits:
    """How a household lives."""

    liking: NDArray[np.float64]
    """How often each room is gone to."""
    stay: NDArray[np.float64]
    """The usual stay in each room, in seconds."""
    restless: float
    """The share of a stay that is spent afoot."""
    pause: float
    fidget: float
    """The usual sway of someone seated."""
    fitful: float
    """How much that changes from minute to minute, in nepers."""
    seats: int
    """At most, in a room."""
    out: float
    """The chance of leaving the home after a stay."""


def random_habits(plan: Plan, rng: np.random.Generator) -> Habits:
    rooms = len(plan.boxes)
    liking = rng.dirichlet(np.full(rooms, rng.uniform(1, 6))) + 0.02
    stay = np.exp(rng.uniform(np.log(90), np.log(900)) + rng.normal(0, rng.uniform(0.2, 0.9), rooms))
    restless, pause = np.exp(rng.uniform(np.log(0.05), -0.2)), rng.choice([0, 0, 3, 10, 25])
    fidget, fitful, seats = np.exp(rng.uniform(-3.2, 0.2)), rng.choice([0, 0.4, 1]), int(rng.choice([3, 6, 60]))
    return Habits(liking / liking.sum(), stay, restless, pause, fidget, fitful, seats, rng.uniform(0, 0.08))


def resident(plan: Plan, habits: Habits, start: float, end: float, rng: np.random.Generator, size: float = 1) -> Track:
    """Ordinary life: rooms, seats and errands, with eight hours' sleep from the sixteenth hour of each day."""
    rooms = len(plan.boxes)
    seats = [plan.spots(room, int(rng.integers(habits.seats)) + 1, rng) for room in range(rooms)]
    walker, bedroom = Walker(plan, int(rng.integers(rooms)), start, rng, rng.uniform(0.5, 1.2)), min(2, rooms - 1)
    bout = rng.uniform(3, 35)
    while walker.now < end:
        if (hour := (walker.now - start) % DAY) > DAY * 2 / 3:
            walker.enter(bedroom)
            walker.walk(seats[bedroom][:1])
            walker.stay(DAY - hour, 0.02)
        walker.enter(int(rng.choice(rooms, p=habits.liking)))
        leave = walker.now + min(habits.stay[walker.room] * rng.lognormal(0, 0.8), 7200)
        while walker.now < leave:
            afoot = rng.exponential(bout) + 1
            walker.wander(afoot, habits.pause)
            walker.walk(rng.choice(seats[walker.room], 1))
            rise = min(walker.now + rng.exponential((afoot + 5) * (1 / habits.restless - 1)), leave)
            sway = habits.fidget * rng.lognormal(0, 0.5)
            while walker.now < rise:
                walker.stay(rng.exponential(25), sway * rng.lognormal(0, habits.fitful))
        if rng.random() < habits.out:
            walker.stay(rng.uniform(600, 9000), np.nan)
    return walker.track(size)


def guided_walk(
    plan: Plan, rooms: Sequence[int], start: float, seconds: float, rng: np.random.Generator, pause: float = 0.0
) -> tuple[Track, list[tuple[float, float, int]]]:
    """A walk of about `seconds` in each room, and its spans as (start, end, room)."""
    walker, spans = Walker(plan, rooms[0], start, rng, rng.uniform(0.5, 1.1)), []
    for room in rooms:
        walker.enter(room)
        began = walker.now
        walker.wander(seconds, pause)
        spans.append((began, walker.now, room))
    return walker.track(), spans


def fan(plan: Plan, start: float, end: float, rng: np.random.Generator) -> Track:
    """Something that stirs on one spot for hours at a time."""
    blades = Walker(plan, int(rng.integers(len(plan.boxes))), start - rng.uniform(0, 30000), rng)
    while blades.now < end:
        blades.stay(rng.uniform(1800, 40000), WALKING)
        blades.stay(rng.uniform(1800, 20000), np.nan)
    return blades.track(rng.uniform(0.05, 0.5))


def vacuum(plan: Plan, start: float, end: float, rng: np.random.Generator) -> Track:
    """A robot that leaves its dock once a day."""
    robot = Walker(plan, int(rng.integers(len(plan.boxes))), start, rng, 0.3)
    dock, dock_room = robot.track().points, robot.room
    for day in np.arange(start, end, DAY):
        robot.stay(max(0, day + rng.uniform(0.1, 0.7) * min(end - start, DAY / 2) - robot.now), 0)
        for room in rng.permutation(len(plan.boxes)):
            robot.enter(room)
            robot.wander(rng.uniform(200, 500))
        robot.enter(dock_room)
        robot.walk(dock)
    robot.stay(DAY, 0)
    return robot.track(0.15)


def sensor_spans(
    plan: Plan, tracks: Sequence[Track], room: int, hold: float, start: float, end: float
) -> list[tuple[float, float]]:
    """When a motion sensor in this room is on, if it stays on for `hold` seconds after the last movement."""
    times = np.arange(start, end, 2, dtype=np.float64)
    seen = np.zeros(len(times), bool)
    for track in tracks:
        points, sways = track.at(times)
        seen |= (sways > 1) & (plan.boxes[room, 0] < points).all(1) & (points < plan.boxes[room, 1]).all(1)
    runs = np.split(times[seen], np.flatnonzero(np.diff(times[seen]) > hold + 2) + 1)
    return [(float(run[0]), float(run[-1] + hold + 2)) for run in runs if len(run)]
