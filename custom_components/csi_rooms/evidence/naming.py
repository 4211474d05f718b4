"""Keeps what each device's name says of its area up to date, off the event loop."""

import asyncio
from collections.abc import Mapping, Sequence

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import floor_registry as fr

from ..changes import Changes
from ..devices.inventory import Inventory
from ..devices.physical import PhysicalDevice
from ..devices.traits import in_use
from .names import AreaNames, DeviceNames, Matcher, NameMatch


class NameEvidence:
    """The areas that the devices' names point to."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, inventory: Inventory, changes: Changes) -> None:
        self._hass = hass
        self._entry = entry
        self._inventory = inventory
        self._changes = changes
        self._reading = asyncio.Lock()
        self._read_from: Sequence[PhysicalDevice] | None = None
        self._matcher: tuple[list[AreaNames], Matcher] | None = None
        self.matches: Mapping[str, NameMatch] = {}
        """By physical device."""

    @property
    def current(self) -> bool:
        """Whether the matches are those of the present names and areas."""
        return self._read_from is self._inventory.devices

    @callback
    def async_refresh_soon(self) -> None:
        """Reads the names again if they may have changed."""
        if not (self.current or self._reading.locked()):
            self._entry.async_create_task(self._hass, self.async_refresh(), "names")

    async def async_refresh(self) -> None:
        """Returns once the matches are current."""
        async with self._reading:
            while not self.current:
                devices = self._inventory.devices
                self.matches = await self._hass.async_add_executor_job(self._match, self._area_names(), devices)
                self._read_from = devices
                self._changes.async_notify()

    def _area_names(self) -> list[AreaNames]:
        floors = {
            floor.floor_id: (floor.name, *floor.aliases) for floor in fr.async_get(self._hass).async_list_floors()
        }
        return [
            AreaNames(area.id, area.name, tuple(sorted(area.aliases)), floors.get(area.floor_id or "", ()))
            for area in ar.async_get(self._hass).async_list_areas()
        ]

    def _match(self, areas: list[AreaNames], devices: Sequence[PhysicalDevice]) -> dict[str, NameMatch]:
        if not areas:
            return {}
        if self._matcher is None or self._matcher[0] != areas:
            self._matcher = areas, Matcher(areas, self._hass.config.language)
        matcher = self._matcher[1]
        return {device.id: match for device in devices if (match := matcher.suggest(_names(device)))}


def _names(device: PhysicalDevice) -> DeviceNames:
    """What a device is called. Entity ids are left out, since they outlive a move."""
    texts = (
        text
        for entity in device.entities
        if in_use(entity)
        for text in (entity.name or entity.original_name, *entity.aliases)
    )
    return DeviceNames(
        given=device.given_name,
        default=device.default_name,
        entities=tuple(text for text in texts if isinstance(text, str)),
        model=device.model,
        manufacturer=device.manufacturer,
    )
