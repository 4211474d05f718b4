"""Scores placements against the true rooms."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from math import comb
from typing import TypedDict

from csi_rooms_engine.types.results import Placement


class Score(TypedDict):
    """Over the devices that were heard and whose true room is given. A share of nothing is None."""

    devices: int
    ari: float | None
    right: int
    wrong: int
    precision: float | None
    """The share of assignments that are right."""
    coverage: float | None
    """The share of the devices that were not known beforehand that were rightly assigned."""


def score(placements: Mapping[str, Placement], truth: Mapping[str, str], known: Collection[str] = ()) -> Score:
    """A device without a group counts as a group of one."""
    judged = {device: placement for device, placement in placements.items() if device in truth}
    groups = [device if placement.group is None else placement.group for device, placement in judged.items()]
    unknown = {device: placement for device, placement in judged.items() if device not in known}
    assigned = [placement.room == truth[device] for device, placement in unknown.items() if placement.assign]
    return Score(
        devices=len(judged),
        ari=adjusted_rand_index([truth[device] for device in judged], groups) if len(judged) > 1 else None,
        right=sum(assigned),
        wrong=assigned.count(False),
        precision=sum(assigned) / len(assigned) if assigned else None,
        coverage=sum(assigned) / len(unknown) if unknown else None,
    )


def adjusted_rand_index(one: Sequence[Hashable], other: Sequence[Hashable]) -> float:
    """How well two labellings of two or more things agree: 1 if fully, 0 if by chance (Hubert and Arabie, 1985)."""

    def pairs(labels: Iterable[Hashable]) -> int:
        return sum(comb(count, 2) for count in Counter(labels).values())

    by_chance = pairs(one) * pairs(other) / comb(len(one), 2)
    at_best = (pairs(one) + pairs(other)) / 2
    return 1.0 if at_best == by_chance else (pairs(zip(one, other, strict=True)) - by_chance) / (at_best - by_chance)
