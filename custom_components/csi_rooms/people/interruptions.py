"""Ends a count's listening or waiting early, when what it was for is gone."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import area_registry as ar

from ..devices.areas import area_exists, area_name
from ..errors import failure


def interrupt(timeout: asyncio.Timeout) -> None:
    """Make the block under this timeout raise TimeoutError now."""
    if not timeout.expired():
        timeout.reschedule(0)


@asynccontextmanager
async def while_area_exists(hass: HomeAssistant, area_id: str) -> AsyncIterator[None]:
    """Stop the block as soon as the area is deleted, and raise an error with the name that it had."""
    name, timeout = area_name(hass, area_id), asyncio.timeout(None)

    @callback
    def check(_event: Event[ar.EventAreaRegistryUpdatedData] | None = None) -> None:
        if not area_exists(hass, area_id):
            interrupt(timeout)

    stop_listening = hass.bus.async_listen(ar.EVENT_AREA_REGISTRY_UPDATED, check)
    try:
        async with timeout:
            check()
            yield
    except TimeoutError:
        if not timeout.expired():
            raise
    finally:
        stop_listening()
    if timeout.expired() or not area_exists(hass, area_id):
        raise failure("count_area_deleted", area=name)
