"""Simulated lights."""

from homeassistant.components.light import LightEntity
from homeassistant.components.light.const import ColorMode

from .entity import OnOffEntity, platform


class Light(OnOffEntity, LightEntity):
    """Starts on."""

    _attr_color_mode = ColorMode.ONOFF
    _attr_supported_color_modes = {ColorMode.ONOFF}  # noqa: RUF012
    starts_on = True


async_setup_entry = platform("light", Light)
