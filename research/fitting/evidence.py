"""What people and sensors might say about a simulated home: in part, sometimes wrongly, or not at all."""

from collections.abc import Sequence

import numpy as np

from csi_rooms_engine.rooms.inputs import Evidence, Spans
from csi_rooms_engine.types.records import ReceiverSite

from .homes import Example

PRESS_SECONDS = (-5, 10)
"""The visit that the press of a switch stands for, from its moment."""


def said(example: Example, devices: Sequence[str], rng: np.random.Generator) -> Evidence:
    """Evidence about these devices of a home."""
    walked = example.views[0].scenes[0].walk
    silent = rng.random() < (0.03 if walked else 0.17)
    known, spans = ({}, {}) if silent else (_known(example, devices, walked, rng), _spans(example, rng))
    rooms = sorted({*known.values(), *(room for room, _ in spans)})
    return Evidence(rooms, known, spans, _complete(example, spans, rng), _sites(example, known, rng))


def _known(example: Example, devices: Sequence[str], walked: bool, rng: np.random.Generator) -> dict[str, str]:
    """Some devices' rooms. A room may have none, and one label or a fifth of them may be wrong."""
    share = rng.uniform(0.1, 0.9) if rng.random() < (0.2 if walked else 0.92) else 0
    share = 1 if share > 0.85 else share
    unlabelled = rng.choice(example.names) if rng.random() < 0.15 else None
    known = {device: example.rooms[device] for device in devices if rng.random() < share}
    known = {device: room for device, room in known.items() if room not in (device, unlabelled)}
    mistakes = rng.choice([0, 1, round(len(known) / 5)], p=[0.72, 0.17, 0.11])
    for device in rng.permutation(list(known))[:mistakes].tolist():
        known[device] = str(rng.choice([room for room in example.names if room != known[device]]))
    return known


def _spans(example: Example, rng: np.random.Generator) -> Spans:
    """The walk, in which someone may forget to say a room, and motion sensors or switches in some rooms."""
    shares = {True: rng.choice([1, 0.7], p=[0.95, 0.05]), False: rng.choice([0, 0, 0.3, 0.5, 0.5, 0.9])}
    spans = {(room, guided): own for (room, guided), own in example.spans.items() if rng.random() < shares[guided]}
    if rng.random() < 0.1:
        for key in [(room, guided) for room, guided in spans if not guided]:
            spans[key] = spans[key][:: rng.integers(1, 6), :1] + PRESS_SECONDS
    return spans


def _complete(example: Example, spans: Spans, rng: np.random.Generator) -> bool | None:
    """Whether the walk is said to be complete. People forget a room, and have areas that are no room to walk."""
    walked = sum(guided for _, guided in spans)
    missed = len(example.names) - walked
    if not walked or rng.random() < (0.3 if missed else 0.6):  # a room that is missed mostly has an area, and so shows
        return None
    return bool(rng.random() < (0.8 if missed == 0 else 0.15 if missed == 1 else 0.02))


def _sites(example: Example, known: dict[str, str], rng: np.random.Generator) -> dict[str, ReceiverSite]:
    """A node is always known as a device. Its room, like any receiver's, is known in about half the homes."""
    share = rng.choice([0, 0, 0.6, 1])
    return {
        receiver: site._replace(room=known.get(site.device or "", site.room if rng.random() < share else None))
        for receiver, site in example.sites.items()
    }
