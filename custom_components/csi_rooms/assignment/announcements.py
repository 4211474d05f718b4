"""Tells automations, and the logbook, of each area that we change."""

from homeassistant.const import (
    ATTR_DOMAIN,
    ATTR_ENTITY_ID,
    ATTR_NAME,
    EVENT_LOGBOOK_ENTRY,
    Platform,
)
from homeassistant.core import Context, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er

from ..const import DOMAIN, EVENT_ASSIGNED
from ..devices.areas import AreaHolder, area_name
from ..text import translate

_NOT_IN_LOGBOOK = frozenset({Platform.SENSOR, "counter", "proximity"})
"""The logbook leaves out entities that measure something, and with them any line that names one."""


@callback
def async_announce(
    hass: HomeAssistant,
    holder: AreaHolder,
    area_id: str | None,
    reason: str,
    confidence: float | None,
    context: Context | None,
) -> None:
    """`holder` is the registry entry as it was before the change."""
    data = {"area_id": area_id, "previous_area_id": holder.area_id, "reason": reason, "confidence": confidence}
    if isinstance(holder, er.RegistryEntry):
        data |= {"device_id": holder.device_id, ATTR_ENTITY_ID: holder.entity_id}
        name, entities = holder.name or holder.original_name, [holder]
    else:
        data["device_id"] = holder.id
        name, entities = holder.name_by_user or holder.name, er.async_entries_for_device(er.async_get(hass), holder.id)
    hass.bus.async_fire(EVENT_ASSIGNED, data, context=context)

    # A device's activity card shows only its own integration's events, and lines that name one of its entities.
    # The line is finished text, so it outlasts the area's name.
    message = translate(hass, f"logbook_{reason}", area=area_name(hass, area_id or holder.area_id or ""))
    line = {ATTR_NAME: name or holder.id, "message": message, ATTR_DOMAIN: DOMAIN}
    if entities:
        main = min(entities, key=lambda entity: (entity.domain in _NOT_IN_LOGBOOK, entity.entity_category is not None))
        line[ATTR_ENTITY_ID] = main.entity_id
    hass.bus.async_fire(EVENT_LOGBOOK_ENTRY, line, context=context)
