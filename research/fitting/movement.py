"""Cases for the movement network, and its loss."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from csi_rooms_engine.movement import live
from csi_rooms_engine.nn.network import Network
from csi_rooms_engine.preprocessing.grid import Floats
from csi_rooms_engine.rooms.inference import infer
from csi_rooms_engine.types.records import Visit
from csi_rooms_simulator.live import AFOOT, STILL

from .cases import log_loss, pad
from .homes import Example, Live

DEVICES, ROOMS, MOMENTS = (10, 16, 22, 32), 16, 96


class Placed(NamedTuple):
    """A home as the placing network left it."""

    live: Live
    pairs: Floats
    members: Floats


class Case(NamedTuple):
    features: Floats
    heard: Floats
    pairs: Floats
    members: Floats
    real: Floats
    afoot: Floats
    weights: Floats


def place(example: Example) -> Placed | None:
    """With some or all devices known, and the others in the rooms that they are found in."""
    if example.live is None or len(devices := example.scenes[0].activity.devices) > DEVICES[-1]:
        return None
    rng = np.random.default_rng(example.seed)
    share, sensors = rng.uniform(0.4, 1.4), rng.choice([0, 0.5])
    known = {device: room for device in devices if (room := example.rooms[device]) != device and rng.random() < share}
    spans = [(key, own) for key, own in example.spans.items() if key[1] or rng.random() < sensors]
    visits = [Visit(start, end, *key) for key, own in spans for start, end in own.tolist()]
    inference = infer(example.scenes, known, visits, example.names)
    return Placed(example.live, inference.pairs, (inference.chances.T > 0.6).astype(np.float32))


def draw(homes: Sequence[Placed], rng: np.random.Generator) -> Case:
    (features, heard, sways), pairs, members = homes[int(rng.integers(len(homes)))]
    size, moments = min(size for size in DEVICES if size >= len(heard)), rng.permutation(heard.shape[1])[:MOMENTS]
    sways, heard = sways[:, moments], heard[:, moments]
    clear = ((sways > AFOOT).mean(2) > 0.5) | (sways.max(2) < STILL)
    # Someone who has just come in, or just left, counts for a little, so that the answer follows them promptly.
    entered, left = (sways[..., :2] > AFOOT).all(2), (sways[..., :2] < STILL).all(2)
    weights = np.where(clear, 1, 0.3 * (entered | left)) * (members @ heard > 0)
    return Case(
        pad(features[..., moments], size, MOMENTS),
        pad(heard, size, MOMENTS),
        pad(pairs, size, size),
        pad(members, ROOMS, size),
        pad(np.ones(len(heard)), size),
        pad(np.where(clear, sways.max(2) > AFOOT, entered), ROOMS, MOMENTS),
        pad(weights, ROOMS, MOMENTS),
    )


def loss(net: Network, case: Case) -> Any:
    heeded = live.heed(net, case.pairs, case.members, case.real)
    logits = live.run(net, case.features, case.heard, heeded, case.members)
    return (log_loss(net, logits, case.afoot) * case.weights).sum() / (4 * MOMENTS)
