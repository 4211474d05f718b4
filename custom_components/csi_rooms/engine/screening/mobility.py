"""Whether a device is carried around, from how its links' signatures stray."""

from collections.abc import Mapping

import numpy as np

from ..nn.network import Array, Network
from ..preprocessing.activity import Activity
from ..preprocessing.grid import SPELL_SECONDS, Floats, Grid
from .moves import RECENT, signature_steps


def mobility_features(grid: Grid, activity: Activity, moved_at: Mapping[str, float]) -> Floats:
    """(features, devices): how far the signature of each device's best link strays, alone and against the others'."""
    rows = []
    for device in activity.devices:
        link = max(activity.scales.keys() & grid.devices[device], key=lambda link: (activity.scales[link].weight, link))
        spells, steps = signature_steps(grid, link, moved_at.get(device, 0))
        steps = steps[spells >= spells.max(initial=0) - RECENT] if len(spells) else np.zeros((1, 2))
        strayed = steps - np.median(steps, axis=0)
        hops = np.diff(steps, axis=0, prepend=steps[:1])
        ways = [strayed[:, 0], -strayed[:, 0], np.abs(strayed[:, 0]), np.abs(hops[:, 0])]
        ways += [np.linalg.norm(strayed[:, 1:], axis=1), np.linalg.norm(hops[:, 1:], axis=1)]
        spread = np.log(np.maximum(np.percentile(ways, [60, 80, 95, 99.5], axis=1), 0) + 0.1).ravel()
        rows.append([*spread, np.log(min(len(steps) * SPELL_SECONDS, 43200)), link.kind == "bfi"])
    own = np.column_stack([np.array(rows), np.nan_to_num(activity.traits, nan=-6)])
    return np.asarray(np.column_stack([own, own - np.median(own, axis=0)]).T.clip(-8, 8) / 2, np.float32)


def mobility(net: Network, features: Array) -> Array:
    """(devices,): the log odds that each is carried around."""
    hidden = net.relu(net.linear("hidden", net.relu(net.linear("input", features, 32)), 16))
    return net.linear("answer", hidden, 1)[0]
