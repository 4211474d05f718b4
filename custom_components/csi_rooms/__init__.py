"""CSI Rooms: finds which room each Wi-Fi device is in, and gives it that area."""

import shutil
from functools import partial

from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.typing import ConfigType

from .assignment.ledger import async_remove_state
from .const import DOMAIN, SIGNAL_UPDATED
from .evidence import use as learning
from .history.archive import folder_of
from .history.export import RecordingView
from .panel.registration import async_add_panel, async_remove_panel
from .people.api import async_register_counting
from .people.counting import async_start_counting
from .repairs.issues import async_remove_issues, async_update_issues
from .runtime import CsiRoomsConfigEntry, Home
from .services import async_setup_services
from .voice import async_setup_voice

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
PLATFORMS = [Platform.BINARY_SENSOR, Platform.SENSOR]


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    """Registers the actions."""
    async_setup_services(hass)
    async_register_counting(hass)
    hass.http.register_view(RecordingView)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: CsiRoomsConfigEntry) -> bool:
    """Sets up the home."""
    await async_add_panel(hass)
    entry.runtime_data = home = await Home.async_open(hass, entry)
    entry.async_on_unload(entry.add_update_listener(_async_reload))
    await async_start_counting(home)
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    entry.async_on_unload(home.async_add_listener(partial(async_update_issues, home)))
    async_setup_voice(home)
    home.async_start()
    _async_signal(hass)
    return True


async def _async_reload(hass: HomeAssistant, entry: CsiRoomsConfigEntry) -> None:
    hass.config_entries.async_schedule_reload(entry.entry_id)


@callback
def _async_signal(hass: HomeAssistant) -> None:
    """Tells listeners of the entry's new state, which is set just after we return."""
    hass.loop.call_soon(async_dispatcher_send, hass, SIGNAL_UPDATED)


async def async_unload_entry(hass: HomeAssistant, entry: CsiRoomsConfigEntry) -> bool:
    """Stops, with everything saved."""
    await entry.runtime_data.async_close()
    unloaded = await hass.config_entries.async_unload_platforms(entry, PLATFORMS)
    if entry.disabled_by:
        async_remove_issues(hass)
    _async_signal(hass)
    return unloaded


async def async_remove_entry(hass: HomeAssistant, entry: CsiRoomsConfigEntry) -> None:
    """Deletes all that was learned. The areas stay as they are."""
    await hass.async_add_executor_job(shutil.rmtree, folder_of(hass), True)
    await async_remove_state(hass)
    await learning.async_remove(hass)
    async_remove_issues(hass)
    async_remove_panel(hass)
