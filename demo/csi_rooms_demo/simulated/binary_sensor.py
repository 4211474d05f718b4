"""Simulated motion sensors."""

from homeassistant.components.binary_sensor import BinarySensorEntity
from homeassistant.components.binary_sensor.const import BinarySensorDeviceClass

from .entity import OnOffEntity, platform


class Motion(OnOffEntity, BinarySensorEntity):
    """Fires through the action `simulated.operate`."""

    _attr_device_class = BinarySensorDeviceClass.MOTION


async_setup_entry = platform("motion", Motion)
