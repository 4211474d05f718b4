"""The engine: turns windows into placements. It knows nothing of radios or of Home Assistant.

This module exports the types that the engine takes and answers, and needs only numpy. The method itself loads scipy,
so it is imported apart, and Home Assistant does that lazily:

    from csi_rooms_engine import Thresholds, Visit
    from csi_rooms_engine.auto import place

    result = place(windows, visits=[Visit(start, end, "Kitchen", guided=True)], thresholds=Thresholds())
    rooms = {mac: placed.room for mac, placed in result.placements.items() if placed.assign}

docs/how-it-works.md describes the steps, and names the module of each.
"""

from .types.records import Features, Link, ReceiverSite, Visit, Windows
from .types.results import Memory, MovementModel, Placement, Result, Status
from .types.thresholds import Thresholds

__all__ = [
    "Features",
    "Link",
    "Memory",
    "MovementModel",
    "Placement",
    "ReceiverSite",
    "Result",
    "Status",
    "Thresholds",
    "Visit",
    "Windows",
]
