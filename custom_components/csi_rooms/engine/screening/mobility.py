"""Whether a device is portable, from how far its links' signatures stray."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import numpy as np

from ..nn.network import Array, Network, fitted, probability
from ..preprocessing.activity import Activity
from ..preprocessing.grid import SPELL_SECONDS, Grid
from ..preprocessing.scale import Trait
from ..types.arrays import Floats
from ..types.records import Link
from .jumps import SETTLED_SECONDS, Jump, in_steps

RECENT_SECONDS = 3 * 86400
"""A device is judged on this much of the time up to when it was last heard."""
MAX_RECEIVERS = 3
"""Those that hear a device best each judge it, and their log odds are averaged."""
PERCENTILES = (60, 80, 95, 99.5)
"""Of each way to stray. A phone strays most of the time, and a robot for half an hour a day."""
NOISE_STEPS = 0.1
"""Added before the logarithm, so that differences within the noise do not count."""
FULL_SECONDS = 43200
"""Hearing a device for longer than this makes no difference to the network."""
NO_LEVEL = -6
"""Stands in for a missing trait, which can only be the level: -60 dBm."""
SHORT_LOG_RATIO = -1.0
"""The log of a device's time heard over the usual device's is kept above this. The fitted homes had no newcomers."""
_WAYS = ("level_up", "level_down", "level_stray", "level_hop", "shape_stray", "shape_hop")
_OWN = (
    *(f"{way}_p{percentile}" for percentile in PERCENTILES for way in _WAYS),
    "log_seconds",
    "is_bfi",
    *(trait.name.lower() for trait in Trait),
)
FEATURES = {"input": (*_OWN, *(f"{name}_less_median" for name in _OWN))}
"""What the network reads, in order."""
_DURATION = _OWN.index("log_seconds")


def portable_chances(
    grid: Grid, activity: Activity, since: Mapping[str, float], jumps: Mapping[Link, Sequence[Jump]]
) -> dict[str, float]:
    """Return the probability that each device of the activity has been carried about since its own moment."""
    streams = _streams(activity)
    cuts = _explained(jumps)
    logits, spreads = [], dict[str, Floats]()
    for rank in range(min(MAX_RECEIVERS, max(map(len, streams.values())))):
        # A device that fewer receivers hear keeps its last features, so that the home stays whole.
        spreads |= _spreads(grid, {one: own[rank] for one, own in streams.items() if rank < len(own)}, since, cuts)
        own_logits = mobility(fitted("mobile", **FEATURES), _features(activity, spreads))
        logits.append(np.where([rank < len(streams[device]) for device in activity.devices], own_logits, np.nan))
    return dict(zip(activity.devices, probability(np.nanmean(logits, 0)).tolist(), strict=True))


def mobility_features(grid: Grid, activity: Activity, since: Mapping[str, float]) -> Floats:
    """Return (features, devices) for `mobility`, from the receiver that hears each device best."""
    return _features(activity, _spreads(grid, {one: own[0] for one, own in _streams(activity).items()}, since, {}))


def mobility(net: Network, features: Array) -> Array:
    """Return (devices,): the log odds that each is portable."""
    hidden = net.relu(net.linear("hidden", net.relu(net.linear("input", features, 32)), 16))
    return net.linear("answer", hidden, 1)[0]


def _streams(activity: Activity) -> dict[str, list[list[Link]]]:
    """Return for each device, best receiver first, that receiver's links of its best kind, on whatever channel."""
    streams: dict[str, dict[str, list[Link]]] = {device: {} for device in activity.devices}
    for link in sorted(activity.scales, key=lambda link: (activity.scales[link].weight, link), reverse=True):
        own = streams[link.device].setdefault(link.receiver, [])
        if not own or own[0].kind == link.kind:
            own.append(link)
    return {device: list(own.values()) for device, own in streams.items()}


def _explained(jumps: Mapping[Link, Sequence[Jump]]) -> dict[tuple[str, str], list[float]]:
    """Return by receiver and device the moments of the jumps that need no carrying about to explain them.

    Those are a receiver's own, those after which the device stayed put, and its latest, which may yet turn out so.
    """
    moments = defaultdict[tuple[str, str], list[float]](list)
    for link, own in jumps.items():
        brief = [jump for jump in own if not jump.shared and jump.last - jump.at < SETTLED_SECONDS]
        unexplained = [jump for jump in brief if jump is not own[-1]]
        moments[link.receiver, link.device] += [jump.at for jump in own if jump not in unexplained]
    return {pair: sorted(own) for pair, own in moments.items()}


def _spreads(
    grid: Grid,
    streams: Mapping[str, Sequence[Link]],
    since: Mapping[str, float],
    cuts: Mapping[tuple[str, str], Sequence[float]],
) -> dict[str, Floats]:
    """Return each device's own features. Each link, and each stretch between cuts, strays from its own median."""
    signatures, spreads = grid.signatures([link for own in streams.values() for link in own]), {}
    for device, links in streams.items():
        heard = [in_steps(signature, since.get(device, 0)) for signature in islice(signatures, len(links))]
        first = max(starts.max(initial=0) for starts, _ in heard) - RECENT_SECONDS
        moments = np.maximum([first, *cuts.get((links[0].receiver, device), ())], first)
        stretches = [part for starts, steps in heard for part in np.split(steps, starts.searchsorted(moments))[1:]]
        ways = _ways([stretch for stretch in stretches if len(stretch)] or [np.zeros((1, 2))])
        spread = np.log(np.maximum(np.percentile(ways, PERCENTILES, axis=1), 0) + NOISE_STEPS).ravel()
        seconds = min(ways.shape[1] * SPELL_SECONDS, FULL_SECONDS)
        spreads[device] = np.array([*spread, np.log(seconds), links[0].kind == "bfi"])
    return spreads


def _ways(stretches: Iterable[Floats]) -> Floats:
    """Return (`_WAYS`, spells). A stray is the distance from the median, and a hop that from the spell before."""
    parts = []
    for steps in stretches:
        strayed, hops = steps - np.median(steps, axis=0), np.diff(steps, axis=0, prepend=steps[:1])
        level = [strayed[:, 0], -strayed[:, 0], np.abs(strayed[:, 0]), np.abs(hops[:, 0])]
        parts.append([*level, np.linalg.norm(strayed[:, 1:], axis=1), np.linalg.norm(hops[:, 1:], axis=1)])
    return np.hstack(parts)


def _features(activity: Activity, spreads: Mapping[str, Floats]) -> Floats:
    """Return each device's features and traits, as they are and less the home's median, scaled to about 1."""
    spread = np.array([spreads[device] for device in activity.devices])
    spread[:, _DURATION] = np.maximum(spread[:, _DURATION], np.median(spread[:, _DURATION]) + SHORT_LOG_RATIO)
    own = np.column_stack([spread, np.nan_to_num(activity.traits, nan=NO_LEVEL)])
    return np.asarray(np.column_stack([own, own - np.median(own, axis=0)]).T.clip(-8, 8) / 2, np.float32)
