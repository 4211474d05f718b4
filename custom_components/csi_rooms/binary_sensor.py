"""Movement in each area."""

from datetime import datetime
from typing import override

from homeassistant.components.binary_sensor import BinarySensorEntity
from homeassistant.components.binary_sensor.const import BinarySensorDeviceClass
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.helpers.event import async_call_later

from .entity import AreaEntity, async_add_per_area
from .runtime import CsiRoomsConfigEntry, Runtime

PARALLEL_UPDATES = 0
KEY = "movement"


async def async_setup_entry(
    hass: HomeAssistant, entry: CsiRoomsConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Adds a sensor for each area that the engine can watch."""
    runtime = entry.runtime_data
    async_add_per_area(
        runtime, KEY, lambda: runtime.movement.moving, lambda area: MovementSensor(runtime, area), async_add_entities
    )


class MovementSensor(AreaEntity, BinarySensorEntity):
    """Turns on at once, and off or unavailable after a while, as a motion sensor does."""

    _attr_device_class = BinarySensorDeviceClass.MOTION

    def __init__(self, runtime: Runtime, area_id: str) -> None:
        super().__init__(runtime, KEY, area_id)
        self._cancel_hold: CALLBACK_TYPE | None = None
        self._take()

    def _take(self) -> None:
        self._attr_is_on = self.runtime.movement.moving.get(self.area_id)
        self._attr_available = self._attr_is_on is not None

    @override
    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        self._take()
        self.async_on_remove(self.runtime.movement.changes.async_add_listener(self._async_movement_changed))
        self.async_on_remove(self._async_end_hold)

    @callback
    def _async_end_hold(self) -> None:
        if self._cancel_hold:
            self._cancel_hold()
        self._cancel_hold = None

    @callback
    def _async_movement_changed(self) -> None:
        moving = self.runtime.movement.moving.get(self.area_id)
        if moving or moving == self._attr_is_on or self._attr_is_on is None:
            self._async_show()
        elif self._cancel_hold is None:
            self._cancel_hold = async_call_later(
                self.hass, self.runtime.movement.settings(self.area_id).hold_seconds, self._async_show
            )

    @callback
    def _async_show(self, _now: datetime | None = None) -> None:
        self._async_end_hold()
        self._take()
        self.async_write_ha_state()
