"""Cases for the placing network, drawn afresh at each step, and its loss."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from csi_rooms_engine.nn.network import Network
from csi_rooms_engine.preprocessing.scene import Scene
from csi_rooms_engine.rooms import placing
from csi_rooms_engine.rooms.inputs import Strip, describe, relations
from csi_rooms_engine.types.arrays import Floats

from .cases import log_loss, pad
from .evidence import said
from .homes import Example

SHAPES = ((12, 112), (18, 152), (24, 192), (32, 256), (52, 416), (14, 512), (23, 576), (18, 1408))
"""Nodes and columns. Each shape is compiled once, so a case is cut and padded to one of a few."""
MIN_CUT_COLUMNS = 80
"""A shorter scene of life is used whole."""
EARLY_ROUND_WEIGHT = 0.25


class Case(NamedTuple):
    strip: Strip
    relations: Floats
    real: Floats
    same_room: Floats
    door: Floats
    afoot: Floats


def _some_of(scenes: Sequence[Scene], rng: np.random.Generator) -> list[Scene]:
    """Less of life. Some devices were bought after the walk, or later still, and some receivers give no level."""
    newer = [device for device in scenes[0].activity.devices if rng.random() < 0.25] if rng.random() < 0.4 else []
    low, high = rng.uniform(0, 0.4) + np.array([0, rng.uniform(0.1, 1)]) if rng.random() < 0.15 else (0, 1)
    bought, no_level = rng.choice([0, 0, rng.uniform(low, min(high, 1))]), rng.random() < 0.08
    lived = not all(scene.walk for scene in scenes)
    chosen = []
    for scene in scenes:
        time = np.linspace(0, 1, len(scene.rarity))
        columns = np.flatnonzero(scene.walk | (len(time) < MIN_CUT_COLUMNS) | ((low <= time) & (time <= high)))
        activity = (scene := scene.during(columns)).activity
        if lived and newer:
            unheard = np.outer(np.isin(activity.devices, newer), scene.walk | (time[columns] < bought))
            activity.values[unheard] = activity.parts[:, unheard] = np.nan
        if no_level:
            rich, traits = np.isfinite(activity.part_traits[0, :, 0]), activity.part_traits.copy()
            activity.parts[1:, rich] = traits[1, rich] = np.nan
            scene = replace(scene, activity=replace(activity, part_traits=traits))
        chosen.append(scene)
    return chosen


def _share_columns(scenes: Sequence[Scene], total: int) -> list[Scene]:
    """The best of each scene, with this many columns in all. What a short scene leaves goes to the others."""
    sizes = np.sort([len(scene.rarity) for scene in scenes])
    each = ((total - sizes.cumsum() + sizes) // np.arange(len(sizes), 0, -1)).max()
    return [scene.best(int(each)) for scene in scenes]


def _shape(nodes: int, rooms: int, scenes: Sequence[Scene], rng: np.random.Generator) -> tuple[int, int]:
    """The smallest shape that loses little. Life is mostly cut short, since more homes teach more than longer ones."""
    wanted = np.array([nodes, sum(len(scene.rarity) for scene in scenes)])
    regret = [4, 5 if scenes[-1].walk else rng.choice([0.7, 3], p=[0.88, 0.12])]
    costs = np.log(SHAPES) @ [1, 0.8] + np.log(wanted / SHAPES).clip(0) @ regret
    costs += [9 * (size < rooms + 2) + 9 * (columns < min(wanted[1], 512) * 0.8) for size, columns in SHAPES]
    return SHAPES[int(costs.argmin())]


def draw(examples: Sequence[Example], rng: np.random.Generator) -> Case:
    """One view of one home, with some of its devices and of what people might have said."""
    pair = [examples[number] for number in rng.integers(len(examples), size=2)]
    example = max(pair, key=lambda one: len(one.views)) if rng.random() < 0.3 else pair[0]  # more views, more to learn
    if example.views[0].scenes[-1].walk and rng.random() < 0.3:  # life is harder, and needs more of the practice
        example = pair[1]
    view = example.views[int(rng.integers(len(example.views)))]
    scenes, devices = _some_of(view.scenes, rng), rng.permutation(view.scenes[0].activity.devices).tolist()
    devices = devices[: max(2, round(len(devices) * rng.uniform(0.3, 1))) if rng.random() < 0.3 else None]
    evidence = said(example, devices, rng)
    rooms = list(evidence.rooms)
    nodes, columns = _shape(len(devices) + len(rooms), len(rooms), scenes, rng)
    kept = set(devices[: nodes - len(rooms)])

    scenes = _share_columns([replace(scene, activity=scene.activity.of(kept)) for scene in scenes], columns)
    devices, strips = scenes[0].activity.devices, [describe(scene, view.receivers, evidence) for scene in scenes]
    truth = np.array([example.rooms[device] for device in devices] + rooms)
    moments = example.times.searchsorted(np.concatenate([scene.activity.starts for scene in scenes]))
    inside = (truth[:, None] == example.names).astype(np.float32)
    return Case(
        Strip(*(pad(np.concatenate(part, -1), nodes, columns) for part in zip(*strips, strict=True))),
        pad(relations(devices, evidence), nodes, nodes),
        pad(np.ones(len(truth)), nodes),
        pad(truth[:, None] == truth, nodes, nodes),
        pad(inside @ example.doors @ inside.T, nodes, nodes),
        pad(inside @ example.afoot[:, moments].astype(np.float32), nodes, columns),
    )


def room_loss(net: Network, logits: Floats, same_room: Floats, devices: Floats, rooms: Floats) -> Any:
    """The log loss of each device's room and of each pair of devices, summed over devices, per dozen of them."""
    xp = net.xp
    odds = (xp.exp(xp.minimum(logits, 30)) * rooms).sum(1)
    placed = (xp.log1p(odds) - (logits * same_room * rooms).sum(1)) @ devices
    paired = (log_loss(net, (logits + logits.T) / 2, same_room) * xp.triu(devices * devices[:, None], 1)).sum()
    return (placed + 2 * paired / devices.sum()) / 12


def loss(net: Network, case: Case) -> Any:
    """The `room_loss` of each round, and less so the log loss of doors and of people afoot."""
    rounds, (afoot,) = placing.run(net, [case.strip], case.relations, case.real)
    devices = placing.devices_of(case.relations)
    heard, pairs = case.strip.heard * devices[:, None], net.xp.triu(devices * devices[:, None], 1)
    total = (log_loss(net, afoot, case.afoot) * heard).sum() / (heard.sum() + 1)
    total += (log_loss(net, rounds[-1].doors, case.door) * pairs).sum() / devices.sum() / 30
    *early, last = (room_loss(net, one.logits, case.same_room, devices, case.real - devices) for one in rounds)
    return total + last + EARLY_ROUND_WEIGHT * sum(early)
