"""CSI Rooms: finds which room each device is in, and gives it that area."""

import shutil

from homeassistant.const import EVENT_HOMEASSISTANT_STOP, Platform
from homeassistant.core import Event, HassJob, HomeAssistant, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.start import async_at_started
from homeassistant.helpers.typing import ConfigType

from .assembly import async_build, async_end_flashes, async_start, async_stop
from .assignment.ledger import Ledger
from .changes import async_get_changes
from .const import DOMAIN
from .devices.chiming import ChimeView
from .evidence.use import learning
from .history.archive import folder_of
from .panel.export import RecordingView
from .panel.registration import async_add_panel, async_remove_panel
from .people.api import async_register_counting
from .people.counting import async_start_counting
from .receivers.collector.parting import async_dismiss_all
from .repairs.issues import async_follow_issues, async_remove_issues
from .runtime import CsiRoomsConfigEntry
from .services import async_setup_services
from .store import AreaRecord, DeviceRecord, HomeStore, State
from .voice import async_start_voice

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
PLATFORMS = [Platform.BINARY_SENSOR, Platform.SENSOR, Platform.SWITCH]


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    """Registers the actions and the downloads."""
    async_setup_services(hass)
    async_register_counting(hass)
    hass.http.register_view(RecordingView)
    hass.http.register_view(ChimeView)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: CsiRoomsConfigEntry) -> bool:
    """Sets up the home."""
    await async_add_panel(hass)
    entry.runtime_data = runtime = await async_build(hass, entry)
    entry.async_on_unload(entry.add_update_listener(_async_reload))
    await async_start_counting(runtime)
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    async_follow_issues(runtime)
    await async_start_voice(runtime)

    @callback
    def started(_hass: HomeAssistant) -> None:
        entry.async_create_background_task(hass, async_start(runtime), f"{DOMAIN} start")

    async def stopping(_event: Event) -> None:
        await async_stop(runtime)

    # Core cancels our tasks before it tells of stopping, and by then a light could no longer be switched back.
    entry.async_on_unload(hass.async_add_shutdown_job(HassJob(async_end_flashes), runtime))
    entry.async_on_unload(async_at_started(hass, started))
    entry.async_on_unload(hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, stopping))
    runtime.changes.async_notify()
    return True


async def _async_reload(hass: HomeAssistant, entry: CsiRoomsConfigEntry) -> None:
    hass.config_entries.async_schedule_reload(entry.entry_id)


async def async_unload_entry(hass: HomeAssistant, entry: CsiRoomsConfigEntry) -> bool:
    """Stops, with everything saved."""
    await async_stop(entry.runtime_data)
    unloaded = await hass.config_entries.async_unload_platforms(entry, PLATFORMS)
    if entry.disabled_by:
        async_remove_issues(hass)
    async_get_changes(hass).async_notify()
    return unloaded


async def async_remove_entry(hass: HomeAssistant, entry: CsiRoomsConfigEntry) -> None:
    """Deletes all that was learned. The areas stay as they are."""
    await async_dismiss_all(hass, entry)
    await hass.async_add_executor_job(shutil.rmtree, folder_of(hass), True)
    await learning.async_remove(hass)
    async_remove_issues(hass)
    async_remove_panel(hass)

    # Only which areas are ours is kept: a later set-up would take those for a person's.
    changes = async_get_changes(hass)
    store = HomeStore(hass, changes)
    await store.async_open(expected=False)
    ours = Ledger(hass, store, changes).ours()
    blank = {key: DeviceRecord(area=AreaRecord(area_id=record.area_id)) for key, record in ours.items()}
    await store.async_replace(State(devices=blank))
