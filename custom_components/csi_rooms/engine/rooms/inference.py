"""Runs the placing network on each view of a home, and turns what it says into probabilities.

Each receiver has its own room and its own rooms on the way, so a mistake in one view is seldom made in another. The
views' log odds are therefore averaged, over the views that know both nodes of a pair.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ..nn.network import fitted, probability
from ..preprocessing.scene import Scene
from ..types.arrays import Floats
from ..types.records import ReceiverSite, Visit
from . import placing
from .inputs import Evidence, Strip, View, describe, relations, sort_views, sort_visits

PIECE_COLUMNS = 256
"""Worked on at a time, to save memory."""
VIEW_GAIN = 0.25
"""The mean log odds of n views are multiplied by n to this power. It would be 1 if their errors were independent.
At this value, a given confidence is right about as often with three receivers as with one, on the simulator."""


class _Budget(NamedTuple):
    """How much of a view is read. Time and memory grow with the cells: nodes times columns."""

    max_walk_columns: int
    max_life_columns: int
    min_life_columns: int
    max_cells: int

    def cut(self, scenes: Sequence[Scene], nodes: int) -> list[Scene]:
        """The latest columns of walks, and the best columns of life for which there is room beside them."""
        walked = sum(min(len(scene.rarity), self.max_walk_columns) for scene in scenes if scene.walk)
        life = min(max(self.max_cells // nodes - walked, self.min_life_columns), self.max_life_columns)
        return [scene.best(self.max_walk_columns if scene.walk else life) for scene in scenes]


_FIRST_VIEW = _Budget(max_walk_columns=1536, max_life_columns=3072, min_life_columns=512, max_cells=100_000)
"""Three walks of 15 rooms, and eight hours of movement. Its cells take about 13 MB."""
_OTHER_VIEWS = _Budget(max_walk_columns=640, max_life_columns=1024, min_life_columns=128, max_cells=90_000)
"""The cells are for all these views together, and take about a quarter of a second."""


@dataclass(frozen=True, slots=True)
class Inference:
    """What the network believes."""

    scenes: list[Scene]
    """Those of all receivers together, as far as they were read."""
    chances: Floats
    """(devices, rooms). What a row lacks of 1 is the chance that the device is in a room that has no name yet."""
    together: Floats
    doors: Floats
    """(devices, devices): the log odds that two share a room, and that a door joins their rooms."""
    pairs: Floats
    """(features, devices, devices): all that it found out about them."""
    afoot: Floats
    """(devices, columns of `scenes`): the probability that someone was afoot in the device's room, or NaN."""
    walked: NDArray[np.bool_]
    sensed: NDArray[np.bool_]
    """(rooms,): whether anything was heard during a guided walk of it, and during other visits."""
    mates: NDArray[np.intp]
    """(devices, rooms): the number of other known devices in the room."""


class _Reading(NamedTuple):
    """What the network says of one view."""

    last: placing.Round
    afoot: Floats
    walked: NDArray[np.bool_]
    sensed: NDArray[np.bool_]
    informed: NDArray[np.bool_]
    """(nodes,): false for a room of which this view has neither a visit nor a known device."""


def infer(
    scenes: Sequence[Scene],
    known: Mapping[str, str],
    visits: Sequence[Visit],
    rooms: Sequence[str],
    complete: bool | None = None,
    receivers: Mapping[str, ReceiverSite] | None = None,
) -> Inference:
    """Place the devices of the first of these scenes, which are those of all receivers together.

    `rooms` has those of `known` and of `visits`. `complete` says whether the guided walks took in every room, if
    anyone knows, and `receivers` what is known of where the receivers are.
    """
    evidence = Evidence(rooms, known, sort_visits(visits), complete, receivers or {})
    first, *others = sort_views(scenes)
    devices, size = first.scenes[0].activity.devices, len(first.scenes[0].activity.devices)
    read = _FIRST_VIEW.cut(first.scenes, size + len(rooms))
    reading = _read(first._replace(scenes=read), evidence)

    sums, counts = reading.last.logits.copy(), np.ones_like(reading.last.logits)
    rows = {device: row for row, device in enumerate(devices)}
    all_nodes = sum(len(view.scenes[0].activity.devices) + len(rooms) for view in others)
    for view in others:
        other = _read(view._replace(scenes=_OTHER_VIEWS.cut(view.scenes, all_nodes)), evidence)
        if (reading.walked & ~other.walked).any() and other.walked.any():
            continue  # It has missed part of the walk, and would take the devices of those rooms for their neighbours'.
        nodes = [*map(rows.__getitem__, view.scenes[0].activity.devices), *range(size, size + len(rooms))]
        cells = np.ix_(*[list(compress(nodes, other.informed))] * 2)
        sums[cells] += other.last.logits[np.ix_(other.informed, other.informed)]
        counts[cells] += 1
    logits = sums * counts ** (VIEW_GAIN - 1)

    # A room that nothing is known of cannot be told from one without a name.
    chances = softmax(np.pad(logits[:size, size:], ((0, 0), (0, 1))), 1)[:, :-1] * reading.informed[size:]
    labels = np.array([[known.get(device) == room for room in rooms] for device in devices], np.intp)
    return Inference(
        scenes=read,
        chances=chances,
        together=(logits + logits.T)[:size, :size] / 2,
        doors=reading.last.doors[:size, :size],
        pairs=reading.last.pairs[:, :size, :size],
        afoot=reading.afoot,
        walked=reading.walked,
        sensed=reading.sensed,
        mates=labels.sum(0) - labels,
    )


def _read(view: View, evidence: Evidence) -> _Reading:
    devices, size = view.scenes[0].activity.devices, len(view.scenes[0].activity.devices)
    walked, sensed = np.zeros((2, len(evidence.rooms)), bool)
    heard = []

    def strips() -> Iterator[Strip]:
        for scene in view.scenes:
            strip = describe(scene, view.receivers, evidence)
            (walked if scene.walk else sensed)[strip.heard[size:].any(1)] = True
            for start in range(0, len(scene.rarity), PIECE_COLUMNS):
                piece = Strip(*(part[..., start : start + PIECE_COLUMNS] for part in strip))
                heard.append(piece.heard[:size] > 0)
                spare = -piece.heard.shape[1] % placing.BLOCK_COLUMNS
                yield Strip(*(np.pad(part, [*[(0, 0)] * (part.ndim - 1), (0, spare)]) for part in piece))

    net, real = fitted("placing", **placing.FEATURES), np.ones(size + len(evidence.rooms), np.float32)
    (*_, last), afoot = placing.run(net, strips(), relations(devices, evidence), real)
    past = [
        np.where(own, probability(logits[:size, : own.shape[1]]), np.nan)
        for logits, own in zip(afoot, heard, strict=True)
    ]
    labelled = np.isin(evidence.rooms, [evidence.known[device] for device in devices if device in evidence.known])
    return _Reading(last, np.hstack(past), walked, sensed, np.r_[np.ones(size, bool), walked | sensed | labelled])
