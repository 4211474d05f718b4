"""Puts the panel in the sidebar, and offers the dashboard card.

Both stay through reloads of the entry, so that the panel can say when nothing is running.
"""

from homeassistant.components import frontend, panel_custom
from homeassistant.core import HomeAssistant, callback
from homeassistant.util.hass_dict import HassKey

from ..bundle import async_frontend_url
from ..const import DOMAIN
from .websocket import async_register_commands

PATH = "csi-rooms"
CARD_URL: HassKey[str] = HassKey(f"{DOMAIN}_card_url")


async def async_add_panel(hass: HomeAssistant) -> None:
    """Add the panel, its commands and the card, unless they are there."""
    url = await async_frontend_url(hass)
    if frontend.async_panel_exists(hass, PATH):
        return
    async_register_commands(hass)
    hass.data[CARD_URL] = f"{url}/card/register.js"
    frontend.add_extra_js_url(hass, hass.data[CARD_URL])
    await panel_custom.async_register_panel(
        hass,
        PATH,
        "csi-rooms-panel",
        "CSI Rooms",
        "mdi:floor-plan",
        module_url=f"{url}/panel/panel.js",
        require_admin=True,
    )


@callback
def async_remove_panel(hass: HomeAssistant) -> None:
    """Take the panel out of the sidebar, and stop loading the card."""
    frontend.async_remove_panel(hass, PATH, warn_if_unknown=False)
    if url := hass.data.pop(CARD_URL, None):
        frontend.remove_extra_js_url(hass, url)
