"""Runs the engine over the history: hourly, soon after something has changed, and on request."""

import asyncio
import math
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from homeassistant.core import callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers.debounce import Debouncer
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.helpers.importlib import async_import_module
from homeassistant.util import dt as dt_util

from ..const import CONF_METHOD, CONF_ROOMS, DOMAIN, LOGGER, METHOD_AUTO, PACKAGE
from ..engine.types.records import Windows
from ..engine.types.results import Memory, Result
from ..errors import failure, refusal
from ..history.segments import covered

if TYPE_CHECKING:
    from ..runtime import Home

SCHEDULE = timedelta(hours=1)
SETTLE = 5
"""Seconds to wait after a change, since more tend to follow."""
FIRST_LOOK = 120
"""Seconds of recording after which a new device is first grouped. The wait then doubles until it is the schedule's."""
PAPERS_SECONDS = 86400


class Grouping:
    """One run at a time. The engine, and scipy with it, is imported by the first."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._turn = asyncio.Lock()
        self._stopped = threading.Event()
        self._soon = Debouncer(
            home.hass, LOGGER, cooldown=SETTLE, immediate=False, function=self._async_run_unasked, background=True
        )
        self._known: Mapping[str, str] = {}
        self._heard: set[str] = set()
        self._wait = self._left = math.inf
        self.result: Result | None = None
        self.finished_at: datetime | None = None
        self.running = False

    @callback
    def async_start(self) -> None:
        """Starts the schedule, and groups what is stored."""
        home = self._home
        home.entry.async_on_unload(
            async_track_time_interval(home.hass, self.async_soon, SCHEDULE, cancel_on_shutdown=True)
        )
        if home.history.seconds:
            self.async_soon()

    @callback
    def async_stop(self) -> None:
        """Abandons the run in progress, and starts no other."""
        self._stopped.set()
        self._soon.async_shutdown()

    @property
    def stale(self) -> bool:
        """Whether the known devices have changed since the result was worked out."""
        return self.result is not None and self._known != self._home.devices.known()

    def was_known(self, mac: str | None) -> str | None:
        """The area that the result takes this device to be known in."""
        return self._known.get(mac or "")

    @callback
    def async_soon(self, _now: datetime | None = None) -> None:
        """Groups in a few seconds."""
        if not self._stopped.is_set():
            self._soon.async_schedule_call()

    @callback
    def async_note(self, windows: Windows) -> None:
        """Takes note of newly fetched windows."""
        if new := {link.device for link in windows.links} - self._heard:
            self._heard |= new
            self._wait, self._left = FIRST_LOOK, min(self._left, FIRST_LOOK)
        self._left -= covered(windows)
        if self._left <= 0:
            self._wait = self._left = self._wait * 2 if self._wait * 2 < SCHEDULE.total_seconds() else math.inf
            self.async_soon()

    @callback
    def _async_run_unasked(self) -> None:
        async def run() -> None:
            try:
                await self._async_run()
            except HomeAssistantError as error:
                if not self._stopped.is_set():
                    LOGGER.warning("Areas were not assigned: %s", error)

        if not self._home.walk.active:  # Half a walk misleads, and its end brings a run of its own.
            self._home.entry.async_create_background_task(self._home.hass, run(), f"{DOMAIN} grouping")

    async def async_run(self) -> None:
        """Fetches, groups and assigns. It carries on if the caller is cancelled, but not if the entry is unloaded."""
        if self._home.walk.active:
            raise refusal("walk_in_progress")
        await self._home.async_see_through(self._async_run(), "grouping")

    async def _async_run(self) -> None:
        home = self._home
        async with self._turn:
            self.running = True
            home.async_changed()
            try:
                await asyncio.gather(*(collector.async_fetch_now() for collector in home.collectors.values()))
                self._soon.async_cancel()
                while True:  # An answer from before a person's latest choice is not one to act on.
                    known = home.devices.known()
                    result = await self._async_place(known)
                    if known == home.devices.known():
                        break
                self.result, self._known, self.finished_at = result, known, dt_util.utcnow()
                self._heard |= result.placements.keys()
                if (memory := home.saved.section("engine")).get("memory") != result.memory and result.memory:
                    memory["memory"] = result.memory
                    home.saved.async_save_soon()
                home.async_changed()
                await home.choices.async_follow_engine()
                await home.async_grouped(result)
            finally:
                self.running = False
                home.async_changed()

    async def _async_place(self, known: Mapping[str, str]) -> Result:
        home = self._home
        method, rooms = home.options[CONF_METHOD], home.options.get(CONF_ROOMS)
        macs = {device.mac for device in home.devices.watch_list()}
        snapshot = home.history.snapshot()
        memory = self._memory()
        module = await async_import_module(
            home.hass, f"{PACKAGE}.engine.{'auto' if method == METHOD_AUTO else 'baseline.papers'}"
        )
        place: Callable[..., Result] = module.place
        if method == METHOD_AUTO:
            visits, areas = home.visits(), len(ar.async_get(home.hass).areas)
            windows = self._until_stopped(snapshot.windows(macs))
            job = lambda: place(windows, known=known, visits=visits, rooms=rooms, areas=areas, memory=memory)  # noqa: E731
        else:
            features = self._until_stopped(snapshot.features(macs, PAPERS_SECONDS))
            job = lambda: place(features, method=method, known=known, rooms=rooms, memory=memory)  # noqa: E731
        return await home.hass.async_add_executor_job(job)

    def _memory(self) -> Memory:
        """The last run's. A moved device vouches for its area again once a person has confirmed that."""
        memory: Memory = self._home.saved.section("engine").get("memory", {})
        moved_at, confirmed = memory.get("moved_at", {}), self._home.devices.confirmed
        left = {
            mac: room for mac, room in memory.get("left", {}).items() if not confirmed(mac, room, moved_at.get(mac))
        }
        return memory | {"left": left}

    def _until_stopped[T](self, chunks: Iterable[T]) -> Iterator[T]:
        for chunk in chunks:
            if self._stopped.is_set():
                raise failure("not_loaded")  # The only way to end the engine's thread.
            yield chunk
