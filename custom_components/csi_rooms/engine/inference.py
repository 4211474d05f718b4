"""From scenes to probabilities, in five fitted steps. Each step's features are a function, which fitting calls too.

1. `walk_pairs`, `life_pairs`: do these two devices share a room?
2. `circles`: the same, given what step 1 said of everyone else.
3. `walks`, `visits`: is this device in this room, by its response to the visits there?
4. `rooms`: the same, given the known devices and what step 3 said of everyone else.
5. `company`: the same, given what step 4 said of everyone else, and so how far each known device can be trusted.

A known device's own label never reaches its own answer, so that answer is a check on the label.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .evidence import best_other, mate_features, visit_features
from .grid import Floats
from .likeness import device_features, home_features, pair_features, relative
from .network import fitted, probability
from .records import Visit
from .scene import FEWEST_COLUMNS, Scenes

PRIOR = -1.3
"""The log odds that two devices share a room, before any evidence."""


def square(values: Floats, size: int) -> Floats:
    """The symmetric matrix with these values above its diagonal."""
    matrix = np.zeros((size, size), np.float32)
    matrix[np.triu_indices(size, 1)] = values
    return matrix + matrix.T


def first_logits(scenes: Scenes) -> list[Floats | None]:
    """Step 1's (devices, devices) log odds by the walks and by life, NaN for a device that was not heard then."""
    answers: list[Floats | None] = []
    for name, scene, bursts in (("walk_pairs", scenes.walk, None), ("life_pairs", scenes.life, scenes.bursts)):
        if scene is None:
            answers.append(None)
            continue
        logits = square(fitted(name).logits(pair_features(scene, bursts)), len(scene.level))
        answers.append(np.where(scene.heard @ scene.heard.T >= FEWEST_COLUMNS, logits.clip(-7, 7), np.float32(np.nan)))
    return answers


def circle_features(scenes: Scenes, first: Sequence[Floats | None]) -> Floats:
    """(pairs, features): whether two devices have the same friends, and the same strangers."""
    size = len(scenes.main.level)
    others = 1 - np.eye(size, dtype=np.float32)
    gains = [np.full((size, size), np.nan, np.float32) if logits is None else logits - PRIOR for logits in first]
    logits = (np.nansum(gains, 0) + PRIOR).clip(-7, 7) * others
    alike = probability(logits) * others
    columns = [*relative(logits), *np.nan_to_num(gains), *np.isnan(gains)]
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


def pair_logits(scenes: Scenes) -> Floats:
    """(devices, devices): the log odds that two devices share a room."""
    return square(fitted("circles").logits(circle_features(scenes, first_logits(scenes))), len(scenes.main.level))


@dataclass(frozen=True, slots=True)
class Clues:
    """Everything that bears on which named room each device is in. Arrays start with (devices, rooms)."""

    pairs: Floats
    labels: Floats
    """1 where a person put the device."""
    walks: Floats
    visits: Floats
    context: Floats

    @property
    def walked(self) -> Floats:
        return self.walks[..., -1]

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
    scenes: Scenes, pairs: Floats, known: Mapping[str, str], visits: Sequence[Visit], rooms: Sequence[str]
) -> Clues:
    devices = scenes.main.activity.devices
    labels = np.array([[known.get(device) == room for room in rooms] for device in devices], np.float32)
    labelled = (labels.sum() - labels.sum(1)) / (len(devices) - 1)
    home = np.tile(
        [*home_features(scenes.walk), *home_features(scenes.life), np.log(min(len(rooms), 10))], (len(devices), 1)
    )
    context = np.repeat(
        np.column_stack([device_features(scenes.main), home, labelled]).astype(np.float32)[:, None], len(rooms), 1
    )
    # A visit counts by the windows that it has: a walk that a collector took no note of is still a visit.
    walks = visit_features(scenes.walk, [visit for visit in visits if visit.guided], rooms, len(devices))
    return Clues(pairs, labels, walks, visit_features(scenes.life, visits, rooms, len(devices)), context)


def visit_inputs(clues: Clues) -> dict[str, Floats]:
    """Step 3's features, by the name of their network."""
    kinds = {"walks": clues.walks, "visits": clues.visits}
    return {name: np.concatenate([own, clues.context], -1) for name, own in kinds.items()}


def _spread(clues: Clues, logits: Floats) -> list[Floats]:
    """Log odds for each device and room, beside their rivals and those of the device's likely room-mates."""
    chances = _at_most_one(probability(logits))
    own = np.stack([logits, best_other(logits), best_other(logits, 0), chances], -1)
    return [own, mate_features(clues.pairs, chances)]


def room_features(clues: Clues) -> Floats:
    walks, visits = (fitted(name).logits(features).clip(-8, 8) for name, features in visit_inputs(clues).items())
    walks, visits = np.where(clues.walked > 0, walks, -8), np.where(clues.sensed > 0, visits, -8)
    kinds = np.stack([clues.walked, clues.sensed], -1)
    parts = [kinds, np.broadcast_to(kinds.mean(1, keepdims=True), kinds.shape), clues.context]
    return np.concatenate(
        [*parts, *_spread(clues, walks), *_spread(clues, visits), mate_features(clues.pairs, clues.labels)], -1
    )


def company_features(clues: Clues, features: Floats) -> Floats:
    """`features` are step 4's, which this runs."""
    logits = np.where(clues.any > 0, fitted("rooms").logits(features).clip(-8, 8), -8)
    own, _ = _spread(clues, logits)
    chances = own[..., -1]
    for_label = ((chances + 1 - clues.any) * clues.labels).sum(1, keepdims=True).clip(max=1)
    against = (chances * (1 - clues.labels)).sum(1, keepdims=True).clip(max=1)
    trusted = clues.labels * for_label / (for_label + 0.02) * (1 - against) / (1.1 - against) * 1.12
    everyone = trusted + chances * (1 - clues.labels.sum(1, keepdims=True))
    parts = [own, mate_features(clues.pairs, trusted), mate_features(clues.pairs, everyone)]
    return np.concatenate([*parts, features[..., : 4 + clues.context.shape[-1]]], -1)


def _at_most_one(chances: Floats) -> Floats:
    return np.asarray(chances / np.maximum(chances.sum(1, keepdims=True), 1))


def room_chances(clues: Clues) -> Floats:
    """(devices, rooms). What a row lacks of 1 is the chance that the device is in a room that has no name yet."""
    logits = fitted("company").logits(company_features(clues, room_features(clues)))
    return _at_most_one(probability(logits) * clues.any)
