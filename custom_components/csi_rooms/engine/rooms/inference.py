"""Runs the placing network on a home's scenes, and turns what it says into probabilities."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ..nn.network import fitted, probability
from ..preprocessing.grid import Floats
from ..preprocessing.scene import Scene, share_columns
from ..types.records import Visit
from . import placing
from .inputs import Strip, describe, relations, sort_visits

MOST_COLUMNS = 3072
"""Of all scenes together."""
PIECE = 256
"""Columns that are worked on at a time, to save memory."""


@dataclass(frozen=True, slots=True)
class Inference:
    """What the network believes."""

    scenes: list[Scene]
    """As far as they were read."""
    chances: Floats
    """(devices, rooms). What a row lacks of 1 is the chance that the device is in a room that has no name yet."""
    together: Floats
    doors: Floats
    """(devices, devices): the log odds that two share a room, and that a door joins their rooms."""
    pairs: Floats
    """(features, devices, devices): all that it found out about them."""
    afoot: Floats
    """(devices, columns of all scenes): the probability that someone was afoot in the device's room, or NaN."""
    walked: NDArray[np.bool_]
    sensed: NDArray[np.bool_]
    """(rooms,): whether anything was heard during a guided walk of it, and during other visits."""
    mates: NDArray[np.intp]
    """(devices, rooms): the number of other known devices in the room."""


def infer(
    scenes: Sequence[Scene], known: Mapping[str, str], visits: Sequence[Visit], rooms: Sequence[str]
) -> Inference:
    """`rooms` has those of `known` and of `visits`."""
    devices, spans = scenes[0].activity.devices, sort_visits(visits)
    size, read = len(devices), share_columns(scenes, MOST_COLUMNS)
    walked, sensed = np.zeros((2, len(rooms)), bool)
    heard = []

    def strips() -> Iterator[Strip]:
        for scene in read:
            strip = describe(scene, devices, rooms, spans)
            (walked if scene.walk else sensed)[strip.heard[size:].any(1)] = True
            for start in range(0, len(scene.rarity), PIECE):
                piece = [part[..., start : start + PIECE] for part in strip]
                heard.append(piece[1][:size] > 0)
                spare = -piece[1].shape[1] % placing.BLOCK
                yield Strip(*(np.pad(part, [*[(0, 0)] * (part.ndim - 1), (0, spare)]) for part in piece))

    nodes = np.ones(size + len(rooms), np.float32)
    (*_, last), afoot = placing.run(fitted("placing"), strips(), relations(devices, rooms, known), nodes)
    labels = np.array([[known.get(device) == room for room in rooms] for device in devices], np.intp)
    mates = labels.sum(0) - labels
    # A room that nothing is known of cannot be told from one without a name.
    chances = softmax(np.pad(last.logits[:size, size:], ((0, 0), (0, 1))), 1)[:, :-1]
    chances *= walked | sensed | labels.any(0)
    past = [
        np.where(own, probability(logits[:size, : own.shape[1]]), np.nan)
        for logits, own in zip(afoot, heard, strict=True)
    ]
    together = (last.logits + last.logits.T)[:size, :size] / 2
    own = np.s_[..., :size, :size]
    return Inference(read, chances, together, last.doors[own], last.pairs[own], np.hstack(past), walked, sensed, mates)
