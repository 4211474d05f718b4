"""Puts the parts together, if someone has turned counting on."""

from dataclasses import dataclass, field
from typing import Final

from homeassistant.components import frontend, panel_custom, webhook
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.util.hass_dict import HassKey

from ..bundle import async_frontend_url
from ..const import CONF_COUNT_PEOPLE, DOMAIN
from ..errors import refusal
from ..runtime import Runtime
from ..text import translate
from .counter import Counter
from .counts import Counts
from .rounds import Rounds
from .sensor_logger import SensorLogger

PAGE: Final = "csi-rooms-count"
RUNNING: Final[HassKey[Counting]] = HassKey(f"{DOMAIN}_counting")


@dataclass(frozen=True)
class Counting:
    """Exists only while counting is on."""

    entry: ConfigEntry
    counter: Counter
    counts: Counts
    rounds: Rounds
    webhook_id: str
    action_areas: set[str] = field(default_factory=set)
    """The areas in which the action is at work."""


@callback
def async_get_counting(hass: HomeAssistant) -> Counting:
    """Return the running parts, or raise a refusal that says how to turn them on."""
    if RUNNING not in hass.data:
        raise refusal("counting_is_off")
    return hass.data[RUNNING]


async def async_start_counting(runtime: Runtime) -> None:
    """Add the page and the webhook until the entry is unloaded. Call it before the sensors are set up."""
    if (method := runtime.options[CONF_COUNT_PEOPLE]) == "off":
        return
    hass, entry = runtime.hass, runtime.entry
    module, title = f"{await async_frontend_url(hass)}/count/page.js", translate(hass, "count_people")
    await panel_custom.async_register_panel(hass, PAGE, PAGE, title, "mdi:account-voice", module_url=module)
    webhook_id = runtime.store.state.webhook_id or webhook.async_generate_id()
    runtime.store.async_update(webhook_id=webhook_id)
    counter, counts = Counter(runtime.receivers.collectors, method), Counts(hass, runtime.changes, runtime.movement)
    take_push = SensorLogger(entry, counter, counts).async_take
    webhook.async_register(
        hass, DOMAIN, "CSI Rooms: Sensor Logger", webhook_id, take_push, local_only=True, allowed_methods=["POST"]
    )
    hass.data[RUNNING] = Counting(entry, counter, counts, Rounds(hass, entry, counter, counts), webhook_id)

    @callback
    def stop() -> None:
        del hass.data[RUNNING]
        webhook.async_unregister(hass, webhook_id)
        frontend.async_remove_panel(hass, PAGE, warn_if_unknown=False)

    entry.async_on_unload(stop)
    entry.async_on_unload(runtime.movement.changes.async_add_listener(counts.async_movement_changed))
    entry.async_on_unload(hass.bus.async_listen(ar.EVENT_AREA_REGISTRY_UPDATED, counts.async_area_changed))
