"""What the simulated entities share."""

from collections.abc import Awaitable, Callable
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers.device_registry import CONNECTION_NETWORK_MAC, DeviceInfo
from homeassistant.helpers.entity import Entity
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util.hass_dict import HassKey

DOMAIN = "simulated"
DEVICES: HassKey[list[dict[str, Any]]] = HassKey("simulated_devices")
ENTITIES: HassKey[dict[str, Any]] = HassKey("simulated_entities")
"""Each device's main entity, by the device's name."""


def devices_of(hass: HomeAssistant, entry: ConfigEntry, kind: str) -> list[dict[str, Any]]:
    """An entry's devices of one kind."""
    return [one for one in hass.data[DEVICES] if (one["kind"], one["network"]) == (kind, entry.data.get("network", ""))]


def device_info(hass: HomeAssistant, entry: ConfigEntry, device: dict[str, Any]) -> DeviceInfo:
    """A channel's identifier extends its box's, as Shelly's do."""
    key = device["name"] if device["channel"] is None else f"{device['via']}-switch:{device['channel']}"
    via = (
        dr.async_get(hass).async_get_device_by_identifier((DOMAIN, device["via"]), entry.entry_id)
        if device["via"]
        else None
    )
    return DeviceInfo(
        identifiers={(DOMAIN, key)},
        connections={(CONNECTION_NETWORK_MAC, device["mac"])} if device["mac"] else set(),
        name=device["name"],
        model=device["model"] or f"Simulated {device['kind']}",
        suggested_area=device["area"],
        **({"via_device_id": via.id} if via else {}),
    )


class SimulatedEntity(Entity):
    """An entity of one simulated device."""

    _attr_has_entity_name = True
    _attr_name: str | None = None
    _attr_should_poll = False

    def __init__(self, device: dict[str, Any]) -> None:
        self.device_name: str = device["name"]
        self._attr_unique_id = self.device_name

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

    async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry, add: AddConfigEntryEntitiesCallback) -> None:
        for device in devices_of(hass, entry, kind):
            made = entity(device)
            made.device_info = device_info(hass, entry, device)
            add([made])

    return async_setup_entry
