"""Which areas have movement right now."""

import asyncio
from collections.abc import Iterable
from datetime import timedelta
from typing import TYPE_CHECKING, override

from homeassistant.helpers.update_coordinator import DataUpdateCoordinator

from .client import CollectorError
from .collector import Collector
from .const import LOGGER
from .engine.records import Windows
from .segments import join

if TYPE_CHECKING:
    from .home import Home

POLL = timedelta(seconds=1)
RECENT = 3
"""Seconds that count as now. More would be steadier, but the room just left would hide the next for longer."""
PATIENCE = 1.5
"""Seconds to wait for a collector, so that one that hangs does not hold up the others' areas."""


async def async_live(collectors: Iterable[Collector]) -> Windows | None:
    """The last few seconds, from the collectors that answer."""

    async def ask(collector: Collector) -> Windows | None:
        try:
            async with asyncio.timeout(PATIENCE):
                return await collector.client.live(RECENT)
        except CollectorError, TimeoutError:
            return None  # Its own poll reports that.

    answers = await asyncio.gather(*(ask(collector) for collector in collectors if collector.health))
    parts = [windows for windows in answers if windows is not None]
    return join([part for part in parts if part.rows.dtype == parts[0].rows.dtype]) if parts else None


class Movement(DataUpdateCoordinator[dict[str, bool | None]]):
    """By area id: whether something moves there, or None while its links are silent. Listeners hear only of changes."""

    def __init__(self, home: Home) -> None:
        super().__init__(home.hass, LOGGER, config_entry=home.entry, name="movement", always_update=False)
        self._home = home
        self.data = {}

    @override
    async def _async_update_data(self) -> dict[str, bool | None]:
        result = self._home.grouping.result
        model = result.movement if result else None
        if model is None or not model.rooms:
            self.update_interval = None
            return {}
        self.update_interval = POLL
        recent = await async_live(self._home.collectors.values())
        moving = model.now(recent) if recent is not None else {}
        return {area_id: moving.get(area_id) for area_id in model.rooms if self._home.areas.exists(area_id)}
