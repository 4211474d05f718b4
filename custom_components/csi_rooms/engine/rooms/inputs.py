"""What the placing network reads. Devices and named rooms are alike to it: both are nodes, devices first.

A device's row holds its activity through time, and a room's row holds the visits to it. To add a feature, add a field
to one of the named tuples here or in `link_features`, and fit again: docs/accuracy.md has the steps.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import grey_opening

from ..preprocessing.scene import Scene, filled
from ..types.arrays import Floats
from ..types.records import ReceiverSite, Visit
from .link_features import Disturbance, Measurement, disturbance, mean_parts, measurement

SITTING_COLUMNS = 19
"""A disturbance that lasts this long, about three minutes, is someone who sits."""
ARRIVAL_SECONDS = 20
"""About the time in which someone who has set off a motion sensor crosses the room and settles."""
WATCHED_SECONDS = 3600
"""A room counts as watched from this long before its first visit until this long after its last."""

type Spans = Mapping[tuple[str, bool], Floats]
"""(visits, 2) starts and ends, by room and by whether they are guided."""


class View(NamedTuple):
    """What some receivers hear: one receiver, or all of them blended. The network reads one view at a time."""

    scenes: list[Scene]
    """Of guided walks, of ordinary life, or both. They have the same devices."""
    receivers: tuple[str, ...]


class Strip(NamedTuple):
    """Some columns of a scene."""

    features: Floats
    """(`STRIP_FEATURES`, nodes, columns)."""
    heard: Floats
    """(nodes, columns): 1, or 0 where nothing is known of the node."""


class Visited(NamedTuple):
    """A room's features, (columns,) each."""

    watched: Floats
    """1 where a visit to the room would have been noticed."""
    inside: Floats
    """The share of the column that lies in a visit."""
    arrival: Floats
    """exp(-seconds since the latest visit began / ARRIVAL_SECONDS)."""
    remaining: Floats
    """Minutes until the visit ends, up to two. A motion sensor stays on for a while after the last movement."""


class Moment(NamedTuple):
    """Features that all nodes share, each one number or (columns,)."""

    walk: ArrayLike
    one_receiver: ArrayLike
    rarity: ArrayLike
    visited_rooms: ArrayLike
    after_gap: ArrayLike


class Site(NamedTuple):
    """Where the view's receivers are, (nodes, 1) each."""

    is_receiver: ArrayLike
    """Marks a device that is one of the receivers. In its own view, its link is the one to its access point."""
    beside_receiver: ArrayLike
    """Marks a room that holds a receiver, and its known devices. Movement there disturbs all that receiver's links."""
    receiver_room_known: ArrayLike


class Relation(NamedTuple):
    """What two nodes are, and what people said of them, (nodes, nodes) each."""

    second_is_device: ArrayLike
    first_is_device: ArrayLike
    second_named: ArrayLike
    first_named: ArrayLike
    same_node: ArrayLike
    said_together: ArrayLike
    said_apart: ArrayLike
    walk_complete: ArrayLike
    walk_incomplete: ArrayLike
    """Both are 0 if nobody said whether the walk took in every room."""


DEVICE_FEATURES = (*Disturbance._fields, "burst", *Measurement._fields)
STRIP_FEATURES = (*DEVICE_FEATURES, *Visited._fields, *Moment._fields, *Site._fields)


class Evidence(NamedTuple):
    """All that people and sensors have said about a home."""

    rooms: Sequence[str]
    """Those of `known` and of `spans`."""
    known: Mapping[str, str]
    spans: Spans
    complete: bool | None = None
    """Whether the guided walks took in every room, if anyone knows."""
    sites: Mapping[str, ReceiverSite] = {}


def sort_visits(visits: Iterable[Visit]) -> Spans:
    """The visits' spans, by room and kind."""
    spans = defaultdict(list)
    for visit in visits:
        spans[visit.room, visit.guided].append((visit.start, visit.end))
    return {key: np.array(own, float) for key, own in spans.items()}


def sort_views(scenes: Iterable[Scene]) -> list[View]:
    """The scenes by view, in their own order, so that the view of all receivers together comes first."""
    views = defaultdict(list)
    for scene in scenes:
        views[scene.activity.receiver].append(scene)
    return [View(own, tuple(sorted({link.receiver for link in own[0].activity.scales}))) for own in views.values()]


