"""Reads and writes the area of anything that can have one: a device, a child device or an entity."""

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from ..errors import refusal

type AreaHolder = dr.DeviceEntry | dr.ChildDeviceEntry | er.RegistryEntry


def area_exists(hass: HomeAssistant, area_id: str | None) -> bool:
    """Whether there is such an area."""
    return area_id in ar.async_get(hass).areas


def require_area(hass: HomeAssistant, area_id: str) -> None:
    """Refuses an area that does not exist."""
    if not area_exists(hass, area_id):
        raise refusal("unknown_area", area=area_id)


def area_name(hass: HomeAssistant, area_id: str) -> str:
    """An area's name, or its id if it has been deleted."""
    area = ar.async_get(hass).async_get_area(area_id)
    return area.name if area else area_id


def get_holder(hass: HomeAssistant, registry_id: str) -> AreaHolder | None:
    """The device or entity with this id."""
    device = dr.async_get(hass).async_get(registry_id, include_composite_devices=False)
    return device or er.async_get(hass).async_get(registry_id)


def inherits_from(holder: AreaHolder) -> str | None:
    """The id of the device whose area applies while the holder has none of its own."""
    if isinstance(holder, er.RegistryEntry):
        return holder.device_id
    return holder.parent_device_id if isinstance(holder, dr.ChildDeviceEntry) else None


def effective_area(hass: HomeAssistant, holder: AreaHolder) -> str | None:
    """The holder's own area, or else the one that it inherits."""
    if isinstance(holder, er.RegistryEntry):
        return er.async_get_effective_area_id(hass, holder)
    return dr.async_get_effective_area_id(hass, holder)


@callback
def async_set_area(hass: HomeAssistant, holder: AreaHolder, area_id: str | None) -> None:
    """Changes the registry. Only the ledger may call this for a device of the home."""
    if isinstance(holder, er.RegistryEntry):
        er.async_get(hass).async_update_entity(holder.entity_id, area_id=area_id)
    elif isinstance(holder, dr.ChildDeviceEntry):
        dr.async_get(hass).async_update_child_device(holder.id, area_id=area_id)
    else:
        dr.async_get(hass).async_update_device(holder.id, area_id=area_id)
