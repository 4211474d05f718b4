"""Puts the panel in the sidebar. It stays there through reloads, so that it can say when nothing is running."""

from pathlib import Path

from homeassistant.components import frontend, panel_custom
from homeassistant.components.http import StaticPathConfig
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.singleton import singleton
from homeassistant.loader import async_get_loaded_integration

from .const import DOMAIN
from .websocket import async_register_commands

PATH = "csi-rooms"


@singleton(f"{DOMAIN}_panel", async_=True)
async def _async_serve(hass: HomeAssistant) -> str:
    """Registers what cannot be unregistered, and returns the URL of the panel's files."""
    # With the version in the path, a browser never mixes the modules of two releases.
    url = f"/{DOMAIN}/panel/{async_get_loaded_integration(hass, DOMAIN).version}"
    folder = Path(__file__).parent / "frontend" / "panel"
    await hass.http.async_register_static_paths([StaticPathConfig(url, str(folder), cache_headers=False)])
    async_register_commands(hass)
    return url


async def async_add_panel(hass: HomeAssistant) -> None:
    """Adds the panel, unless it is there."""
    url = await _async_serve(hass)
    if not frontend.async_panel_exists(hass, PATH):
        await panel_custom.async_register_panel(
            hass,
            PATH,
            "csi-rooms-panel",
            "CSI Rooms",
            "mdi:floor-plan",
            module_url=f"{url}/panel.js",
            require_admin=True,
        )


@callback
def async_remove_panel(hass: HomeAssistant) -> None:
    """Takes the panel out of the sidebar."""
    frontend.async_remove_panel(hass, PATH, warn_if_unknown=False)
