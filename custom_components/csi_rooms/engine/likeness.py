"""How alike each two devices behave, measured many ways, for the fitted models that say if they share a room.

Each likeness is a (devices, devices) array that is higher for room-mates.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.ndimage import maximum_filter1d

from .grid import Floats
from .scene import Scene, evenly

MOST_COLUMNS = 4000
"""Beyond this many, correlations are taken over a sample."""
OWN_SHARES = (0.01, 0.04, 0.15)
"""The shares of all movement that count as a device's own moments."""


def _correlation(values: Floats, heard: Floats, weights: Floats) -> Floats:
    if len(weights) > MOST_COLUMNS:
        picked, times = np.unique(evenly(weights, MOST_COLUMNS), return_counts=True)
        values, heard = values.take(picked, 1), heard.take(picked, 1)
        weights = times.astype(np.float32) / MOST_COLUMNS
    weighted = heard * weights
    centred = (values - ((values * weighted).sum(1) / np.maximum(weighted.sum(1), 1e-9))[:, None]) * heard
    squares = (centred**2 * weights) @ heard.T
    return np.asarray((centred * weights) @ centred.T / (np.sqrt(squares * squares.T) + 1e-9))


def _partial(correlation: Floats) -> Floats:
    """What is left of a correlation once all other devices are accounted for."""
    values, vectors = np.linalg.eigh(correlation)
    precision = vectors / (np.maximum(values, 0) + 0.15) @ vectors.T
    return np.asarray(-precision / np.sqrt(np.outer(np.diag(precision), np.diag(precision))))


def _at_once(scene: Scene) -> Iterator[Floats]:
    """Whether two devices are disturbed at the same moments."""
    for values in (scene.level, np.exp(scene.level / 2), scene.standout, scene.share):
        yield (correlation := _correlation(values, scene.heard, scene.weights))
    yield _partial(correlation)


def _in_turn(scene: Scene) -> Iterator[Floats]:
    """Whether they are disturbed in the same minutes: people stay in a room, and pass near each device in turn."""
    for values, columns in ((scene.share, 2), (np.maximum(scene.standout, 0), 4)):
        yield _correlation(scene.around(values, columns), scene.heard, scene.weights)
    for columns in (3, 9, 31):
        peaks = maximum_filter1d(scene.level, columns)
        yield _correlation(peaks - peaks.mean(0), scene.heard, scene.weights)
        yield _correlation(maximum_filter1d(scene.standout, columns), scene.heard, scene.weights)
    yield _correlation(scene.standout - scene.around(scene.standout, 3), scene.heard, np.ones_like(scene.weights))


def _responses(scene: Scene) -> Iterator[Floats]:
    """How the second responds in the first's own moments.

    Room-mates respond to each other both ways; a device further along the path to the receiver does so one way only.
    """
    level, heard, power = scene.level, scene.heard, scene.activity.echo
    before_and_after = 5 * scene.around(scene.share, 2) - scene.share + scene.share.mean(1, keepdims=True)
    before_and_after /= before_and_after.std(1, keepdims=True) + 1e-6
    for share in OWN_SHARES:
        moments = scene.moments(share)
        weighted, witnessed = moments * level, moments @ heard.T + 1e-3
        gap = (moments @ (level * heard).T - weighted @ heard.T) / witnessed
        yield gap + power - power[:, None]
        yield scene.mean_in(moments, scene.standout)
        yield scene.mean_in(moments, before_and_after)
        # How steady the ratio of the two is while someone is near the first.
        squares = (weighted * level) @ heard.T - 2 * weighted @ (level * heard).T + moments @ (level**2 * heard).T
        yield -np.sqrt(np.maximum(squares / witnessed - gap**2, 0))


def _surroundings(scene: Scene) -> Iterator[Floats]:
    """Whether the same things go on just before and after each one's own moments."""
    goings_on = scene.standout * np.sqrt(scene.weights)
    for share in OWN_SHARES[1:]:
        moments = scene.moments(share)
        for inner, outer in ((0, 2), (1, 6), (3, 20)):
            ring = scene.sum_around(moments, outer) - scene.sum_around(moments, inner)
            profile = ring @ goings_on.T / (ring.sum(1, keepdims=True) + 1e-3)
            profile -= profile.mean(0)
            profile /= np.linalg.norm(profile, axis=1, keepdims=True) + 1e-9
            yield profile @ profile.T


def relative(likeness: Floats) -> list[Floats]:
    """A likeness as it stands, against each device's best match, and as a standard score, with no regard to order."""
    others = ~np.eye(len(likeness), dtype=bool)
    both = (likeness + likeness.T) / 2
    behind = both - both.max(1, where=others, initial=-50)[:, None]
    score = (both - both.mean(1, where=others)[:, None]) / (both.std(1, where=others)[:, None] + 1e-3)
    return [both, np.minimum(behind, behind.T), (score + score.T) / 2]


def device_features(scene: Scene) -> Floats:
    """(devices, features): how well each device is measured, and how far it merely follows the whole home."""
    depth, peak, _, frames, is_rssi, receivers = scene.activity.traits.T
    home = scene.level.mean(0, keepdims=True)
    follows = _correlation(np.vstack([home, scene.level]), np.vstack([np.ones_like(home), scene.heard]), scene.weights)
    moments, echo = scene.moments(OWN_SHARES[1]), scene.activity.echo
    columns = [
        depth,
        peak - np.median(peak),
        echo,
        frames,
        is_rssi,
        receivers,
        scene.heard @ scene.weights,
        follows[0, 1:],
    ]
    columns += [
        np.log1p(scene.activity.moving),
        np.sqrt(scene.standout**2 @ scene.weights / (scene.heard @ scene.weights + 0.01)),
    ]
    columns += [(moments * scene.standout).sum(1), moments @ home[0], (scene.level - home) @ scene.weights + echo]
    return np.array(columns, np.float32).T


def home_features(scene: Scene | None) -> list[float]:
    """How much evidence there is."""
    if scene is None:
        return [0, 0, 0]
    devices, columns = scene.level.shape
    return [np.log(min(devices, 30)), np.log(min(columns, 2500)), float(np.mean(scene.standout**2 @ scene.weights))]


def pair_features(scene: Scene, bursts: Scene | None = None) -> Floats:
    """(pairs, features), in the order of `np.triu_indices(devices, 1)`."""
    own = device_features(scene)
    first, second = np.triu_indices(len(own), 1)
    level, own = scene.activity.traits[:, 2], own.T
    columns = [np.nan_to_num(np.abs(level[first] - level[second]), nan=0.7)]
    columns.append(np.log1p((scene.heard @ scene.heard.T)[first, second].clip(max=2500)))
    columns += [np.full(len(first), value) for value in (*home_features(scene), *home_features(bursts))]
    columns += [*np.minimum(own[:, first], own[:, second]), *np.maximum(own[:, first], own[:, second])]

    def add(mutual: Iterable[Floats], one_way: Iterable[Floats]) -> None:
        for likeness in mutual:
            columns.extend(part[first, second] for part in relative(likeness))
        for likeness in one_way:
            columns.extend(part[first, second] for part in (*relative(likeness), np.abs(likeness - likeness.T)))

    add((*_at_once(scene), *_in_turn(scene)), _responses(scene))
    if bursts is not None:
        add((*_at_once(bursts), *_in_turn(bursts), *_surroundings(bursts)), _responses(bursts))
    return np.array(columns, np.float32).T
