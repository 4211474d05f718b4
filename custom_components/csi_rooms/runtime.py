"""The running integration: one home, with one history and one grouping, however many collectors it has."""

import asyncio
from collections.abc import Coroutine
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_HOMEASSISTANT_STOP
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.debounce import Debouncer
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.helpers.start import async_at_started
from homeassistant.util import dt as dt_util

from .assignment.commands import Choices
from .assignment.ledger import Areas
from .assignment.view import Devices, Hearing
from .const import CONF_AUTOMATIC, DEFAULT_OPTIONS, DOMAIN, LOGGER, SIGNAL_UPDATED
from .engine.types.records import Visit
from .engine.types.results import Result, Status
from .errors import failure, refusal
from .evidence.use import Learning
from .history.archive import History, folder_of
from .placement.grouping import Grouping
from .placement.movement import Movement
from .placement.walk import Phase, Walk
from .receivers.collector import client
from .receivers.collector.coordinator import Collector, Trouble
from .store import Saved

type CsiRoomsConfigEntry = ConfigEntry[Home]

ADDRESS_POLL = timedelta(minutes=1)
REGISTRY_SETTLE = 0.5
"""Seconds to wait after a change to a registry. They come by the thousand while integrations start."""


class Activity(StrEnum):
    """What the integration is doing, or waiting for."""

    STARTING = "starting"
    NO_COLLECTOR = "no_collector"
    TOKEN_REFUSED = "token_refused"
    COLLECTOR_DOWN = "collector_down"
    CANNOT_SAVE = "cannot_save"
    WALKING = "walking"
    GROUPING = "grouping"
    NO_DEVICES = "no_devices"
    WAITING_FOR_FRAMES = "waiting_for_frames"
    WAITING_FOR_MOVEMENT = "waiting_for_movement"
    WAITING_FOR_NAMES = "waiting_for_names"
    LISTENING = "listening"


@callback
def async_get_home(hass: HomeAssistant) -> Home:
    """The home, if the integration is loaded."""
    entries: list[CsiRoomsConfigEntry] = hass.config_entries.async_loaded_entries(DOMAIN)
    if not entries:
        raise refusal("not_loaded")
    return entries[0].runtime_data


