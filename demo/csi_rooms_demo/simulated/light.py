"""Simulated lights."""

import asyncio
from typing import Any

from homeassistant.components.light import LightEntity
from homeassistant.components.light.const import ColorMode

from .entity import OnOffEntity, platform


class Light(OnOffEntity, LightEntity):
    """Starts on. The event `simulated_shown` stands for what someone in its room would see."""

    _attr_min_color_temp_kelvin = 2200
    _attr_max_color_temp_kelvin = 6500
    starts_on = True

    def __init__(self, device: dict[str, Any]) -> None:
        super().__init__(device)
        self._latency: float = device["latency"]
        self._attr_color_mode = ColorMode.ONOFF if device["relay"] else ColorMode.COLOR_TEMP
        self._attr_supported_color_modes = {self._attr_color_mode}

    async def async_turn_on(self, **kwargs: Any) -> None:
        await self._async_obey(on=True)

    async def async_turn_off(self, **kwargs: Any) -> None:
        await self._async_obey(on=False)

    async def _async_obey(self, *, on: bool) -> None:
        await asyncio.sleep(self._latency)
        if on != self.is_on:
            self.hass.bus.async_fire("simulated_shown", {"name": self.device_name, "on": on})
        self._show(on)


PARALLEL_UPDATES = 0
async_setup_entry = platform("light", Light)
