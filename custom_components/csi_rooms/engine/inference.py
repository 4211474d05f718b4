"""From scenes to probabilities, in five fitted steps. Each step's features are a function, which fitting calls too.

1. `walk_pairs`, `life_pairs`: do these two devices share a room?
2. `circles`: the same, given what step 1 said of everyone else.
3. `walks`, `visits`: is this device in this room, by its response to the visits there?
4. `rooms`: the same, given the known devices and what step 3 said of everyone else.
5. `company`: the same, given what step 4 said of everyone else, and so how far each known device can be trusted.

A known device's own label reaches its own answer only through step 5's room-mates, so that answer is a check on it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .evidence import best_other, label_features, mate_features, visit_features
from .grid import Floats
from .likeness import device_features, home_features, pair_features, relative
from .network import fitted, probability
from .records import Visit
from .scene import FEWEST_COLUMNS, Scene, Scenes

PRIOR = -1.3
"""The log odds that two devices share a room, before any evidence."""


def square(values: Floats, size: int) -> Floats:
    """The symmetric matrix with these values above its diagonal."""
    matrix = np.zeros((size, size), np.float32)
    matrix[np.triu_indices(size, 1)] = values
    return matrix + matrix.T


def pair_inputs(view: Scenes) -> Iterator[tuple[str, Scene, Floats]]:
    """Step 1's features, with the name of their network."""
    if view.walk:
        yield "walk_pairs", view.walk, pair_features(view.walk)
    if view.life:
        yield "life_pairs", view.life, pair_features(view.life, view.bursts)


class _Mean:
    """The mean log odds over the views that have any, for all devices."""

    def __init__(self, *shape: int) -> None:
        self._sums, self.views = np.zeros((2, *shape), np.float32)

    def add(self, where: tuple[NDArray[np.intp], ...], logits: Floats, present: NDArray[np.bool_]) -> None:
        self._sums[where] += logits.clip(-8, 8) * present
        self.views[where] += present

    def logits(self, otherwise: float) -> Floats:
        return np.where(self.views > 0, self._sums / np.maximum(self.views, 1), np.float32(otherwise))


def circle_features(views: Sequence[Scenes]) -> Floats:
    """(pairs, features): whether two devices have the same friends, and the same strangers."""
    scenes, size = views[0], len(views[0].devices)
    means = {name: _Mean(size, size) for name in ("walk_pairs", "life_pairs")}
    for view in views:
        rows = np.searchsorted(scenes.devices, view.devices)
        for name, scene, features in pair_inputs(view):
            logits = square(fitted(name).logits(features), len(rows))
            means[name].add(np.ix_(rows, rows), logits, scene.heard @ scene.heard.T >= FEWEST_COLUMNS)
    others = 1 - np.eye(size, dtype=np.float32)
    gains = [mean.logits(PRIOR) - PRIOR for mean in means.values()]
    logits = (gains[0] + gains[1] + PRIOR).clip(-7, 7) * others
    alike = probability(logits) * others
    columns = [*relative(logits), *gains, *(np.minimum(mean.views, 3) for mean in means.values())]
    for power in (1, 3):
        friends = alike**power + np.eye(size, dtype=np.float32)
        circle = friends / friends.sum(1, keepdims=True)
        one_way = circle @ logits / np.maximum(circle @ others, 1e-3)
        between = circle @ logits @ circle.T / np.maximum(circle @ others @ circle.T, 1e-3)
        unit = friends / np.linalg.norm(friends, axis=1, keepdims=True)
        columns += [np.minimum(one_way, one_way.T), np.maximum(one_way, one_way.T), *relative(between), unit @ unit.T]
    for own in (np.log1p(alike.sum(1)), alike.max(1)):
        columns += [np.minimum.outer(own, own), np.maximum.outer(own, own)]
    home = (*home_features(scenes.walk), *home_features(scenes.life), np.log1p(alike.sum(1)).mean())
    columns += [np.log1p(alike @ alike), *(np.full((size, size), value) for value in home)]
    return np.array([column[np.triu_indices(size, 1)] for column in columns], np.float32).T


def pair_logits(views: Sequence[Scenes]) -> Floats:
    """(devices, devices): the log odds that two devices share a room."""
    return square(fitted("circles").logits(circle_features(views)), len(views[0].devices))


def visit_inputs(view: Scenes, visits: Sequence[Visit], rooms: Sequence[str]) -> Iterator[tuple[str, Floats, Floats]]:
    """Step 3's (devices, rooms, features), with the name of their network and whether each has any evidence."""
    guided = [visit for visit in visits if visit.guided]
    for name, scenes, own in (("walks", [view.walk], guided), ("visits", [view.life, view.bursts], visits)):
        parts = [visit_features(scene, own, rooms) for scene in scenes if scene and own]
        if parts and parts[0].any():
            yield (
                name,
                np.concatenate([*parts, _context(view, scenes[0] or view.main, len(rooms))], -1),
                parts[0][..., -1],
            )


