"""One switch for each ESPHome node, which says whether it is used as a receiver."""

from typing import Any, override

from homeassistant.components.switch import SwitchEntity
from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import HomeEntity, async_add_per_subject
from .receivers.esphome.port import async_get_node_device, async_get_node_name
from .receivers.esphome.roster import SWITCH_KEY
from .runtime import CsiRoomsConfigEntry, Runtime

PARALLEL_UPDATES = 0


async def async_setup_entry(
    hass: HomeAssistant, entry: CsiRoomsConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add a switch for each node as it is found, and remove it with the node's ESPHome device."""
    runtime = entry.runtime_data
    async_add_per_subject(
        runtime,
        SWITCH_KEY,
        lambda: runtime.receivers.nodes.roster.nodes,
        lambda mac: async_get_node_device(hass, mac) is not None,
        lambda mac: NodeSwitch(runtime, mac),
        async_add_entities,
    )


class NodeSwitch(HomeEntity, SwitchEntity):
    """It can be switched while the node is away, so that one that keeps crashing can be left alone."""

    _attr_entity_category = EntityCategory.CONFIG

    def __init__(self, runtime: Runtime, mac: str) -> None:
        super().__init__(runtime, SWITCH_KEY, mac)
        self._mac = mac
        self._async_name_after(node=async_get_node_name(runtime.hass, mac))

    @property
    @override
    def is_on(self) -> bool:
        return self._mac not in self.runtime.store.state.disabled_nodes

    @override
    async def async_turn_on(self, **kwargs: Any) -> None:
        await self.runtime.receivers.nodes.roster.async_set_enabled(self._mac, True)
        self.async_write_ha_state()

    @override
    async def async_turn_off(self, **kwargs: Any) -> None:
        await self.runtime.receivers.nodes.roster.async_set_enabled(self._mac, False)
        self.async_write_ha_state()

    @override
    @callback
    def _async_home_changed(self) -> None:
        self._async_name_after(node=async_get_node_name(self.hass, self._mac))
        super()._async_home_changed()
