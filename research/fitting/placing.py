"""Cases for the placing network, drawn afresh at each step, and its loss."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from csi_rooms_engine.nn.network import Network
from csi_rooms_engine.preprocessing.grid import Floats
from csi_rooms_engine.preprocessing.scene import FEWEST_COLUMNS, Scene, share_columns
from csi_rooms_engine.rooms import placing
from csi_rooms_engine.rooms.inputs import Spans, Strip, describe, relations

from .cases import log_loss, pad
from .homes import Example

SHAPES = (
    *((10, 128), (16, 192), (22, 256), (30, 384), (18, 640), (48, 576)),
    *((10, 896), (16, 896), (22, 896), (30, 896), (14, 2304), (22, 2304)),
)
"""Nodes and columns. Each shape is compiled once, so a case is cut and padded to one of a few."""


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
    for scene in scenes if rng.random() < 0.75 else [scene for scene in scenes if scene.together]:
        time = np.linspace(0, 1, len(scene.rarity))
        columns = np.flatnonzero(scene.walk | (len(time) < 20 * FEWEST_COLUMNS) | ((low <= time) & (time <= high)))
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


def _said(example: Example, devices: Sequence[str], rng: np.random.Generator) -> tuple[dict[str, str], Spans]:
    """Known devices and visits as people might give them: in part, sometimes wrongly, or not at all."""
    walked = example.scenes[0].walk
    if rng.random() < (0.04 if walked else 0.2):
        return {}, {}
    share = rng.uniform(0.1, 0.9) if rng.random() < (0.25 if walked else 0.9) else 0
    share = 1 if share > 0.87 else share
    known = {device: example.rooms[device] for device in devices if rng.random() < share}
    known = {device: room for device, room in known.items() if room != device}
    if known and rng.random() < 0.25:
        known[str(rng.choice(list(known)))] = str(rng.choice(example.names))
    shares = {True: 1, False: rng.choice([0, 0, 0.3, 0.5, 0.5, 0.9])}
    spans = {(room, guided): own for (room, guided), own in example.spans.items() if rng.random() < shares[guided]}
    if rng.random() < 0.1:  # presses of a switch, not spells of a motion sensor
        for key in [key for key in spans if not key[1]]:
            spans[key] = spans[key][:: rng.integers(1, 6), :1] + [-5, 10]
    return known, spans


def draw(examples: Sequence[Example], rng: np.random.Generator) -> Case:
    example = examples[int(rng.integers(len(examples)))]
    if example.scenes[-1].walk and rng.random() < 0.4:  # life is harder, and needs more of the practice
        example = examples[int(rng.integers(len(examples)))]
    scenes, devices = _some_of(example.scenes, rng), rng.permutation(example.scenes[0].activity.devices).tolist()
    devices = devices[: max(2, round(len(devices) * rng.uniform(0.3, 1))) if rng.random() < 0.2 else None]
    known, spans = _said(example, devices, rng)
    rooms = sorted({*known.values(), *(room for room, _ in spans)})

    # The smallest shape that loses little. Life is mostly cut short, since more homes teach more than longer ones.
    wanted = np.array([len(devices) + len(rooms), sum(len(scene.rarity) for scene in scenes)])
    regret = [4, 5 if scenes[-1].walk else rng.choice([1.0, 3], p=[0.85, 0.15])]
    costs = np.log(SHAPES) @ [1, 0.8] + np.log(wanted / SHAPES).clip(0) @ regret
    costs += [9 * (nodes < len(rooms) + 2) + 9 * (columns < min(wanted[1], 640) * 0.8) for nodes, columns in SHAPES]
    nodes, columns = SHAPES[costs.argmin()]
    devices = sorted(devices[: nodes - len(rooms)])

    scenes = [replace(scene, activity=scene.activity.of(set(devices))) for scene in scenes]
    scenes = share_columns([scene for scene in scenes if scene.activity.devices], columns)
    strips = [describe(scene, devices, rooms, spans) for scene in scenes]
    truth = np.array([example.rooms[device] for device in devices] + rooms)
    moments = example.times.searchsorted(np.concatenate([scene.activity.starts for scene in scenes]))
    inside = (truth[:, None] == example.names).astype(np.float32)
    return Case(
        Strip(*(pad(np.concatenate(part, -1), nodes, columns) for part in zip(*strips, strict=True))),
        pad(relations(devices, rooms, known), nodes, nodes),
        pad(np.ones(len(truth)), nodes),
        pad(truth[:, None] == truth, nodes, nodes),
        pad(inside @ example.doors @ inside.T, nodes, nodes),
        pad(inside @ example.afoot[:, moments].astype(np.float32), nodes, columns),
    )


def loss(net: Network, case: Case) -> Any:
    """The log loss of each device's room and of each pair of devices, and less so of doors and of people afoot."""
    rounds, (afoot,) = placing.run(net, [case.strip], case.relations, case.real)
    devices, xp = case.relations[0, 0], net.xp
    rooms, pairs = case.real - devices, xp.triu(devices * devices[:, None], 1)
    heard = case.strip.heard * devices[:, None]
    total = (log_loss(net, afoot, case.afoot) * heard).sum() / (heard.sum() + 1)
    total += (log_loss(net, rounds[-1].doors, case.door) * pairs).sum() / devices.sum() / 30
    for logits, _, _ in rounds:
        odds = (xp.exp(xp.minimum(logits, 30)) * rooms).sum(1)
        placed = (xp.log1p(odds) - (logits * case.same_room * rooms).sum(1)) @ devices
        paired = (log_loss(net, (logits + logits.T) / 2, case.same_room) * pairs).sum()
        total += (1 if logits is rounds[-1].logits else 0.25) * (placed + 2 * paired / devices.sum()) / 12
    return total
