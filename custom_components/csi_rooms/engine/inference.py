"""From a scene to probabilities, in four fitted steps. Each step's features are a function, which fitting calls too.

1. `pairs`: do these two devices share a room?
2. `circles`: the same, given what step 1 said of everyone else.
3. `rooms`: is this device in this room, by the visits and the known devices?
4. `company`: the same, given what step 3 said of everyone else, and how far each known device can be trusted.

A known device's own label never reaches its own answer, so that answer is a check on the label.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .evidence import VISIT_FEATURES, all_visit_features, best_other, mate_features
from .grid import Floats
from .likeness import Scene, device_features, home_features, pair_features, relative
from .network import fitted, probability
from .records import Visit


def square(values: Floats, size: int) -> Floats:
    """The symmetric matrix with these values above its diagonal."""
    matrix = np.zeros((size, size), np.float32)
    matrix[np.triu_indices(size, 1)] = values
    return matrix + matrix.T


def circle_features(scene: Scene, pairs: Floats) -> Floats:
    """(pairs, features): whether two devices have the same friends, and the same strangers."""
    size = len(pairs)
    others = 1 - np.eye(size, dtype=np.float32)
    alike, logits = probability(pairs) * others, np.clip(pairs, -6, 6) * others
    columns = [*relative(logits)]
    for power in (1, 3):
        friends = alike**power + np.eye(size, dtype=np.float32)
        circle = friends / friends.sum(1, keepdims=True)
        one_way = circle @ logits / np.maximum(circle @ others, 1e-3)
        between = circle @ logits @ circle.T / np.maximum(circle @ others @ circle.T, 1e-3)
        unit = friends / np.linalg.norm(friends, axis=1, keepdims=True)
        columns += [np.minimum(one_way, one_way.T), np.maximum(one_way, one_way.T), *relative(between), unit @ unit.T]
    for own in (np.log1p(alike.sum(1)), alike.max(1)):
        columns += [np.minimum.outer(own, own), np.maximum.outer(own, own)]
    columns += [np.log1p(alike @ alike), *(np.full((size, size), value) for value in home_features(scene))]
    return np.array([column[np.triu_indices(size, 1)] for column in columns], np.float32).T


def pair_logits(scene: Scene) -> Floats:
    """(devices, devices): the log odds that two devices share a room."""
    size = len(scene.level)
    first = square(fitted("pairs").logits(pair_features(scene, device_features(scene))), size)
    return square(fitted("circles").logits(circle_features(scene, first)), size)


@dataclass(frozen=True, slots=True)
class Clues:
    """Everything that bears on which named room each device is in. Arrays start with (devices, rooms)."""

    pairs: Floats
    labels: Floats
    """1 where a person put the device."""
    visits: Floats
    context: Floats

    @property
    def walked(self) -> Floats:
        return self.visits[..., VISIT_FEATURES - 1]

    @property
    def sensed(self) -> Floats:
        return self.visits[..., -1]

    @property
    def mates(self) -> Floats:
        """The number of other known devices in the room."""
        return np.asarray(self.labels.sum(0) - self.labels)

    @property
    def any(self) -> Floats:
        """Whether anything at all connects the device with the room's name."""
        return np.asarray(self.walked + self.sensed + self.mates > 0, np.float32)


def gather(
    scene: Scene, pairs: Floats, known: Mapping[str, str], visits: Sequence[Visit], rooms: Sequence[str]
) -> Clues:
    devices = scene.activity.devices
    labels = np.array([[known.get(device) == room for room in rooms] for device in devices], np.float32)
    labelled = (labels.sum() - labels.sum(1)) / max(len(devices) - 1, 1)
    home = np.tile([*home_features(scene), np.log(min(len(rooms), 10))], (len(devices), 1))
    context = np.column_stack([device_features(scene), home, labelled]).astype(np.float32)
    return Clues(pairs, labels, all_visit_features(scene, visits, rooms), np.repeat(context[:, None], len(rooms), 1))


def room_features(clues: Clues) -> Floats:
    return np.concatenate([clues.visits, mate_features(clues.pairs, clues.labels), clues.context], -1)


def company_features(clues: Clues, logits: Floats) -> Floats:
    """`logits` are step 3's."""
    logits = np.where(clues.any > 0, np.clip(logits, -8, 8), -8)
    chances = _at_most_one(probability(logits))
    known = clues.labels.sum(1, keepdims=True)
    for_label = ((chances + 1 - clues.any) * clues.labels).sum(1, keepdims=True).clip(max=1)
    against = (chances * (1 - clues.labels)).sum(1, keepdims=True).clip(max=1)
    trust = for_label / (for_label + 0.02) * (1 - against) / (1.1 - against) * 1.12
    trusted = clues.labels * trust
    everyone = mate_features(clues.pairs, trusted + chances * (1 - known))
    kinds = np.broadcast_to(np.stack([clues.walked, clues.sensed], -1).mean(1, keepdims=True), (*logits.shape, 2))
    own = np.stack([logits, best_other(logits), best_other(logits, 0), clues.walked, clues.sensed], -1)
    return np.concatenate([own, kinds, mate_features(clues.pairs, trusted), everyone, clues.context], -1)


def _at_most_one(chances: Floats) -> Floats:
    return np.asarray(chances / np.maximum(chances.sum(1, keepdims=True), 1))


def room_chances(clues: Clues) -> Floats:
    """(devices, rooms). What a row lacks of 1 is the chance that the device is in a room that has no name yet."""
    logits = fitted("company").logits(company_features(clues, fitted("rooms").logits(room_features(clues))))
    return _at_most_one(probability(logits) * clues.any)
