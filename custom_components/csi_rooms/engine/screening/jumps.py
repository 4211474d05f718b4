"""Finds where a link's signature, its signal level and the shape of its channel, leaves its old values for good.

A jump says that something moved: the device, the receiver, or only a cupboard. `relocation.py` decides what it means.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..preprocessing.activity import Breaks
from ..preprocessing.grid import Grid, Signature
from ..types.arrays import Floats
from ..types.records import Link

LEVEL_STEP_DB, SHAPE_STEP = 2.5, 0.15
"""A change of this much in level, or in shape, is one step. A device that stays put mostly keeps within one."""
MIN_STEPS = 0.3
"""A smaller change is within what the warmth of a day does."""
MIN_SPELLS = 3
"""On either side of a jump, so that each side has a median."""
MAX_SHARE_BEFORE, MIN_SHARE_AFTER = 0.02, 0.3
"""The shares of spells that are near the new signature. It must be new, and people often hide it."""
BLOCK_SPELLS, MIN_BLOCKS = 21, 4
"""Long stretches are compared by the medians of such blocks, since a passer-by can mimic any signature for a minute."""
SIZE_EXPONENTS = (1.0, 0.4)
"""A cut is scored |difference of the means|^2 * (n1 * n2 / n) ** exponent. 1 is the usual CUSUM statistic, and the
other finds a large jump that is only minutes old."""
MAX_DEPTH = 3
"""Of the binary segmentation. A signature with more jumps than that finds is a portable device's."""
TOGETHER_SECONDS = 3600
"""Jumps this close in time have one cause. A thinned history tells times no better."""
MIN_TOGETHER, MIN_SHARE_TOGETHER = 3, 0.4
"""When this many of a receiver's devices jump together, and this share of them, it is the receiver that moved."""
SETTLED_SECONDS = 12 * 3600
"""A signature that holds for this long is not that of someone asleep beside the device."""
MIN_SCALE_SECONDS = 3600
"""A new signature gets a scale of its own once it is this old. Until then it may have had no still moment."""


class Jump(NamedTuple):
    """A lasting change of signature."""

    left: float
    """When the old signature was last heard, in epoch seconds."""
    at: float
    """When the new one was first heard."""
    last: float
    """When the new one was last heard."""
    steps: float
    shared: bool = False
    """Whether many of the receiver's devices jumped then."""

    @property
    def plain(self) -> bool:
        """Whether it is a whole step or more."""
        return self.steps >= 1


@dataclass(frozen=True, slots=True)
class Signatures:
    """What a home's signatures show."""

    jumps: dict[Link, list[Jump]]
    """In the order of time, for the links that tell most: a receiver's `rssi` links only if it has no others."""
    spans: dict[Link, tuple[float, float]]
    """When each of those links was first and last heard."""
    heard: dict[str, Floats]
    """The starts of the spells in which each device was heard."""

    def breaks(self) -> Breaks:
        """Return the moments from which links need a new scale."""
        moments = defaultdict[tuple[str, str], set[float]](set)
        for link, jumps in self.jumps.items():
            moments[link.receiver, link.device].update(
                jump.at for jump in jumps if (jump.plain or jump.shared) and jump.last - jump.at >= MIN_SCALE_SECONDS
            )
        return {pair: sorted(own) for pair, own in moments.items()}


def in_steps(signature: Signature, since: float) -> tuple[Floats, Floats]:
    """Return the starts of a signature's spells since a moment, and its (spells, terms) values in steps."""
    first, terms = signature.starts.searchsorted(since), signature.values.shape[1]
    step = np.array([LEVEL_STEP_DB, *[SHAPE_STEP] * (terms - 1)], np.float32)
    values = signature.values[first:] / step
    values[~np.isfinite(values)] = 0
    return signature.starts[first:], values