def _context(view: Scenes, scene: Scene, rooms: int) -> Floats:
    home = [*home_features(view.walk), *home_features(view.life), np.log(min(rooms, 10))]
    own = np.column_stack([device_features(scene), np.tile(home, (len(view.devices), 1))])
    return np.repeat(own.astype(np.float32)[:, None], rooms, 1)


@dataclass(frozen=True, slots=True)
class Clues:
    """Everything that bears on which named room each device is in. Arrays start with (devices, rooms)."""

    pairs: Floats
    labels: Floats
    """1 where a person put the device."""
    walks: Floats
    """Step 3's log odds by guided walks."""
    walked: Floats
    """In how many views, up to 3, the device was heard in a walk of the room."""
    visits: Floats
    sensed: Floats
    """The same two, by all other visits."""
    context: Floats

    @property
    def mates(self) -> Floats:
        """The number of other known devices in the room."""
        return np.asarray(self.labels.sum(0) - self.labels)

    @property
    def any(self) -> Floats:
        """Whether anything connects the device with the room's name, if only a walk that its room-mates saw."""
        return np.asarray((self.walked + self.sensed).max(0) + self.mates > 0, np.float32)


def gather(
    views: Sequence[Scenes], pairs: Floats, known: Mapping[str, str], visits: Sequence[Visit], rooms: Sequence[str]
) -> Clues:
    devices = views[0].devices
    means = {name: _Mean(len(devices), len(rooms)) for name in ("walks", "visits")}
    for view in views:
        for name, features, present in visit_inputs(view, visits, rooms):
            means[name].add((np.searchsorted(devices, view.devices),), fitted(name).logits(features), present > 0)
    walks, others = ((mean.logits(-8), np.minimum(mean.views, 3)) for mean in means.values())
    labels = np.array([[known.get(device) == room for room in rooms] for device in devices], np.float32)
    return Clues(pairs, labels, *walks, *others, _context(views[0], views[0].main, len(rooms)))


def _rivals(logits: Floats) -> Floats:
    """Log odds beside the best other room's and the best other device's, and then as probabilities."""
    return np.stack([logits, best_other(logits), best_other(logits, 0), _at_most_one(probability(logits))], -1)


def _circumstances(clues: Clues) -> Floats:
    """Which evidence there is, for this room and for the others."""
    kinds = np.stack([clues.walked, clues.sensed, np.minimum(clues.mates, 1)], -1)
    labelled = clues.mates.sum(1, keepdims=True) / (len(kinds) - 1)
    overall = np.concatenate([np.minimum(kinds, 1).mean(1, keepdims=True), labelled[..., None]], -1)
    return np.concatenate([kinds, np.repeat(overall, kinds.shape[1], 1), clues.context], -1)


def room_features(clues: Clues) -> Floats:
    parts = [_circumstances(clues), mate_features(clues.pairs, clues.labels), label_features(clues.pairs, clues.labels)]
    for logits in (clues.walks, clues.visits):
        parts += [rivals := _rivals(logits), mate_features(clues.pairs, rivals[..., -1])]
    return np.concatenate(parts, -1)


def company_features(clues: Clues) -> Floats:
    own = _rivals(np.where(clues.any > 0, fitted("rooms").logits(room_features(clues)).clip(-8, 8), -8))
    chances = own[..., -1]
    for_label = ((chances + 1 - clues.any) * clues.labels).sum(1, keepdims=True).clip(max=1)
    against = (chances * (1 - clues.labels)).sum(1, keepdims=True).clip(max=1)
    trusted = clues.labels * for_label / (for_label + 0.02) * (1 - against) / (1.1 - against) * 1.12
    everyone = trusted + chances * (1 - clues.labels.sum(1, keepdims=True))
    parts = [own, mate_features(clues.pairs, trusted), mate_features(clues.pairs, everyone)]
    return np.concatenate([*parts, _circumstances(clues)], -1)


def _at_most_one(chances: Floats) -> Floats:
    return np.asarray(chances / np.maximum(chances.sum(1, keepdims=True), 1))


def room_chances(clues: Clues) -> Floats:
    """(devices, rooms). What a row lacks of 1 is the chance that the device is in a room that has no name yet."""
    logits = fitted("company").logits(company_features(clues))
    return _at_most_one(probability(logits) * clues.any)
