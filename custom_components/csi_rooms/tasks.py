"""Runs jobs that must outlast their caller."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant

from .const import DOMAIN
from .errors import failure


async def async_see_through[T](hass: HomeAssistant, entry: ConfigEntry, job: Coroutine[Any, Any, T], name: str) -> T:
    """Runs a job that carries on if its caller is cancelled, but not if the entry is unloaded."""
    task = entry.async_create_background_task(hass, job, f"{DOMAIN} {name}")
    await asyncio.wait([task])
    if task.cancelled():
        raise failure("not_loaded")
    return task.result()
