"""Whether a device stays put, from its links' signatures: the signal level and the shape of the channel."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from .activity import Activity
from .grid import SPELL, Floats, Grid
from .records import Link

LEVEL_STEP, SHAPE_STEP = 2.5, 0.15
"""A change of this many dB, or of this much in shape, is one step. A device that stays put keeps within one."""
BLOCK = 1800
SETTLED = 24
"""Blocks for which a new signature must hold. A sleeper changes it too, but not for twelve hours."""
LOOK_BACK = 8 * 48
"""Blocks searched for a move. Earlier ones are in the engine's memory."""
RECENT = 3 * 86400
"""Seconds over which a device is judged mobile."""


def _steps(grid: Grid, link: Link, since: float) -> tuple[Floats, Floats]:
    """The spells in which a link was heard, and its signature in steps."""
    signature = grid.series(link).signature
    heard = np.isfinite(signature).any(1) & (grid.spells >= since)
    scale = np.r_[LEVEL_STEP, np.full(signature.shape[1] - 1, SHAPE_STEP)].astype(np.float32)
    return grid.spells[heard], np.nan_to_num(signature[heard]) / scale


def _jump(spells: Floats, steps: Floats) -> float | None:
    """When a link's signature last left its old values for good."""
    _, first, sizes = np.unique(spells // BLOCK, return_index=True, return_counts=True)
    first, sizes = first[-LOOK_BACK:], sizes[-LOOK_BACK:]
    if len(first) <= SETTLED:
        return None
    spread = first[:, None] + np.arange(9) * sizes[:, None] // 9
    blocks = np.sort(steps[spread], axis=1)[:, 4]
    blocks -= blocks.mean(0)
    squares = (blocks**2).sum(1)
    near = squares[:, None] + squares - 2 * blocks @ blocks.T < 1
    # For each cut between blocks: the pairs that are near each other across it, against those on either side.
    np.fill_diagonal(near, False)
    running = near.cumsum(0, dtype=np.int32)
    across = np.triu(running, 1).sum(1)[:-SETTLED]
    before = np.tril(running).sum(1)[:-SETTLED]
    after = near.sum() - before - 2 * across
    crossing = (across + 10) / np.sqrt(before * after + 1e-6)
    cut = int(crossing.argmin()) + 1
    if crossing.min() > 0.1 or near[cut:, cut:].mean() < 0.15:  # the second: it has not settled anywhere
        return None
    return float(spells[first[cut]] // BLOCK * BLOCK + BLOCK)


def find_moves(grid: Grid, moved_at: Mapping[str, float]) -> dict[str, float]:
    """When each device was last moved, given the moves that are known already."""
    moves = {device: moment for device, moment in moved_at.items() if device in grid.devices}
    jumps = defaultdict[str, dict[str, float | None]](dict)  # by receiver and device
    for device, links in grid.devices.items():
        for link in sorted(links, key=lambda link: link.kind == "rssi"):  # the first that has been heard long enough
            if device not in jumps[link.receiver]:
                spells, steps = _steps(grid, link, moves.get(device, 0))
                if len(spells) and spells[-1] - spells[0] > SETTLED * BLOCK and spells[-1] > grid.spells[-1] - RECENT:
                    jumps[link.receiver][device] = _jump(spells, steps)

    def alone(heard: Mapping[str, float | None], moment: float) -> bool:
        """False if it was the other end that moved: many of its devices then jump at once."""
        return sum(at is not None and abs(at - moment) <= 2 * BLOCK for at in heard.values()) < max(4, 0.4 * len(heard))

    for device in grid.devices:
        hearers = [heard for heard in jumps.values() if device in heard]
        own = [at for heard in hearers if (at := heard[device]) is not None and alone(heard, at)]
        if own and 2 * len(own) >= len(hearers):
            moves[device] = max(own)
    return moves


def mobility_features(grid: Grid, activity: Activity, moved_at: Mapping[str, float]) -> Floats:
    """(devices, features): how far the signature of each device's best link strays, alone and against the others'."""
    rows = []
    for device in activity.devices:
        link = max(activity.scales.keys() & grid.devices[device], key=lambda link: (activity.scales[link].weight, link))
        spells, steps = _steps(grid, link, moved_at.get(device, 0))
        steps = steps[spells >= spells.max(initial=0) - RECENT] if len(spells) else np.zeros((1, 2))
        strayed = steps - np.median(steps, axis=0)
        hops = np.diff(steps, axis=0, prepend=steps[:1])
        ways = [strayed[:, 0], -strayed[:, 0], np.abs(strayed[:, 0]), np.abs(hops[:, 0])]
        ways += [np.linalg.norm(strayed[:, 1:], axis=1), np.linalg.norm(hops[:, 1:], axis=1)]
        spread = np.log(np.maximum(np.percentile(ways, [60, 80, 95, 99.5], axis=1), 0) + 0.1).ravel()
        rows.append([*spread, np.log(min(len(steps) * SPELL, 43200)), link.kind == "bfi"])
    own = np.column_stack([np.array(rows), np.nan_to_num(activity.traits, nan=-6)])
    return np.column_stack([own, own - np.median(own, axis=0)]).astype(np.float32)
