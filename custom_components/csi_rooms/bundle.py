"""Serves the files of the integration's pages."""

from pathlib import Path

from homeassistant.components.http.server import StaticPathConfig
from homeassistant.core import HomeAssistant
from homeassistant.helpers.singleton import singleton
from homeassistant.loader import async_get_loaded_integration
from homeassistant.util.hass_dict import HassKey

from .const import DOMAIN


@singleton(HassKey[str](f"{DOMAIN}_frontend"), async_=True)
async def async_frontend_url(hass: HomeAssistant) -> str:
    """The URL of the folder `frontend`, which is served from the first call on."""
    # With the version in the path, a browser never mixes the modules of two releases.
    url = f"/{DOMAIN}/{async_get_loaded_integration(hass, DOMAIN).version}"
    folder = Path(__file__).parent / "frontend"
    await hass.http.async_register_static_paths([StaticPathConfig(url, str(folder), cache_headers=False)])
    return url
