"""Simulated plugs and wall switches."""

from homeassistant.components.switch import SwitchEntity

from .entity import OnOffEntity, platform


class Switch(OnOffEntity, SwitchEntity):
    """Starts off."""


async_setup_entry = platform("switch", Switch)
