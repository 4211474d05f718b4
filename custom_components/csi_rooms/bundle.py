"""Serves the built frontend: the panel, the dashboard card and the count page. Its sources are in `frontend/`."""

import hashlib
from pathlib import Path

from homeassistant.components.http.server import StaticPathConfig
from homeassistant.core import HomeAssistant
from homeassistant.helpers.singleton import singleton
from homeassistant.util.hass_dict import HassKey

from .const import DOMAIN

FOLDER = Path(__file__).parent / "frontend"


def _fingerprint() -> str:
    """Return a short hash that changes whenever any file of the bundle does."""
    digest = hashlib.sha256()
    for path in sorted(FOLDER.rglob("*.js")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@singleton(HassKey[str](f"{DOMAIN}_frontend"), async_=True)
async def async_frontend_url(hass: HomeAssistant) -> str:
    """Return the URL of the bundle's folder, which is served from the first call on.

    The URL holds a hash of the files, so browsers may cache them for good and still never use a stale one.
    """
    url = f"/{DOMAIN}/{await hass.async_add_executor_job(_fingerprint)}"
    await hass.http.async_register_static_paths([StaticPathConfig(url, str(FOLDER), cache_headers=True)])
    return url
