"""Tells a collector that is no longer wanted to stop. It remembers its devices, and would go on pinging them."""

import asyncio

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant

from ...const import LOGGER
from .client import Client
from .connection import make_client
from .errors import CollectorError

TIMEOUT_SECONDS = 4
"""A person is waiting for the removal, and a collector that is down stops pinging by itself in time."""


async def async_dismiss(client: Client, title: str) -> None:
    """Have a collector forget its devices. A failure is only logged."""
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await client.watch([])
    except (CollectorError, TimeoutError) as error:
        LOGGER.warning("Could not tell the collector %s to stop listening and pinging: %r", title, error)


async def async_dismiss_all(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Dismiss every collector of an entry, which need not be loaded."""
    await asyncio.gather(
        *(async_dismiss(make_client(hass, subentry.data), subentry.title) for subentry in entry.subentries.values())
    )
