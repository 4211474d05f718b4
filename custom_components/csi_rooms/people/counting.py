"""Puts the parts together, if someone has turned counting on."""

from typing import TYPE_CHECKING, Final

from homeassistant.components import frontend, panel_custom
from homeassistant.core import HomeAssistant, callback
from homeassistant.util.hass_dict import HassKey

from ..bundle import async_frontend_url
from ..const import CONF_COUNT_PEOPLE, DOMAIN
from ..devices.areas import area_exists
from ..errors import refusal
from .counts import Counts
from .rounds import Rounds
from .sensor_logger import SensorLogger

if TYPE_CHECKING:
    from ..runtime import Runtime

PAGE: Final = "csi-rooms-count"
RUNNING: Final[HassKey[Counting]] = HassKey(f"{DOMAIN}_counting")


class Counting:
    """Exists only while counting is on."""

    def __init__(self, home: Runtime) -> None:
        self.home = home
        self.counts = Counts(home)
        self.rounds = Rounds(home, self.counts)
        self.sensor_logger = SensorLogger(home, self.counts)
        self.actions: set[str] = set()
        """The areas in which the action is at work."""

    def check_area(self, area_id: str) -> None:
        """Refuses an area that does not exist."""
        if not area_exists(self.home.hass, area_id):
            raise refusal("count_unknown_area", area=area_id)


@callback
def async_get_counting(hass: HomeAssistant) -> Counting:
    """The running parts, or a refusal that says how to turn them on."""
    if RUNNING not in hass.data:
        raise refusal("counting_is_off")
    return hass.data[RUNNING]


async def async_start_counting(home: Runtime) -> None:
    """Adds the page and the webhook until the entry is unloaded. Call it before the sensors are set up."""
    if home.options[CONF_COUNT_PEOPLE] == "off":
        return
    hass, unload = home.hass, home.entry.async_on_unload
    module = f"{await async_frontend_url(hass)}/count/page.js"
    await panel_custom.async_register_panel(
        hass, PAGE, "csi-rooms-count", "Count people", "mdi:account-voice", module_url=module
    )
    counting = hass.data[RUNNING] = Counting(home)

    @callback
    def stop() -> None:
        del hass.data[RUNNING]
        frontend.async_remove_panel(hass, PAGE, warn_if_unknown=False)

    unload(stop)
    unload(home.movement.changes.async_add_listener(counting.counts.async_movement_changed))
    counting.sensor_logger.async_start()
