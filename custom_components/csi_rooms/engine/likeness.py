"""How alike each two devices behave, measured many ways, for the fitted model that says if they share a room.

A person disturbs a link in proportion to how well both of its ends reach them. In logarithms the receiver's part is
the same for every device, so what is left after taking away the home's mean tells how near the person is to each.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .activity import Activity
from .grid import Floats

MOST_COLUMNS = 3000
LANDMARKS = 256
OWN_SHARES = (0.01, 0.04, 0.15)
"""The shares of all movement that count as a device's own moments."""


@dataclass(frozen=True, slots=True)
class Scene:
    """Activity made ready for comparing. Arrays are (devices, columns), with a neutral guess in gaps."""

    activity: Activity
    heard: Floats
    """1, or 0 in gaps."""
    level: Floats
    """Activity."""
    standout: Floats
    """Activity less the home's mean at that moment, and less the device's own mean of that."""
    share: Floats
    """The square root of the device's share of all the disturbance at that moment."""
    nearness: Floats
    """High where the movement is close to the device: it is both strongly disturbed and more so than the others."""
    weights: Floats
    """(columns,), adding up to 1: rare situations count for as much as common ones, and faint ones for little."""


def set_scene(activity: Activity) -> Scene:
    """Needs at least one column."""
    heard = np.isfinite(activity.values).astype(np.float32)
    level = np.nan_to_num(activity.values)
    own_mean = (level.sum(1) / np.maximum(heard.sum(1), 1))[:, None]
    home = ((level - own_mean) * heard).sum(0) / np.maximum(heard.sum(0), 1)
    level += (1 - heard) * (own_mean + home)
    share = np.exp(level / 2)
    strength = share.max(0)
    share /= np.linalg.norm(share, axis=0)

    landmarks = share[:, _evenly(np.minimum(strength, 1), LANDMARKS)]
    apart = 1 - landmarks.T @ share
    crowding = np.exp(-apart / (0.15 * apart.mean() + 1e-6)).mean(0) + 1 / LANDMARKS
    weights = crowding**-0.7 * np.minimum(strength, 0.7)
    weights /= weights.sum()
    standout = level - level.mean(0)
    standout -= (standout @ weights)[:, None]
    nearness = np.where(heard > 0, standout + 0.5 * level, np.float32(-50))
    return Scene(activity, heard, level, standout, share, nearness, weights)


def _evenly(weights: Floats, count: int) -> np.ndarray[tuple[int], np.dtype[np.intp]]:
    """Indices drawn in proportion to the weights, with no randomness."""
    total = np.cumsum(weights, dtype=np.float64)
    return np.searchsorted(total, (np.arange(count) + 0.5) / count * total[-1])


def own_moments(scene: Scene, share: float, span: Floats | None = None) -> Floats:
    """(devices, columns): weights that add up to 1 over the moments when movement was nearest to each device."""
    span = np.ones_like(scene.weights) if span is None else span
    nearness = scene.nearness[:, span > 0]
    count = min(max(4, round(share * nearness.shape[1])), nearness.shape[1])
    cut = np.partition(nearness, -count, axis=1)[:, -count, None]
    moments = (scene.nearness >= cut) * scene.heard * (np.sqrt(scene.weights) * span)
    return np.asarray(moments / np.maximum(moments.sum(1, keepdims=True), 1e-9))


def _around(values: Floats, activity: Activity, columns: float) -> Floats:
    """The mean over the movement within this many columns' time on either side."""
    reach = columns * activity.seconds
    first = np.searchsorted(activity.starts, activity.starts - reach)
    last = np.searchsorted(activity.starts, activity.starts + reach, "right")
    sums = np.zeros((len(values), values.shape[1] + 1), np.float32)
    np.cumsum(values - values.mean(1, keepdims=True), axis=1, out=sums[:, 1:])
    return np.asarray((sums[:, last] - sums[:, first]) / (last - first).astype(np.float32))


def _correlation(values: Floats, heard: Floats, weights: Floats) -> Floats:
    weighted = heard * weights
    centred = (values - ((values * weighted).sum(1) / np.maximum(weighted.sum(1), 1e-9))[:, None]) * heard
    squares = (centred**2 * weights) @ heard.T
    return np.asarray((centred * weights) @ centred.T / (np.sqrt(squares * squares.T) + 1e-9))


def _partial(correlation: Floats) -> Floats:
    """What is left of a correlation once all other devices are accounted for."""
    values, vectors = np.linalg.eigh(correlation)
    precision = vectors / (np.maximum(values, 0) + 0.15) @ vectors.T
    return np.asarray(-precision / np.sqrt(np.outer(np.diag(precision), np.diag(precision))))


