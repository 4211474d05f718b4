"""What the simulated entities share."""

from collections.abc import Awaitable, Callable
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers.device_registry import CONNECTION_NETWORK_MAC, DeviceInfo
from homeassistant.helpers.entity import Entity
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util.hass_dict import HassKey

DOMAIN = "simulated"
DEVICES: HassKey[list[dict[str, Any]]] = HassKey("simulated_devices")
ENTITIES: HassKey[dict[str, Any]] = HassKey("simulated_entities")
"""Each device's main entity, by the device's name."""


class SimulatedEntity(Entity):
    """An entity of one simulated device."""

    _attr_has_entity_name = True
    _attr_name: str | None = None
    _attr_should_poll = False

    def __init__(self, device: dict[str, Any]) -> None:
        self.device_name: str = device["name"]
        self._attr_unique_id = self.device_name
        self._attr_device_info = DeviceInfo(
            identifiers={(DOMAIN, self.device_name)},
            connections={(CONNECTION_NETWORK_MAC, device["mac"])} if device["mac"] else set(),
            name=self.device_name,
            model=f"Simulated {device['kind']}",
            suggested_area=device["area"],
        )

    async def async_added_to_hass(self) -> None:
        if self._attr_name is None:
            self.hass.data[ENTITIES][self.device_name] = self


class OnOffEntity(SimulatedEntity):
    """Something that is on or off."""

    starts_on = False

    def __init__(self, device: dict[str, Any]) -> None:
        super().__init__(device)
        self._attr_is_on: bool | None = self.starts_on

    def operate(self, on: bool) -> None:
        """Changes state as a hand on the device would: at no user's or automation's request."""
        self.async_set_context(Context())
        self._show(on)

    async def async_turn_on(self, **kwargs: Any) -> None:
        self._show(True)

    async def async_turn_off(self, **kwargs: Any) -> None:
        self._show(False)

    def _show(self, on: bool) -> None:
        self._attr_is_on = on
        self.async_write_ha_state()


def platform(
    kind: str, entity: type[SimulatedEntity]
) -> Callable[[HomeAssistant, ConfigEntry, AddConfigEntryEntitiesCallback], Awaitable[None]]:
    """The set-up function of a platform that gives each device of this kind one entity."""

    async def async_setup_entry(hass: HomeAssistant, _: ConfigEntry, add: AddConfigEntryEntitiesCallback) -> None:
        add(entity(device) for device in hass.data[DEVICES] if device["kind"] == kind)

    return async_setup_entry
