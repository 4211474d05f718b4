"""What speaks for each device being in each named room: its response to visits, and its likeness to known devices."""

from collections.abc import Sequence

import numpy as np

from .grid import Floats
from .likeness import OWN_SHARES, Scene, own_moments
from .network import probability
from .records import Visit

FEWEST_COLUMNS = 3
"""Visits to a room that hold less movement than this say nothing."""
VISIT_FEATURES = 48
NOTHING = -9.0
"""Stands for the best of no others."""


def visited(scene: Scene, visits: Sequence[Visit], rooms: Sequence[str]) -> Floats:
    """(rooms, columns): 1 where the middle of the column lies in a visit to the room."""
    middles = scene.activity.starts + scene.activity.seconds / 2
    inside = np.zeros((len(rooms), len(middles)), np.float32)
    numbers = {room: number for number, room in enumerate(rooms)}
    edges = np.searchsorted(middles, np.reshape([(visit.start, visit.end) for visit in visits], (-1, 2)))
    for visit, (first, last) in zip(visits, edges.tolist(), strict=True):
        inside[numbers[visit.room], first:last] = 1
    return inside * (inside.sum(1, keepdims=True) >= FEWEST_COLUMNS)


def best_other(values: Floats, axis: int = 1) -> Floats:
    """For each entry, the largest of the other entries along an axis."""
    padded = np.insert(values, 0, NOTHING, axis)
    second, first = np.split(np.sort(padded, axis).take([-2, -1], axis), 2, axis)
    return np.where(values >= first, second, first)


def visit_features(scene: Scene, inside: Floats, span: Floats) -> Floats:
    """(devices, rooms, features), all 0 where a device was not heard in a room's visits.

    `inside` is from `visited`; `span` is 1 in the columns in which such visits could have been noticed.
    """
    (devices, _), rooms = scene.level.shape, len(inside)
    if not inside.any():
        return np.zeros((devices, rooms, VISIT_FEATURES), np.float32)
    witnessed = scene.heard @ inside.T
    present = witnessed >= FEWEST_COLUMNS
    responses = np.zeros((devices, rooms, 10), np.float32)
    for room in np.flatnonzero(inside.any(1)):
        columns = np.flatnonzero(inside[room])
        alone = columns[inside[:, columns].sum(0) == 1]
        columns = alone if len(alone) >= max(20, len(columns) / 10) else columns
        responses[:, room] = np.column_stack(
            [
                np.percentile(scene.level[:, columns], [20, 50, 80, 97], axis=1).T,
                np.percentile(scene.standout[:, columns], [20, 50, 80, 97], axis=1).T,
                (scene.share[:, columns] ** 2).mean(1) * min(devices, 30) / 10,
                scene.nearness[:, columns].clip(-6).mean(1),
            ]
        )
    masked = np.where(present[..., None], responses, np.float32(NOTHING))
    parts = [
        responses,
        np.clip(responses - best_other(masked), -4, 4),
        np.clip(responses - best_other(masked, 0), -4, 4),
    ]
    parts.append(np.broadcast_to(responses.mean(0), responses.shape)[..., [1, 3]])  # all respond in the receiver's room

    counted = scene.heard * np.sqrt(scene.weights)
    usual = counted @ inside.T / np.maximum(counted @ span, 1e-9)[:, None]
    shares = []
    for share in (*OWN_SHARES, 0.3):
        moments = own_moments(scene, share, span)
        shares += [caught := moments @ inside.T, caught - best_other(caught).clip(0), (caught - usual) / (1.02 - usual)]
    rooms_seen = np.broadcast_to(np.log1p(present.sum(1, keepdims=True)), usual.shape)
    parts.append(np.stack([*shares, usual, np.log1p(np.minimum(witnessed, 300)), rooms_seen, present], -1))
    return np.asarray(np.concatenate(parts, -1) * present[..., None], np.float32)


def all_visit_features(scene: Scene, visits: Sequence[Visit], rooms: Sequence[str]) -> Floats:
    """`visit_features` of the guided walks, and then of the other visits. The last of each says if there are any."""
    walked = visited(scene, [visit for visit in visits if visit.guided], rooms)
    sensed = visited(scene, [visit for visit in visits if not visit.guided], rooms)
    watched = np.logical_or.accumulate(sensed.any(0)) & np.logical_or.accumulate(sensed.any(0)[::-1])[::-1]
    spans = ((walked, walked.any(0)), (sensed, watched))
    return np.concatenate([visit_features(scene, inside, span.astype(np.float32)) for inside, span in spans], -1)


def mate_features(pairs: Floats, members: Floats) -> Floats:
    """(devices, rooms, features): each device's likeness to the other members of each room.

    `pairs` holds the log odds that two devices share a room, and `members` the probability that each is in each room.
    """
    others = 1 - np.eye(len(pairs), dtype=np.float32)
    alike, logits = probability(pairs) * others, np.clip(pairs, -7, 7) * others
    size = others @ members
    best = (alike[:, :, None] * members).max(1)
    worst = ((others - alike)[:, :, None] * members).max(1)
    mean_logit = (logits @ members - 0.3) / (size + 0.1)
    vote = alike @ members / (alike.sum(1, keepdims=True) + 0.1)
    sharp = alike**3 @ members / ((alike**3).sum(1, keepdims=True) + 0.01)
    own = np.stack([best, mean_logit, vote, sharp, alike @ members / (size + 0.1)], -1)
    roomless = np.broadcast_to((alike * (1 - members.sum(1)).clip(0)).max(1)[:, None], size.shape)
    return np.concatenate([own, best_other(own), np.stack([worst, np.log1p(size), roomless], -1)], -1)
