"""The running integration's parts, as the entry holds them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback

from .assignment.assigner import Assigner
from .assignment.commands import Commands
from .assignment.knowledge import Knowledge
from .assignment.ledger import Ledger
from .assignment.preferences import Preferences
from .assignment.view import Devices
from .changes import Changes
from .const import DOMAIN
from .devices.flashing import Flasher
from .devices.inventory import Inventory
from .errors import refusal
from .evidence.naming import NameEvidence
from .evidence.use.learning import Learning
from .history.archive import History
from .light_check.check import LightCheck
from .placement.grouping import Grouping
from .placement.latest import Latest
from .placement.movement import Movement
from .placement.walk import Walk
from .placement.walker import Walker
from .receivers.hub import Receivers
from .store import HomeStore

type CsiRoomsConfigEntry = ConfigEntry[Runtime]


@dataclass(frozen=True, slots=True, kw_only=True)
class Runtime:
    """Only what people meet reaches the parts through this. Each part is itself given just what it needs."""

    hass: HomeAssistant
    entry: ConfigEntry
    options: Mapping[str, Any]
    changes: Changes
    progress: Changes
    """Tells of each moment of a walk or a light check, which only the panel follows."""
    store: HomeStore
    history: History
    receivers: Receivers
    inventory: Inventory
    flasher: Flasher
    latest: Latest
    grouping: Grouping
    walker: Walker
    walk: Walk
    movement: Movement
    names: NameEvidence
    learning: Learning
    ledger: Ledger
    knowledge: Knowledge
    devices: Devices
    assigner: Assigner
    commands: Commands
    preferences: Preferences
    light_check: LightCheck


@callback
def async_find_runtime(hass: HomeAssistant) -> Runtime | None:
    """The parts, if the integration is loaded."""
    entries: list[CsiRoomsConfigEntry] = hass.config_entries.async_loaded_entries(DOMAIN)
    return entries[0].runtime_data if entries else None


@callback
def async_get_runtime(hass: HomeAssistant) -> Runtime:
    """As `async_find_runtime`, for a request that is refused otherwise."""
    if (runtime := async_find_runtime(hass)) is None:
        raise refusal("not_loaded")
    return runtime
