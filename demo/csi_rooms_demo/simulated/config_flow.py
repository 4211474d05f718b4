"""Devices can only belong to a config entry, so one is made."""

from typing import Any

from homeassistant.config_entries import ConfigFlow, ConfigFlowResult

from .entity import DOMAIN


class SimulatedFlow(ConfigFlow, domain=DOMAIN):
    """Asks nothing."""

    async def async_step_import(self, data: dict[str, Any]) -> ConfigFlowResult:
        return self.async_create_entry(title=data["network"] or "Simulated home", data=data)
