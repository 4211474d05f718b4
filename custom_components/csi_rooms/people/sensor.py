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
TICK = timedelta(seconds=20)


@callback
def async_add_people_sensors(home: Runtime, async_add_entities: AddConfigEntryEntitiesCallback) -> None:
    """Adds the sensors, or removes them if counting is off."""
    if counting := home.hass.data.get(RUNNING):
        counts = counting.counts
        async_add_per_area(
            home, KEY, counts.listening.keys, lambda area_id: PeopleSensor(home, counts, area_id), async_add_entities
        )
        return
    registry = er.async_get(home.hass)
    for entry in er.async_entries_for_config_entry(registry, home.entry.entry_id):
        if entry.unique_id.startswith(f"{KEY}:"):
            registry.async_remove(entry.entity_id)


class PeopleSensor(AreaEntity, SensorEntity):
    """Unknown once its count is stale."""

    _attr_state_class = SensorStateClass.MEASUREMENT
    _unrecorded_attributes = frozenset({"age_minutes", "counted_at"})

    def __init__(self, home: Runtime, counts: Counts, area_id: str) -> None:
        super().__init__(home, KEY, area_id)
        self._counts = counts

    @override
    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        self._counts.listening.setdefault(self.area_id, 0)
        self.async_on_remove(async_track_time_interval(self.hass, self._async_age, TICK, cancel_on_shutdown=True))

    @callback
    def _async_age(self, _now: datetime) -> None:
        self.async_write_ha_state()

    @property
    @override
    def native_value(self) -> int | None:
        return count.people if (count := self._counts.latest(self.area_id)) else None

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any]:
        listening = {"listening": self._counts.listening[self.area_id] > 0}
        if (count := self._counts.latest(self.area_id)) is None:
            return listening | {"low": int(self._counts.moved(self.area_id))}
        return listening | {
            "low": count.low,
            "high": count.high,
            "speakers": count.speakers,
            "carried_phones": count.carried_phones,
            "counted_at": count.counted_at.isoformat(timespec="seconds"),
            "age_minutes": int(self.hass.loop.time() - count.tick) // 60,
        }
