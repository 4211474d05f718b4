"""The number of people in each area that has had a source."""

from datetime import datetime, timedelta
from typing import Any, override

from homeassistant.components.sensor import SensorEntity, SensorStateClass
from homeassistant.core import callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.helpers.event import async_track_time_interval

from ..entity import AreaEntity, async_add_per_area
from ..runtime import Runtime
from .counting import RUNNING
from .counts import Counts

KEY = "people"
AGE_INTERVAL = timedelta(seconds=20)
"""How often a sensor shows that its count has grown older, or stale."""


@callback
def async_add_people_sensors(runtime: Runtime, async_add_entities: AddConfigEntryEntitiesCallback) -> None:
    """Add the sensors, or remove them if counting is off."""
    if counting := runtime.hass.data.get(RUNNING):
        counts = counting.counts
        async_add_per_area(
            runtime,
            KEY,
            lambda: counts.areas,
            lambda area_id: PeopleSensor(runtime, counts, area_id),
            async_add_entities,
        )
        return
    registry = er.async_get(runtime.hass)
    for entry in er.async_entries_for_config_entry(registry, runtime.entry.entry_id):
        if entry.unique_id.startswith(f"{KEY}:"):
            registry.async_remove(entry.entity_id)


class PeopleSensor(AreaEntity, SensorEntity):
    """Unknown once its count is stale."""

    _attr_state_class = SensorStateClass.MEASUREMENT
    _unrecorded_attributes = frozenset({"age_minutes", "counted_at"})

    def __init__(self, runtime: Runtime, counts: Counts, area_id: str) -> None:
        super().__init__(runtime, KEY, area_id)
        self._counts = counts

    @override
    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        self._counts.areas.add(self.area_id)
        self.async_on_remove(
            async_track_time_interval(self.hass, self._async_age, AGE_INTERVAL, cancel_on_shutdown=True)
        )

    @callback
    def _async_age(self, _now: datetime) -> None:
        self.async_write_ha_state()

    @property
    @override
    def native_value(self) -> int | None:
        return presence.people if (presence := self._counts.presence(self.area_id)) else None

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any]:
        listening = self._counts.listening(self.area_id)
        if (presence := self._counts.presence(self.area_id)) is None:
            return {"listening": listening, "low": int(self._counts.moved(self.area_id))}
        return {
            "listening": listening,
            **presence.numbers(),
            "counted_at": presence.basis.counted_at.isoformat(timespec="seconds"),
            "age_minutes": int(self.hass.loop.time() - presence.basis.loop_time) // 60,
        }
