"""When a device was moved, from its links' signatures: the signal level and the shape of the channel."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..nn.network import probability
from ..preprocessing.activity import Activity, measure
from ..preprocessing.grid import Floats, Grid
from ..preprocessing.scene import set_scenes
from ..rooms.inference import infer
from ..types.records import Link

LEVEL_STEP, SHAPE_STEP = 2.5, 0.15
"""A change of this many dB, or of this much in shape, is one step. A device that stays put keeps within one."""
SLIGHT = 0.3
"""Steps. A jump as small as this is a move only if the device also changed company."""
CHANGE = 0.75
"""By this much, in the probability that it shares a room with some other device."""
BLOCK = 1800
SETTLED = 24
"""Blocks for which a new signature must hold. A sleeper changes it too, but not for twelve hours."""
LOOK_BACK = 8 * 48
"""Blocks searched for a move. Earlier ones are in the engine's memory."""
RECENT = 3 * 86400
"""Seconds over which a device is judged mobile."""


class Jump(NamedTuple):
    at: float
    plain: bool
    """A whole step or more."""


def signature_steps(grid: Grid, link: Link, since: float) -> tuple[Floats, Floats]:
    """The spells in which a link was heard, and its signature in steps."""
    ((spells, signature),) = grid.signatures([link])
    heard = spells >= since
    scale = np.r_[LEVEL_STEP, np.full(signature.shape[1] - 1, SHAPE_STEP)].astype(np.float32)
    return spells[heard], np.nan_to_num(signature[heard]) / scale


def _jump(spells: Floats, steps: Floats) -> Jump | None:
    """When a link's signature last left its old values for good."""
    _, first, sizes = np.unique(spells // BLOCK, return_index=True, return_counts=True)
    first, sizes = first[-LOOK_BACK:], sizes[-LOOK_BACK:]
    if len(first) <= SETTLED:
        return None
    spread = first[:, None] + np.arange(9) * sizes[:, None] // 9
    blocks = np.sort(steps[spread], axis=1)[:, 4]
    blocks -= blocks.mean(0)
    squares = (blocks**2).sum(1)
    distances = squares[:, None] + squares - 2 * blocks @ blocks.T
    for plain, size, skipped in ((True, 1, 0), (False, SLIGHT, max(0, len(first) - 4 * SETTLED))):
        if cut := _cut(distances[skipped:, skipped:] < size**2):
            return Jump(float(spells[first[skipped + cut]] // BLOCK * BLOCK + BLOCK), plain)
    return None


def _cut(near: NDArray[np.bool_]) -> int | None:
    """The first block after a cut that few near pairs cross, against those on either side of it."""
    np.fill_diagonal(near, False)
    running = near.cumsum(0, dtype=np.int32)
    across = np.triu(running, 1).sum(1)[:-SETTLED]
    before = np.tril(running).sum(1)[:-SETTLED]
    after = near.sum() - before - 2 * across
    crossing = (across + 10) / np.sqrt(before * after + 1e-6)
    cut = int(crossing.argmin()) + 1
    return cut if crossing.min() <= 0.1 and near[cut:, cut:].mean() >= 0.15 else None  # the second: it has settled


def _jumps(grid: Grid, moves: Mapping[str, float]) -> dict[str, Jump]:
    """Each device's latest jump since its last move, if half of its receivers saw one."""
    jumps = defaultdict[str, dict[str, Jump | None]](dict)  # by receiver and device
    for device, links in grid.devices.items():
        for link in sorted(links, key=lambda link: link.kind == "rssi"):  # the first that has been heard long enough
            if device not in jumps[link.receiver]:
                spells, steps = signature_steps(grid, link, moves.get(device, 0))
                if len(spells) and spells[-1] - spells[0] > SETTLED * BLOCK and spells[-1] > grid.spells[-1] - RECENT:
                    jumps[link.receiver][device] = _jump(spells, steps)

    def alone(heard: Mapping[str, Jump | None], moment: float) -> bool:
        """False if it was the other end that moved: many of its devices then jump at once."""
        along = sum(abs(jump.at - moment) <= 2 * BLOCK for jump in heard.values() if jump)
        return along < max(4, 0.4 * len(heard))

    found = {}
    for device in grid.devices:
        hearers = [heard for heard in jumps.values() if device in heard]
        own = [jump for heard in hearers if (jump := heard[device]) and alone(heard, jump.at)]
        if own and 2 * len(own) >= len(hearers):
            found[device] = Jump(max(own).at, 2 * sum(jump.plain for jump in own) >= len(hearers))
    return found


def _changed_company(activity: Activity, moments: Mapping[str, float]) -> set[str]:
    """Those of these devices that lost or gained a room-mate at their moment. Each is placed as two: before, after."""
    activity = activity.during(np.flatnonzero(activity.starts > min(moments.values()) - 2 * SETTLED * BLOCK))
    devices = sorted([*activity.devices, *(f"{device} after" for device in moments.keys() & activity.devices)])
    twins = activity.rows([activity.devices.index(device.removesuffix(" after")) for device in devices], devices)
    suspects = {device: devices.index(device) for device in moments.keys() & activity.devices}
    for device, row in suspects.items():
        unheard = (activity.starts >= moments[device] - 2 * BLOCK, activity.starts < moments[device])
        twins.values[row : row + 2][np.array(unheard)] = np.nan
        twins.parts[:, row : row + 2][:, np.array(unheard)] = np.nan
    if not (scenes := set_scenes([twins])):
        return set()
    alike = probability(infer(scenes, {}, (), ()).together)
    changes = {device: np.delete(alike[row] - alike[row + 1], [row, row + 1]) for device, row in suspects.items()}
    return {device for device, change in changes.items() if np.abs(change).max(initial=0) > CHANGE}


def find_moves(grid: Grid, moved_at: Mapping[str, float]) -> dict[str, float]:
    """When each device was last moved, given the moves that are known already."""
    moves = {device: moment for device, moment in moved_at.items() if device in grid.devices}
    jumps = _jumps(grid, moves)
    moves |= {device: jump.at for device, jump in jumps.items() if jump.plain}
    if slight := {device: jump.at for device, jump in jumps.items() if not jump.plain}:
        moves |= {device: slight[device] for device in sorted(_changed_company(measure(grid, moves), slight))}
    return moves
