"""What the entities share."""

from collections.abc import Callable, Iterable
from typing import override

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.device_registry import DeviceEntryType, DeviceInfo
from homeassistant.helpers.entity import Entity
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import DOMAIN
from .devices.areas import area_exists
from .runtime import Runtime

ADDED_AT_ONCE = 50
"""Entities. Adding hundreds in one go would hold up the event loop."""
_GIVEN_AREA = "given_area"


def home_device(entry: ConfigEntry) -> DeviceInfo:
    """The one device that all our entities belong to."""
    return DeviceInfo(
        identifiers={(DOMAIN, entry.entry_id)},
        name="CSI Rooms",
        entry_type=DeviceEntryType.SERVICE,
        configuration_url="homeassistant://csi-rooms",
    )


class HomeEntity(Entity):
    """An entity that is written whenever the home changes."""

    _attr_has_entity_name = True
    _attr_should_poll = False

    def __init__(self, runtime: Runtime, key: str, subject: str | None = None) -> None:
        self.runtime = runtime
        self._attr_translation_key = key
        self._attr_unique_id = f"{key}:{subject}" if subject else key
        self._attr_device_info = home_device(runtime.entry)

    @override
    async def async_added_to_hass(self) -> None:
        self.async_on_remove(self.runtime.changes.async_add_listener(self._async_home_changed))

    @callback
    def _async_home_changed(self) -> None:
        self.async_write_ha_state()

    @callback
    def _async_name_after(self, **placeholders: str) -> None:
        """Follows the name of what the entity is about."""
        if placeholders != self.translation_placeholders:
            self._attr_translation_placeholders = placeholders
            self.__dict__.pop("name", None)  # Entity caches it.
            if self.registry_entry and isinstance(self.name, str):
                er.async_get(self.hass).async_update_entity(self.entity_id, original_name=self.name)


class AreaEntity(HomeEntity):
    """An entity about one area. It is in that area, and has the area's name in its own."""

    def __init__(self, runtime: Runtime, key: str, area_id: str) -> None:
        super().__init__(runtime, key, area_id)
        self.area_id = area_id
        self._async_follow_name()

    @override
    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        # Only once, so that a person who takes it out of the area, or puts it in another, is not overridden.
        if (entry := self.registry_entry) and DOMAIN not in entry.options:
            registry = er.async_get(self.hass)
            registry.async_update_entity_options(self.entity_id, DOMAIN, {_GIVEN_AREA: True})
            if entry.area_id is None and area_exists(self.hass, self.area_id):
                registry.async_update_entity(self.entity_id, area_id=self.area_id)

    @callback
    def _async_follow_name(self) -> None:
        if area := ar.async_get(self.runtime.hass).async_get_area(self.area_id):
            self._async_name_after(area=area.name)

    @override
    @callback
    def _async_home_changed(self) -> None:
        self._async_follow_name()
        super()._async_home_changed()


@callback
def async_add_per_subject(
    runtime: Runtime,
    key: str,
    subjects: Callable[[], Iterable[str]],
    exists: Callable[[str], bool],
    make: Callable[[str], Entity],
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Keeps one entity for each thing that has ever been among `subjects`, for as long as it exists."""
    registry = er.async_get(runtime.hass)
    added: set[str] = set()

    @callback
    def update() -> None:
        wanted = set(subjects())
        for entry in er.async_entries_for_config_entry(registry, runtime.entry.entry_id):
            kind, _, subject = entry.unique_id.partition(":")
            if kind == key and exists(subject):
                wanted.add(subject)
            elif kind == key:
                registry.async_remove(entry.entity_id)
                added.discard(subject)
        if new := sorted(filter(exists, wanted - added)):
            added.update(new[:ADDED_AT_ONCE])
            async_add_entities(map(make, new[:ADDED_AT_ONCE]))
            if len(new) > ADDED_AT_ONCE:
                runtime.changes.async_notify()

    update()
    runtime.entry.async_on_unload(runtime.changes.async_add_listener(update))


@callback
def async_add_per_area(
    runtime: Runtime,
    key: str,
    areas: Callable[[], Iterable[str]],
    make: Callable[[str], Entity],
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Adds an entity for each area as it appears among `areas`, and removes it with its area."""
    async_add_per_subject(
        runtime, key, areas, lambda area_id: area_exists(runtime.hass, area_id), make, async_add_entities
    )