def _correlations(scene: Scene) -> Iterator[Floats]:
    """Symmetric (devices, devices) arrays, higher for room-mates."""
    activity, level, heard = scene.activity, scene.level, scene.heard
    picked, weights = np.arange(len(scene.weights)), scene.weights
    if len(picked) > MOST_COLUMNS:
        picked, times = np.unique(_evenly(weights, MOST_COLUMNS), return_counts=True)
        weights = (times / MOST_COLUMNS).astype(np.float32)
    sampled = heard[:, picked]

    for values in (level, np.exp(level / 2), scene.standout, scene.share):
        yield (correlation := _correlation(values[:, picked], sampled, weights))
        yield _partial(correlation)
    # People stay in a room for minutes and pass near each of its devices in turn.
    for values, columns in ((scene.share, 2), (scene.share, 8), (np.maximum(scene.standout, 0), 4)):
        yield _correlation(_around(values, activity, columns)[:, picked], sampled, weights)


def _responses(scene: Scene) -> Iterator[Floats]:
    """(devices, devices) arrays: how the second responds in the first's own moments.

    Room-mates respond to each other both ways; a device further along the path to the receiver does so one way only.
    """
    level, heard = scene.level, scene.heard
    before_and_after = 5 * _around(scene.share, scene.activity, 2) - scene.share
    before_and_after -= before_and_after.mean(1, keepdims=True)
    before_and_after /= before_and_after.std(1, keepdims=True) + 1e-6
    for share in OWN_SHARES:
        moments = own_moments(scene, share)
        witnessed = np.maximum(moments @ heard.T, 0.05)
        mean = moments @ (level * heard).T / witnessed + (witnessed == 0.05) * level.mean(1)
        yield mean - np.diag(mean)[:, None]
        yield moments @ scene.standout.T
        yield moments @ before_and_after.T
        # How steady the ratio of the two is while someone is near the first.
        squares = (moments * level**2).sum(1)[:, None] - 2 * (moments * level) @ level.T + moments @ (level**2).T
        gap = (moments * level).sum(1)[:, None] - moments @ level.T
        yield -np.sqrt(np.maximum(squares - gap**2, 0))


def relative(likeness: Floats) -> list[Floats]:
    """A likeness as it stands, against each device's best match, and as a standard score, with no regard to order."""
    others = ~np.eye(len(likeness), dtype=bool)
    both = (likeness + likeness.T) / 2
    behind = both - both.max(1, where=others, initial=-50)[:, None]
    score = (both - both.mean(1, where=others)[:, None]) / (both.std(1, where=others)[:, None] + 1e-3)
    return [both, np.minimum(behind, behind.T), (score + score.T) / 2]


def device_features(scene: Scene) -> Floats:
    """(devices, features): how well each device is measured, and how far it merely follows the whole home."""
    depth, peak, _, frames, is_rssi = scene.activity.traits.T
    home = scene.level.mean(0, keepdims=True)
    follows = _correlation(np.vstack([home, scene.level]), np.vstack([np.ones_like(home), scene.heard]), scene.weights)
    moments = own_moments(scene, OWN_SHARES[1])
    return np.column_stack(
        [
            depth,
            peak - np.median(peak),
            frames,
            is_rssi,
            scene.heard @ scene.weights,
            np.log1p(scene.activity.moving),
            follows[0, 1:],
            np.sqrt(scene.standout**2 @ scene.weights),
            (moments * scene.standout).sum(1),
            moments @ home[0],
        ]
    ).astype(np.float32)


def home_features(scene: Scene) -> list[float]:
    """How much evidence there is."""
    devices, columns = scene.level.shape
    walked = float(np.mean(scene.activity.seconds < 5))
    return [
        np.log(min(devices, 30)),
        np.log(min(columns, 2500)),
        walked,
        float(np.mean(scene.standout**2 @ scene.weights)),
    ]


def pair_features(scene: Scene, own: Floats) -> Floats:
    """(pairs, features), in the order of `np.triu_indices(devices, 1)`. `own` is from `device_features`."""
    first, second = np.triu_indices(len(own), 1)
    columns: list[Floats] = []
    for likeness in _correlations(scene):
        columns += [part[first, second] for part in relative(likeness)]
    for likeness in _responses(scene):
        columns += [part[first, second] for part in (*relative(likeness), np.abs(likeness - likeness.T))]
    _, peak, level, _, _ = scene.activity.traits.T
    for trait in (level, peak + level * np.log(10)):  # the second is the echo's own power
        columns.append(np.nan_to_num(np.abs(trait[first] - trait[second]), nan=0.7))
    columns += [np.full(len(first), value) for value in home_features(scene)]
    columns += [*np.minimum(own[first], own[second]).T, *np.maximum(own[first], own[second]).T]
    return np.array(columns, np.float32).T