def _visited(scene: Scene, spans: Spans, room: str) -> Visited | None:
    """None if this scene has no visit to the room. A walk's scene takes only guided visits."""
    own = [spans[key] for key in ((room, True), (room, False))[: 1 if scene.walk else 2] if key in spans]
    if not own:
        return None
    starts, ends = np.sort(np.concatenate(own), axis=0).T
    _, middle, late = times = scene.activity.starts + np.array([[1 / 6], [1 / 2], [5 / 6]]) * scene.activity.seconds
    begun, over = starts.searchsorted(times, "right"), ends.searchsorted(times, "right")
    if not (inside := (begun > over).mean(0)).any():
        return None
    since = (late - starts[np.maximum(begun[-1] - 1, 0)]).clip(0, 600)
    return Visited(
        watched=scene.walk | ((starts[0] - WATCHED_SECONDS < middle) & (middle < ends[-1] + WATCHED_SECONDS)),
        inside=3 * inside,
        arrival=2 * np.exp(-since / ARRIVAL_SECONDS) * (begun[-1] > 0),
        remaining=(ends[np.minimum(over[1], len(ends) - 1)] - middle).clip(0, 120) / 60 * inside,
    )


def _site(receivers: Sequence[str], devices: Sequence[str], evidence: Evidence) -> Site:
    sites = [evidence.sites[receiver] for receiver in receivers if receiver in evidence.sites]
    own = {site.device for site in sites}
    rooms = {site.room or evidence.known.get(site.device or "") for site in sites} - {None}
    labels = [*map(evidence.known.get, devices), *evidence.rooms]
    return Site(
        is_receiver=[[2 * (device in own)] for device in devices] + [[0]] * len(evidence.rooms),
        beside_receiver=[[2 * (label in rooms)] for label in labels],
        receiver_room_known=bool(rooms),
    )


def describe(scene: Scene, receivers: Sequence[str], evidence: Evidence) -> Strip:
    """A scene of the view that has these receivers. Its nodes are the scene's devices, and then the rooms."""
    activity, means, size = scene.activity, mean_parts(scene.activity), len(scene.activity.devices)
    heard, level = np.isfinite(activity.values), filled(activity.values)
    # An opening keeps only what lasts, so what it takes away is movement that is too brief to be someone seated.
    burst = np.minimum(level - grey_opening(level, (1, SITTING_COLUMNS)), 6) / 2 * heard
    own = [*disturbance(activity.parts, means), burst, *measurement(activity, means)]

    features = np.zeros((len(STRIP_FEATURES), size + len(evidence.rooms), len(scene.rarity)), np.float32)
    rows = dict(zip(STRIP_FEATURES, features, strict=True))
    for name, values in zip(DEVICE_FEATURES, own, strict=True):
        rows[name][:size] = values
    for node, room in enumerate(evidence.rooms, size):
        if visited := _visited(scene, evidence.spans, room):
            for name, values in visited._asdict().items():
                rows[name][node] = values
    moment = Moment(
        walk=scene.walk,
        one_receiver=len(receivers) == 1,
        rarity=scene.rarity.clip(-3) / 2,
        visited_rooms=np.minimum(rows["inside"].sum(0) / 3, 2),
        after_gap=np.r_[False, np.diff(activity.starts) > activity.seconds[1:]],
    )
    for name, values in (moment._asdict() | _site(receivers, activity.devices, evidence)._asdict()).items():
        rows[name][:] = values
    return Strip(features, np.vstack([heard, rows["watched"][size:]], dtype=np.float32))


def relations(devices: Sequence[str], evidence: Evidence) -> Floats:
    """(`Relation`, nodes, nodes)."""
    rooms, known = evidence.rooms, evidence.known
    labels = np.array([*(rooms.index(known[one]) if one in known else -1 for one in devices), *range(len(rooms))])
    is_device = np.arange(len(labels)) < len(devices)
    named, same, itself = labels >= 0, labels[:, None] == labels, np.eye(len(labels), dtype=bool)
    said = np.outer(named, named) & ~itself
    relation = Relation(
        second_is_device=is_device,
        first_is_device=is_device[:, None],
        second_named=named,
        first_named=named[:, None],
        same_node=2 * itself,
        said_together=2 * (said & same),
        said_apart=said & ~same,
        walk_complete=2 * (evidence.complete is True),
        walk_incomplete=2 * (evidence.complete is False),
    )
    return np.array(np.broadcast_arrays(*relation), np.float32)
