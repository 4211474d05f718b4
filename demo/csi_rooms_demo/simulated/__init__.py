"""A Home Assistant integration of simulated devices. It is copied into the configuration folder, and runs there."""

from typing import Any

from homeassistant.config_entries import SOURCE_IMPORT, ConfigEntry
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers.typing import ConfigType

from .entity import DEVICES, DOMAIN, ENTITIES, device_info, devices_of

PLATFORMS = [Platform.ASSIST_SATELLITE, Platform.BINARY_SENSOR, Platform.LIGHT, Platform.SWITCH, Platform.TEXT]


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    """Reads the devices from configuration.yaml, and offers ways to use them as a person in the room would."""
    hass.data[DEVICES] = config[DOMAIN]["devices"]
    entities: dict[str, Any] = hass.data.setdefault(ENTITIES, {})

    async def say(call: ServiceCall) -> ServiceResponse:
        return {"answer": await entities[call.data["satellite"]].async_hear(call.data["text"])}

    async def operate(call: ServiceCall) -> None:
        entities[call.data["device"]].operate(call.data["on"])

    hass.services.async_register(DOMAIN, "say", say, supports_response=SupportsResponse.OPTIONAL)
    hass.services.async_register(DOMAIN, "operate", operate)
    if not hass.config_entries.async_entries(DOMAIN):
        for network in dict.fromkeys(["", *(device["network"] for device in hass.data[DEVICES])]):
            flow = hass.config_entries.flow.async_init(
                DOMAIN, context={"source": SOURCE_IMPORT}, data={"network": network}
            )
            hass.async_create_task(flow)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry) -> bool:
    """Adds the devices. Hubs and boxes come first, since others are reached through them."""
    for device in devices_of(hass, entry, "box"):
        dr.async_get(hass).async_get_or_create(config_entry_id=entry.entry_id, **device_info(hass, entry, device))
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    return True
