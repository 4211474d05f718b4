"""Which areas have movement right now."""

import asyncio
from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, override

from homeassistant.core import CALLBACK_TYPE, callback
from homeassistant.helpers.event import async_call_later
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator
from homeassistant.util import dt as dt_util

from ..const import DOMAIN, LOGGER
from ..engine.types.records import Windows
from ..history.segments import join
from ..receivers.collector.coordinator import Collector
from ..receivers.collector.errors import CollectorError

if TYPE_CHECKING:
    from ..engine.movement.model import Movement as Model
    from ..runtime import Home

POLL_AT = 0.15
"""How far into each second to poll. A collector whose clock agrees with ours has the second before at 0.1."""
RECENT = 10
"""Seconds to fetch. The engine takes the last few as now, and the others as what led up to it."""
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
        self._cancel_poll: CALLBACK_TYPE = lambda: None

    @callback
    def _async_poll(self, _now: datetime) -> None:
        self._home.entry.async_create_background_task(self.hass, self.async_refresh(), f"{DOMAIN} movement")

    @override
    @callback
    def _async_refresh_finished(self) -> None:
        """A coordinator's own timer fires at any point of the second, and so up to a second late."""
        self._cancel_poll()
        if self._model() and not (self._shutdown_requested or self._home.entry.pref_disable_polling):
            delay = 1 - (dt_util.utcnow().timestamp() - POLL_AT) % 1
            self._cancel_poll = async_call_later(self.hass, delay, self._async_poll)

    @override
    async def async_shutdown(self) -> None:
        await super().async_shutdown()
        self._cancel_poll()

    def _model(self) -> Model | None:
        result = self._home.grouping.result
        return result.movement if result and result.movement and result.movement.rooms else None

    @override
    async def _async_update_data(self) -> dict[str, bool | None]:
        if (model := self._model()) is None:
            return {}
        recent = await async_live(self._home.collectors.values())
        moving = model.now(recent) if recent is not None else {}
        return {area_id: moving.get(area_id) for area_id in model.rooms if self._home.areas.exists(area_id)}
