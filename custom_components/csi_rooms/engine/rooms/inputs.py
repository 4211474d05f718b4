"""What the placing network reads. Devices and named rooms are alike to it: both are nodes, devices first.

A device's row holds its activity through time, and a room's row holds the visits to it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import grey_opening

from ..preprocessing.activity import Activity
from ..preprocessing.grid import Floats
from ..preprocessing.scene import Scene, filled
from ..types.records import Visit

SITTING = 19
"""Columns. A disturbance that lasts this long, about three minutes, is someone who sits."""

type Spans = Mapping[tuple[str, bool], Floats]
"""(visits, 2) starts and ends, by room and by whether they are guided."""


class Strip(NamedTuple):
    """Some columns of a scene."""

    features: Floats
    """(features, nodes, columns)."""
    heard: Floats
    """(nodes, columns): 1, or 0 where nothing is known of the node."""


def sort_visits(visits: Iterable[Visit]) -> Spans:
    spans = defaultdict(list)
    for visit in visits:
        spans[visit.room, visit.guided].append((visit.start, visit.end))
    return {key: np.array(own, float) for key, own in spans.items()}


def disturbances(parts: Floats, usual: Floats) -> list[Floats]:
    """(devices, columns) features from an activity's `parts`, given the usual value of the first two.

    A person disturbs a link in proportion to how well both of its ends reach them. In logarithms the receiver's part is
    the same for every device, so what is left after taking away the home's mean tells how near the person is to each.
    """
    parts = parts.astype(np.float32)
    heard = np.isfinite(parts).astype(np.float32)
    parts[heard == 0] = 0
    level, heard = parts[:2].clip(-12, 6), heard[:2]
    above = (level - usual) * heard
    standout = above - heard * above.sum(1, keepdims=True) / np.maximum(heard.sum(1, keepdims=True), 1)
    power = np.exp(level) * heard
    share = np.sqrt(power / (power.sum(1, keepdims=True) + 1e-9))
    return [*heard, *(level / 2 + heard), *standout, *(3 * share), np.arcsinh(parts[2].clip(-20, 20))]


def usual_parts(activity: Activity) -> Floats:
    """(2, devices, 1): the mean of each of the first two parts."""
    parts = activity.parts[:2].astype(np.float32)
    heard = np.isfinite(parts)
    return np.asarray(parts.sum(2, where=heard, keepdims=True) / np.maximum(heard.sum(2, np.float32, None, True), 1))


def traits(activity: Activity, usual: Floats) -> Floats:
    """(features, devices, 1): how each device is measured."""
    depth, peak, _, frames = activity.part_traits.transpose(2, 0, 1)
    level = activity.traits[:, 2]
    loudness = level - np.median(level[np.isfinite(level)]) if np.isfinite(level).any() else level
    rows = [*(depth / 3 - 1.5), *(peak / 2 + 2), *(frames.clip(max=4.5) - 2), *(usual[..., 0] / 2 + 1), loudness]
    return np.nan_to_num(np.array(rows, np.float32)).clip(-4, 4)[..., None]


def _visited(scene: Scene, spans: Spans, room: str) -> Floats | None:
    """(features, columns) for a room, or None if this scene has no visit to it. The first is 1 where it was watched."""
    own = [spans[key] for key in ((room, True), (room, False))[: 1 if scene.walk else 2] if key in spans]
    if not own:
        return None
    starts, ends = np.sort(np.concatenate(own), axis=0).T
    times = scene.activity.starts + np.array([[1 / 6], [1 / 2], [5 / 6]]) * scene.activity.seconds
    begun, over = starts.searchsorted(times, "right"), ends.searchsorted(times, "right")
    if not (inside := (begun > over).mean(0)).any():
        return None
    fresh = np.exp((starts[np.maximum(begun[2] - 1, 0)] - times[2]).clip(-600, 0) / 20) * (begun[2] > 0)
    left = (ends[np.minimum(over[1], len(ends) - 1)] - times[1]).clip(0, 120) / 60 * inside
    watched = scene.walk | ((starts[0] - 3600 < times[1]) & (times[1] < ends[-1] + 3600))
    return np.array([watched, 3 * inside, 2 * fresh, left], np.float32)


def describe(scene: Scene, devices: Sequence[str], rooms: Sequence[str], spans: Spans) -> Strip:
    """`devices` is sorted, and has all of the scene's."""
    activity, usual = scene.activity, usual_parts(scene.activity)
    heard, level = np.isfinite(activity.values), filled(activity.values)
    burst = np.minimum(level - grey_opening(level, (1, SITTING)), 6) / 2 * heard
    own = [*disturbances(activity.parts, usual), burst, *traits(activity, usual)]

    features = np.zeros((len(own) + 9, len(devices) + len(rooms), len(scene.rarity)), np.float32)
    present, rows = np.zeros(features.shape[1:], np.float32), np.searchsorted(devices, activity.devices)
    for feature, values in zip(features, own, strict=False):
        feature[rows] = values
    present[rows] = heard
    visits, moment = features[len(own) : -5, len(devices) :], features[-5:]
    for number, room in enumerate(rooms):
        if (visited := _visited(scene, spans, room)) is not None:
            visits[:, number] = visited
    present[len(devices) :] = visits[0]
    moment[0], moment[1], moment[2] = scene.walk, scene.together, scene.rarity.clip(-3) / 2
    moment[3] = np.minimum(visits[1].sum(0) / 3, 2)
    moment[4, :, 1:] = np.diff(activity.starts) > activity.seconds[1:]  # after a gap in time
    return Strip(features, present)


def relations(devices: Sequence[str], rooms: Sequence[str], known: Mapping[str, str]) -> Floats:
    """(features, nodes, nodes): what two nodes are, and what people said of them. The first marks devices."""
    names = np.array(
        [rooms.index(known[device]) if device in known else -1 for device in devices] + [*range(len(rooms))]
    )
    is_device = np.arange(len(names)) < len(devices)
    named, same, itself = names >= 0, names[:, None] == names, np.eye(len(names), dtype=bool)
    said = np.outer(named, named) & ~itself
    parts = [is_device, is_device[:, None], named, named[:, None], 2 * itself, 2 * (said & same), said & ~same]
    return np.array(np.broadcast_arrays(*parts), np.float32)
