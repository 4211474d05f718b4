"""Which rooms have movement, and which rooms adjoin.

Movement by the receiver disturbs every link, and movement in a room on the way disturbs every device behind it. So each
zone (a room, or a group with no name) gets a footprint: what all zones show when the movement is in that one. A zone
has movement of its own when no other zone's footprint explains what it shows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import minimum_spanning_tree

from .activity import Scale, echo_power
from .evidence import best_other
from .grid import SLOT, Floats
from .network import fitted, probability
from .records import Link, Windows
from .scene import Scene

FEWEST_MOMENTS = 6
"""Firings of a sensor, during movement, from which its room can be told."""


@dataclass(frozen=True, slots=True)
class Zones:
    """Sets of devices that share a room."""

    members: tuple[tuple[int, ...], ...]
    """Rows of the activity."""
    footprints: Floats
    """(zones, zones): the second's activity when the movement is in the first."""
    quiet: Floats
    """(devices,): the activity of a still home."""
    usual: Floats
    """(devices,): the mean activity while anything moves."""
    echo: Floats
    """(devices,): as in `Activity`."""

    def features(self, values: Floats) -> tuple[Floats, NDArray[np.bool_]]:
        """From (devices, columns) activity: (zones, columns, features), and where each zone was heard."""
        heard = np.array([np.isfinite(values[list(rows)]).any(0) for rows in self.members])
        mean, top, low, loud, calm, lead, echo = np.zeros((7, *heard.shape), np.float32)
        echoes = np.log(echo_power(values, -self.quiet, self.echo))
        for zone, rows in enumerate(self.members):
            own, quiet = values[list(rows)], self.quiet[list(rows), None]
            lead[zone], echo[zone] = (
                np.fmax.reduce(own - self.usual[list(rows), None]),
                np.fmax.reduce(echoes[list(rows)]),
            )
            count = np.maximum(np.isfinite(own).sum(0), 1)
            mean[zone] = np.where(heard[zone], np.nansum(own, 0) / count, quiet.mean())
            top[zone], low[zone] = np.fmax.reduce(own), np.fmin.reduce(own)
            loud[zone], calm[zone] = np.fmax.reduce(own - quiet), np.nansum(own - quiet, 0) / count
        shift = mean - np.diag(self.footprints)[:, None]
        explained, lacking = np.full((2, *heard.shape), -8, np.float32)
        for zone, footprint in enumerate(self.footprints):
            expected = footprint[:, None] + shift[zone]
            expected[zone] = -np.inf
            explained = np.maximum(explained, np.where(calm[zone] > 0.5, expected, -8))
            lacking[zone] = np.where(heard, expected - mean, -8).max(0).clip(-8)
        spill = (self.footprints.sum(1) - len(self.members) * np.diag(self.footprints)) / max(len(self.members) - 1, 1)
        traits = [
            np.log([len(rows) for rows in self.members]),
            np.diag(self.footprints),
            spill,
            np.full(len(spill), np.log(min(len(spill), 10))),
        ]
        columns = [
            mean,
            top,
            low,
            loud,
            calm,
            shift,
            mean - explained,
            lacking,
            np.broadcast_to(mean.mean(0), mean.shape),
        ]
        for own in np.nan_to_num([mean, top, shift, lead, echo, calm, -lacking], nan=-8):
            columns += [own - best_other(own, 0), own - own.mean(0)]
        columns += [np.broadcast_to(trait[:, None], mean.shape) for trait in traits]
        return np.nan_to_num(np.stack(columns, -1, dtype=np.float32)), heard

    def chances(self, values: Floats) -> Floats:
        """(zones, columns): the probability of movement, or NaN where none of a zone's devices was heard."""
        parts = (self.features(part) for part in np.array_split(values, values.shape[1] // 2000 + 1, axis=1))
        return np.hstack([np.where(heard, probability(fitted("movement").logits(x)), np.nan) for x, heard in parts])


def find_zones(scene: Scene, members: Sequence[Sequence[int]]) -> Zones:
    levels = np.array([scene.level[list(rows)].mean(0) for rows in members])
    count = max(1, len(scene.weights) // (3 * len(members) + 4))
    moments = (np.argsort(-scene.nearness[list(rows)].mean(0), kind="stable")[:count] for rows in members)
    footprints = np.array([np.median(levels[:, own], axis=1) for own in moments])
    return Zones(
        tuple(map(tuple, members)), footprints, -scene.activity.depth, scene.level @ scene.weights, scene.activity.echo
    )


def recent_activity(recent: Windows, devices: Sequence[str], scales: Mapping[Link, Scale]) -> Floats:
    """(devices, 1): each device's activity over all of these windows, or NaN."""
    rows, size = recent.rows, len(recent.links)
    counts = np.bincount(rows["link"], rows["count"], size).astype(float)
    sums = np.bincount(rows["link"], rows["count"] * rows["variance"].astype(float), size)
    heard = [number for number, link in enumerate(recent.links) if counts[number] and link in scales]
    own = [scales[recent.links[number]] for number in heard]
    numbers = {device: number for number, device in enumerate(devices)}
    owners = np.array([numbers.get(recent.links[number].device, len(devices)) for number in heard], np.intp)
    together = Scale(*np.reshape(own, (-1, len(Scale._fields))).T)
    activity = together.activity(sums[heard] / counts[heard], counts[heard], together.hum)
    weights = np.bincount(owners, together.weight, len(devices) + 1)
    total = np.bincount(owners, together.weight * activity, len(devices) + 1)
    return np.asarray(total / np.where(weights > 0, weights, np.nan))[:-1, None]


class Movement:
    """Where the movement is, and was, in a home whose devices have been placed."""

    def __init__(self, scene: Scene, named: Mapping[str, Sequence[int]], unnamed: Sequence[Sequence[int]]) -> None:
        activity = scene.activity
        self.rooms = tuple(named)
        """The rooms that it can watch."""
        self._zones = find_zones(scene, [*named.values(), *unnamed])
        self._devices, self._scales = activity.devices, activity.scales
        self._starts, self._seconds = activity.starts, activity.seconds
        past = np.nan_to_num(self._zones.chances(activity.values))
        self._past = past.astype(np.float16)
        self.adjoining = self._adjoining(np.maximum(past - past.mean(1, keepdims=True) - scene.around(past, 6), 0))

    def now(self, recent: Windows) -> dict[str, bool | None]:
        """Whether each room has movement in these last few seconds; None where none of its devices was heard."""
        chances = self._zones.chances(recent_activity(recent, self._devices, self._scales))[:, 0].tolist()
        return {
            room: None if np.isnan(chance) else chance > 0.5 for room, chance in zip(self.rooms, chances, strict=False)
        }

    def locate(self, times: Sequence[float]) -> tuple[str, float] | None:
        """The room where the movement was at these past moments, and its share of them, if one room stands out."""
        # A sensor fires as someone comes in, so the window that follows is the one in which they are inside.
        moments = np.asarray(times) + SLOT / 2
        columns = np.searchsorted(self._starts, moments, "right") - 1
        columns = np.unique(columns[(columns >= 0) & (moments < (self._starts + self._seconds)[columns])])
        if len(columns) < FEWEST_MOMENTS:
            return None
        then, usually = self._past[:, columns].mean(1, dtype=float), self._past.mean(1, dtype=float)
        lift = (then - usually) / (1.05 - usually)
        best = int(lift.argmax())
        clear = then[best] > 0.5 and lift[best] - max(0, *np.delete(lift, best), 0) > 0.15 + 0.5 / np.sqrt(len(columns))
        return (self.rooms[best], float(then[best])) if clear and best < len(self.rooms) else None

    def _adjoining(self, rises: Floats) -> tuple[tuple[str, str], ...]:
        """Rooms that people pass directly between: a rise of movement in one is followed by a rise in the other."""
        before, after = (rises[:, part][:, np.diff(self._starts) <= SLOT] for part in (slice(-1), slice(1, None)))
        passes = before @ after.T - np.outer(before.sum(1), after.sum(1)) / max(before.shape[1], 1)
        passes += passes.T
        np.fill_diagonal(passes, 0)
        traffic = before.sum(1) + after.sum(1) + 1
        strength = np.where(passes > 0.2, passes / np.sqrt(np.outer(traffic, traffic)), 0)
        backbone = minimum_spanning_tree(-strength).toarray() < 0
        usual = np.median(strength[backbone]) if backbone.any() else np.inf
        pairs = np.argwhere(np.triu(backbone | backbone.T | (strength > 0.7 * usual), 1)).tolist()
        return tuple((self.rooms[first], self.rooms[second]) for first, second in pairs if second < len(self.rooms))