class Home:
    """Holds the parts, and tells listeners when any of them has changed."""

    def __init__(self, hass: HomeAssistant, entry: CsiRoomsConfigEntry, saved: Saved) -> None:
        self.hass = hass
        self.entry = entry
        self.saved = saved
        self.options: dict[str, Any] = {**DEFAULT_OPTIONS, **entry.options}
        self._listeners: list[CALLBACK_TYPE] = []
        self._announcement: asyncio.Handle | None = None
        self._watched: list[client.Device] | None = None
        self._unloaded = False
        self._opened_at = dt_util.utcnow().timestamp()
        self._registries_settled = Debouncer(
            hass, LOGGER, cooldown=REGISTRY_SETTLE, immediate=False, function=self._async_registries_settled
        )

        self.areas = Areas(hass, saved, self.async_changed)
        self.devices = Devices(self)
        self.choices = Choices(self)
        self.grouping = Grouping(self)
        self.walk = Walk(self)
        self.learning = Learning(self)
        self.movement = Movement(self)
        self.collectors = {key: Collector(self, subentry) for key, subentry in entry.subentries.items()}
        collector_ids = [str(subentry.unique_id) for subentry in entry.subentries.values()]
        self.history = History(hass, collector_ids, self._walked, self.async_changed)

    @classmethod
    async def async_open(cls, hass: HomeAssistant, entry: CsiRoomsConfigEntry) -> Home:
        """Loads what is stored. It needs no collector, so that one that is down holds nothing up."""
        saved = Saved(hass)
        # The history's folder is made just after the state is first saved.
        await saved.async_open(expected=await hass.async_add_executor_job(folder_of(hass).exists))
        home = cls(hass, entry, saved)
        await home.history.async_open()
        home._async_follow_registries()
        await home.learning.async_start()
        return home

    @callback
    def async_start(self) -> None:
        """Starts polling, once Home Assistant has started."""
        hass, unload = self.hass, self.entry.async_on_unload

        @callback
        def update_addresses(_now: datetime) -> None:
            self.entry.async_create_background_task(hass, self.devices.async_update_addresses(), f"{DOMAIN} addresses")

        async def begin() -> None:
            await self.devices.async_update_addresses()
            self._watched = self.devices.watch_list()
            unload(async_track_time_interval(hass, update_addresses, ADDRESS_POLL, cancel_on_shutdown=True))
            self.grouping.async_start()
            await asyncio.gather(*(collector.async_fetch_now() for collector in self.collectors.values()))

        @callback
        def started(_hass: HomeAssistant) -> None:
            self.entry.async_create_background_task(hass, begin(), f"{DOMAIN} start")

        async def stopping(_event: Event) -> None:
            await self.async_close()

        for collector in self.collectors.values():
            unload(collector.async_add_listener(self.async_changed))
        self.async_changed()
        unload(async_at_started(hass, started))
        unload(hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, stopping))

    async def async_close(self) -> None:
        """Stops, and leaves everything on disk."""
        self._unloaded = True
        self._registries_settled.async_shutdown()
        self.grouping.async_stop()
        await self.movement.async_shutdown()
        for collector in self.collectors.values():
            await collector.async_shutdown()
        await self.walk.async_unload()
        await self.history.async_close()
        await self.areas.async_close()

    @property
    def automatic(self) -> bool:
        """Whether areas are assigned, and not only suggested."""
        return bool(self.options[CONF_AUTOMATIC]) and self.saved.trusted

    def visits(self) -> list[Visit]:
        """When someone is known to have moved in which area."""
        return [visit for visit in (*self.walk.visits(), *self.learning.visits()) if self.areas.exists(visit.room)]

    def _walked(self) -> list[Visit]:
        """The spans that the history must keep. While the record of the walks is unreadable, any may hold one."""
        return self.walk.visits() if self.saved.trusted else [Visit(0, self._opened_at, "")]

    async def async_grouped(self, result: Result) -> None:
        """Hands a new result to the parts that build on it."""
        await self.movement.async_refresh()
        await self.learning.async_locate(result.movement)

    async def async_see_through(self, job: Coroutine[Any, Any, None], name: str) -> None:
        """Runs a job that outlasts its caller, but not the entry."""
        task = self.entry.async_create_background_task(self.hass, job, f"{DOMAIN} {name}")
        await asyncio.wait([task])
        if task.cancelled():
            raise failure("not_loaded")
        task.result()

    @property
    def activity(self) -> Activity:
        """The first thing that applies."""
        troubles = {collector.trouble for collector in self.collectors.values()}
        hearings = {device.hearing for device in self.devices}
        result = self.grouping.result
        statuses = {device.placement.status for device in self.devices if device.placement and not device.area_id}
        for applies, activity in (
            (not self.collectors, Activity.NO_COLLECTOR),
            (Trouble.TOKEN_REFUSED in troubles, Activity.TOKEN_REFUSED),
            (any(troubles), Activity.COLLECTOR_DOWN),
            (self.history.write_error or not self.saved.trusted, Activity.CANNOT_SAVE),
            (self.walk.active, Activity.WALKING),
            (self.grouping.running or self.walk.phase is Phase.FINISHING, Activity.GROUPING),
            (Hearing.NO_COLLECTOR in hearings, Activity.STARTING),
            (hearings <= {Hearing.NO_ADDRESS, Hearing.IGNORED}, Activity.NO_DEVICES),
            (hearings.isdisjoint({Hearing.HEARD, Hearing.QUIET}), Activity.WAITING_FOR_FRAMES),
            (result and result.askable and Status.UNNAMED in statuses, Activity.WAITING_FOR_NAMES),
            (not result or statuses & {Status.TOO_LITTLE_MOVEMENT, Status.UNNAMED}, Activity.WAITING_FOR_MOVEMENT),
        ):
            if applies:
                return activity
        return Activity.LISTENING

    @callback
    def async_add_listener(self, listener: CALLBACK_TYPE) -> CALLBACK_TYPE:
        """Calls back after any change but of live movement. Returns the call that ends that."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    @callback
    def async_changed(self, *, registries: bool = False) -> None:
        """Something has changed. Listeners hear once of all that changes in one turn of the loop."""
        self.devices.async_invalidate(registries=registries)
        if self._announcement is None:
            self._announcement = self.hass.loop.call_soon(self._async_announce)

    @callback
    def _async_announce(self) -> None:
        self._announcement = None
        if self._unloaded:
            return
        if self._watched is not None and self._watched != (watched := self.devices.watch_list()):
            self._watched = watched
            for collector in self.collectors.values():
                collector.async_fetch_soon()
        if self.grouping.stale and not self.grouping.running:
            self.grouping.async_soon()
        for listener in self._listeners[:]:
            listener()
        async_dispatcher_send(self.hass, SIGNAL_UPDATED)

    @callback
    def _async_follow_registries(self) -> None:
        @callback
        def changed(_event: Event[Any]) -> None:
            self.devices.async_invalidate(registries=True)
            self._registries_settled.async_schedule_call()

        @callback
        def device_changed(event: Event[dr.EventDeviceRegistryUpdatedData]) -> None:
            # An area that is being deleted is taken from its devices first, and only then ceases to exist.
            self.hass.loop.call_soon(self.areas.async_notice, event.data["device_id"])
            changed(event)

        @callback
        def entity_changed(event: Event[er.EventEntityRegistryUpdatedData]) -> None:
            entity = er.async_get(self.hass).async_get(event.data["entity_id"])
            if entity is None or entity.platform != DOMAIN:
                changed(event)

        self.areas.async_recover()
        self.devices.async_forget_removed()
        self.walk.async_forget_removed()
        listen, unload = self.hass.bus.async_listen, self.entry.async_on_unload
        unload(listen(dr.EVENT_DEVICE_REGISTRY_UPDATED, device_changed))
        unload(listen(er.EVENT_ENTITY_REGISTRY_UPDATED, entity_changed))
        unload(listen(ar.EVENT_AREA_REGISTRY_UPDATED, changed))

    @callback
    def _async_registries_settled(self) -> None:
        self.devices.async_forget_removed()
        self.walk.async_forget_removed()
        self.async_changed()
