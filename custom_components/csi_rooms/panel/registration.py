"""Puts the panel in the sidebar. It stays there through reloads, so that it can say when nothing is running."""

from homeassistant.components import frontend, panel_custom
from homeassistant.core import HomeAssistant, callback

from ..bundle import async_frontend_url
from .websocket import async_register_commands

PATH = "csi-rooms"


async def async_add_panel(hass: HomeAssistant) -> None:
    """Adds the panel and its commands, unless it is there."""
    module = f"{await async_frontend_url(hass)}/panel/panel.js"
    if not frontend.async_panel_exists(hass, PATH):
        async_register_commands(hass)
        await panel_custom.async_register_panel(
            hass, PATH, "csi-rooms-panel", "CSI Rooms", "mdi:floor-plan", module_url=module, require_admin=True
        )


@callback
def async_remove_panel(hass: HomeAssistant) -> None:
    """Takes the panel out of the sidebar."""
    frontend.async_remove_panel(hass, PATH, warn_if_unknown=False)
