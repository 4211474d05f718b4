"""The home's stored state: one record for each device, the walks, and what the engine remembers."""

from .file import HomeStore
from .schema import AreaRecord, DeviceRecord, LightState, MovementSettings, State, Step, StepKind, WalkedRoom

__all__ = [
    "AreaRecord",
    "DeviceRecord",
    "HomeStore",
    "LightState",
    "MovementSettings",
    "State",
    "Step",
    "StepKind",
    "WalkedRoom",
]
