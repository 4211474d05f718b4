"""Shows our changes of area in the logbook."""

from collections.abc import Callable

from homeassistant.components.logbook.const import LOGBOOK_ENTRY_MESSAGE, LOGBOOK_ENTRY_NAME
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr

from .assignment.ledger import Reason
from .const import DOMAIN, EVENT_ASSIGNED

MESSAGES = {
    Reason.PLACED: "was placed in {area} by CSI Rooms",
    Reason.CHOSEN: "was put in {area}",
    Reason.WITHDRAWN: "no longer seems to be in {area}, and was taken out by CSI Rooms",
    Reason.UNDONE: "was taken out of {area} again",
}


@callback
def async_describe_events(
    hass: HomeAssistant, async_describe_event: Callable[[str, str, Callable[[Event], dict[str, str]]], None]
) -> None:
    """Describes them with today's names."""

    @callback
    def describe(event: Event) -> dict[str, str]:
        area_id = event.data["area_id"] or event.data["previous_area_id"]
        area = ar.async_get(hass).async_get_area(area_id)
        device = dr.async_get(hass).async_get(event.data["device_id"])
        return {
            LOGBOOK_ENTRY_NAME: (device and (device.name_by_user or device.name)) or "A device",
            LOGBOOK_ENTRY_MESSAGE: MESSAGES[event.data["reason"]].format(area=area.name if area else area_id),
        }

    async_describe_event(DOMAIN, EVENT_ASSIGNED, describe)
