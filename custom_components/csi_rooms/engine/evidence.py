"""What speaks for each device being in each named room: its response to visits, and its likeness to known devices."""

from collections.abc import Sequence

import numpy as np

from .activity import echo_power
from .grid import Floats
from .likeness import OWN_SHARES
from .network import probability
from .records import Visit
from .scene import Scene

FEWEST_COLUMNS = 3
"""Visits to a room that hold less movement than this say nothing."""
RESPONSES, VISIT_FEATURES = 16, 74
NOTHING = -9.0
"""Stands for the best of no others."""


def best_other(values: Floats, axis: int = 1) -> Floats:
    """For each entry, the largest of the other entries along an axis."""
    padded = np.insert(values, 0, NOTHING, axis)
    second, first = np.split(np.sort(padded, axis).take([-2, -1], axis), 2, axis)
    return np.where(values >= first, second, first)


def _visited(scene: Scene, visits: Sequence[Visit], rooms: Sequence[str]) -> Floats:
    """(rooms, columns): 1 where the middle of the column lies in a visit to the room."""
    middles = scene.activity.starts + scene.activity.seconds / 2
    inside = np.zeros((len(rooms), len(middles)), np.float32)
    numbers = {room: number for number, room in enumerate(rooms)}
    edges = np.searchsorted(middles, np.reshape([(visit.start, visit.end) for visit in visits], (-1, 2)))
    for visit, (first, last) in zip(visits, edges.tolist(), strict=True):
        inside[numbers[visit.room], first:last] = 1
    inside[inside.sum(1) < FEWEST_COLUMNS] = 0
    return inside


def _responses(scene: Scene, columns: Floats) -> Floats:
    """(devices, RESPONSES) in those of these columns in which each was heard."""
    level, standout, share, heard = (
        values.compress(columns > 0, axis=1) for values in (scene.level, scene.standout, scene.share, scene.heard)
    )
    heard[~heard.any(1)] = 1
    count, echoes = heard.sum(1), echo_power(level, scene.activity.depth, scene.activity.echo)
    ranks = np.round(np.outer(count - 1, [0.15, 0.5, 0.8, 0.97])).astype(int)
    quantiles = [
        np.take_along_axis(np.sort(np.where(heard > 0, values, np.inf)), ranks, 1)
        for values in (level, standout, np.log(echoes / echoes.max(0)))
    ]
    ways = (
        share**2 * min(len(level), 30),
        np.abs(standout - quantiles[1][:, 1:2]),
        np.abs(standout - np.roll(standout, 1, 1)),
    )
    *means, power = ((values * heard).sum(1) / count for values in (*ways, echoes))
    return np.column_stack([*quantiles, *means, np.log(power / power.max())])


def visit_features(scene: Scene, visits: Sequence[Visit], rooms: Sequence[str]) -> Floats:
    """(devices, rooms, features), all 0 where a device was not heard in a room's visits. The last is 1 elsewhere."""
    devices, inside = len(scene.level), _visited(scene, visits, rooms)
    if not inside.any():
        return np.zeros((devices, len(rooms), VISIT_FEATURES), np.float32)
    anywhere, witnessed = inside.sum(0), scene.heard @ inside.T
    present = witnessed >= FEWEST_COLUMNS
    responses = np.zeros((devices, len(rooms), RESPONSES), np.float32)
    for room in np.flatnonzero(inside.any(1)):
        alone = inside[room] * (anywhere == 1)
        responses[:, room] = _responses(
            scene, alone if alone.sum() >= max(20, inside[room].sum() / 10) else inside[room]
        )
    masked = np.where(present[..., None], responses, np.float32(NOTHING))
    parts: list[Floats] = [responses, *(np.clip(responses - best_other(masked, axis), -4, 4) for axis in (0, 1))]
    everyone = responses.mean(0)[:, [1, 3]]  # all respond to the receiver's room
    parts += [
        np.broadcast_to(own, (*present.shape, 2)) for own in (everyone, everyone - masked.mean(0)[:, [1, 3]].max(0))
    ]

    # How strongly devices here usually respond to a room that they seem to be in, and to the runner-up.
    leaders = np.sort(np.where(present, responses[..., 1], -7), axis=0)[-2:, inside.any(1)]
    usual_best = np.median(np.where(present, responses[..., 1], -7).max(1))
    parts.append(np.broadcast_to([*np.median(leaders, axis=1), usual_best], (*present.shape, 3)))

    # Which visits hold the device's own moments, in the time between the first visit and the last.
    span = (np.logical_or.accumulate(anywhere) & np.logical_or.accumulate(anywhere[::-1])[::-1]).astype(np.float32)
    counted = scene.heard * np.sqrt(scene.weights)
    usual = counted @ inside.T / np.maximum(counted @ span, 1e-9)[:, None]
    shares = []
    for share in (*OWN_SHARES, 0.3):
        caught = scene.moments(share, span) @ inside.T
        shares += [caught, caught - best_other(caught).clip(0), (caught - usual) / (1.02 - usual)]
    above_quiet = [responses[..., quantile] + scene.activity.depth[:, None] for quantile in (0, 1, 3)]
    rooms_seen = np.broadcast_to(np.log1p(present.sum(1, keepdims=True)), usual.shape)
    parts.append(
        np.stack([*shares, *above_quiet, usual, np.log1p(np.minimum(witnessed, 300)), rooms_seen, present], -1)
    )
    return np.asarray(np.concatenate(parts, -1) * present[..., None], np.float32)


def label_features(pairs: Floats, labels: Floats) -> Floats:
    """(devices, rooms, features): how far likeness can be relied on here, going by the other known devices.

    That is how alike they are within the room and between it and other rooms, and then both for the whole home.
    """
    others = 1 - np.eye(len(pairs), dtype=np.float32)
    elsewhere = labels.sum(1, keepdims=True) - labels
    columns = []
    for partners in (labels, elsewhere):
        sums = []
        for values in (probability(pairs) * others, others):
            own = labels * (values @ partners)
            sums.append(own.sum(0) - own - partners * (values @ labels))
        overall = np.broadcast_to(np.sum(sums, axis=2, keepdims=True), (2, *labels.shape))
        columns += [(alike + 0.3) / (count + 1) for alike, count in (sums, overall)]
    return np.stack(columns, -1)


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
