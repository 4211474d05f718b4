"""A Home Assistant integration of simulated devices. It is copied into the configuration folder, and runs there."""

from typing import Any

from homeassistant.config_entries import SOURCE_IMPORT, ConfigEntry
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse
from homeassistant.helpers.typing import ConfigType

from .entity import DEVICES, DOMAIN, ENTITIES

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
        hass.async_create_task(hass.config_entries.flow.async_init(DOMAIN, context={"source": SOURCE_IMPORT}, data={}))
    return True


async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry) -> bool:
    """Adds the devices."""
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    return True
