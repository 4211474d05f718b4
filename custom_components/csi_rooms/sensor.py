"""The status, how many devices are placed, and each device's placement."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, override

from homeassistant.components.sensor import SensorDeviceClass, SensorEntity, SensorEntityDescription
from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .assignment.policy import Owner
from .assignment.view import Hearing
from .engine import Status
from .entity import HomeEntity, async_add_per_subject
from .people.sensor import async_add_people_sensors
from .runtime import CsiRoomsConfigEntry, Runtime
from .status import HomeStatus, home_status

PARALLEL_UPDATES = 0
PLACEMENT = "placement"


@dataclass(frozen=True, kw_only=True)
class HomeSensorDescription(SensorEntityDescription):
    """A sensor about the whole home."""

    value_fn: Callable[[Runtime], str | int]


SENSORS = (
    HomeSensorDescription(
        key="status",
        device_class=SensorDeviceClass.ENUM,
        options=[status.value for status in HomeStatus],
        value_fn=lambda runtime: home_status(runtime).value,
    ),
    HomeSensorDescription(
        key="placed",
        value_fn=lambda runtime: sum(device.owner is Owner.US for device in runtime.devices),
    ),
    HomeSensorDescription(
        key="unplaced",
        value_fn=lambda runtime: sum(
            bool(d.physical.macs) and not (d.area_id or d.ignored or d.portable) for d in runtime.devices
        ),
    ),
)


async def async_setup_entry(
    hass: HomeAssistant, entry: CsiRoomsConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Adds the home's sensors, and one for each device once it has been heard."""
    runtime = entry.runtime_data
    registry = dr.async_get(hass)
    async_add_entities(HomeSensor(runtime, description) for description in SENSORS)
    async_add_people_sensors(runtime, async_add_entities)
    async_add_per_subject(
        runtime,
        PLACEMENT,
        lambda: (device.id for device in runtime.devices if device.placement),
        lambda device_id: registry.async_get(device_id) is not None,
        lambda device_id: PlacementSensor(runtime, device_id),
        async_add_entities,
    )


class HomeSensor(HomeEntity, SensorEntity):
    """A sensor about the whole home."""

    entity_description: HomeSensorDescription

    def __init__(self, runtime: Runtime, description: HomeSensorDescription) -> None:
        super().__init__(runtime, description.key)
        self.entity_description = description

    @property
    @override
    def native_value(self) -> str | int:
        return self.entity_description.value_fn(self.runtime)


class PlacementSensor(HomeEntity, SensorEntity):
    """The engine's answer for one device. It changes no more often than the grouping does."""

    _attr_device_class = SensorDeviceClass.ENUM
    _attr_entity_category = EntityCategory.DIAGNOSTIC
    _attr_entity_registry_enabled_default = False
    _unrecorded_attributes = frozenset({"confidence", "group"})

    def __init__(self, runtime: Runtime, device_id: str) -> None:
        super().__init__(runtime, PLACEMENT, device_id)
        self._attr_options = [*(status.value for status in Status), Hearing.IGNORED.value]
        self._device_id = device_id
        self._async_follow_name()

    @callback
    def _async_follow_name(self) -> None:
        device = self.runtime.devices.get(self._device_id)
        self._async_name_after(device=device.name if device else self._device_id)

    @override
    @callback
    def _async_home_changed(self) -> None:
        self._async_follow_name()
        super()._async_home_changed()

    @property
    @override
    def native_value(self) -> str | None:
        device = self.runtime.devices.get(self._device_id)
        if device and device.ignored:
            return Hearing.IGNORED.value
        return device.placement.status.value if device and device.placement else None

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any] | None:
        device = self.runtime.devices.get(self._device_id)
        if device is None or (placement := device.placement) is None:
            return None
        return {"area_id": placement.room, "confidence": round(placement.confidence, 2), "group": placement.group}