def read_signatures(grid: Grid, since: Mapping[str, float]) -> Signatures:
    """Find the jumps of each device since its own moment."""
    shaped = {link[:2] for links in grid.devices.values() for link in links if link.kind != "rssi"}
    links = [link for own in grid.devices.values() for link in own if link.kind != "rssi" or link[:2] not in shaped]
    by_link, spans = {}, {}
    heard: dict[str, Floats] = {device: np.empty(0) for device in grid.devices}
    for link, signature in zip(links, grid.signatures(links), strict=False):
        starts, steps = in_steps(signature, since.get(link.device, 0))
        if len(starts):
            cuts = sorted(_cuts(steps))
            ends = [*(cut for cut, _ in cuts[1:]), len(starts)]
            spans[link] = float(starts[0]), float(starts[-1])
            heard[link.device] = np.union1d(heard[link.device], starts)
            by_link[link] = [
                Jump(float(starts[cut - 1]), float(starts[cut]), float(starts[end - 1]), size)
                for (cut, size), end in zip(cuts, ends, strict=False)
            ]
    for receiver in {link.receiver for link in by_link}:
        by_link |= _mark_shared({link: jumps for link, jumps in by_link.items() if link.receiver == receiver})
    return Signatures(by_link, spans, heard)


def _mark_shared(heard: Mapping[Link, Sequence[Jump]]) -> dict[Link, list[Jump]]:
    """Return one receiver's jumps, with those marked that many of its devices made together."""
    moments = np.array([jump.at for jumps in heard.values() for jump in jumps])
    devices = np.array([link.device for link, jumps in heard.items() for _ in jumps])
    needed = max(MIN_TOGETHER, MIN_SHARE_TOGETHER * len({link.device for link in heard}))

    def marked(jump: Jump) -> Jump:
        return jump._replace(shared=len(set(devices[np.abs(moments - jump.at) <= TOGETHER_SECONDS])) >= needed)

    return {link: list(map(marked, jumps)) for link, jumps in heard.items()}


def _cuts(steps: Floats, depth: int = MAX_DEPTH) -> Iterator[tuple[int, float]]:
    """Yield the index of the first spell after each jump, and its size, by binary segmentation."""
    if not depth or len(steps) < 2 * MIN_SPELLS:
        return
    before = np.arange(1, len(steps))
    balance = before * before[::-1] / len(steps)
    excess = np.cumsum(steps[:-1] - steps.mean(0), 0)  # the difference of the two sides' means, times `balance`
    squares = np.einsum("ij,ij->i", excess, excess) / balance**2
    inner = slice(MIN_SPELLS - 1, len(steps) - MIN_SPELLS)
    for cut in dict.fromkeys(int((squares * balance**power)[inner].argmax()) + MIN_SPELLS for power in SIZE_EXPONENTS):
        if squares[cut - 1] >= MIN_STEPS**2 and (size := _jump_size(steps[:cut], steps[cut:])):
            yield from _cuts(steps[:cut], depth - 1)
            yield cut, size
            yield from ((cut + later, own) for later, own in _cuts(steps[cut:], depth - 1))
            return


def _block_medians(steps: Floats) -> Floats:
    blocks = steps[len(steps) % BLOCK_SPELLS :].reshape(-1, BLOCK_SPELLS, steps.shape[1])
    return np.sort(blocks, 1)[:, BLOCK_SPELLS // 2]


def _jump_size(before: Floats, after: Floats) -> float:
    """Return the steps between two stretches, or 0 unless the second has settled where the first hardly ever was."""
    old, new = (np.partition(side, len(side) // 2, 0)[len(side) // 2] for side in (before, after))
    if (size := float(np.linalg.norm(new - old))) < MIN_STEPS:
        return 0
    if min(len(before), len(after)) >= MIN_BLOCKS * BLOCK_SPELLS:
        before, after = map(_block_medians, (before, after))
    share_before, share_after = (np.mean(((side - new) ** 2).sum(1) < (size / 2) ** 2) for side in (before, after))
    return size if share_before <= MAX_SHARE_BEFORE and share_after >= MIN_SHARE_AFTER else 0
