"""The guided walk. Its state lives here, not in a browser, so a locked screen changes nothing."""

import asyncio
from contextlib import suppress
from enum import StrEnum
from typing import TYPE_CHECKING

from homeassistant.core import CALLBACK_TYPE, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.event import async_call_later
from homeassistant.helpers.importlib import async_import_module
from homeassistant.util import dt as dt_util

from ..const import CONF_METHOD, DOMAIN, EVENT_WALK, LOGGER, METHOD_AUTO, PACKAGE
from ..engine.types.records import Visit, Windows
from ..errors import failure, refusal
from ..history.segments import join
from ..receivers.collector.coordinator import Collector
from ..receivers.collector.errors import CollectorError
from .movement import async_live

if TYPE_CHECKING:
    from ..runtime import Home

ROOM_SECONDS = 45
SHORTEST_ROOM = 5
LONGEST_ROOM = 600
ABANDONED_AFTER = 600
TICK = 2.0
LAST_WINDOWS = 3
"""Seconds until the windows of the last room have closed."""
LEASE = 30
"""Seconds of fast pinging that a collector is asked for at a time, so that it ends even if we die."""
KEPT_PER_AREA = 3
"""Walks of an area that are remembered."""
MOST_ROWS = 500_000
"""Windows that the live display looks back on."""


def _now() -> float:
    return dt_util.utcnow().timestamp()


class Phase(StrEnum):
    """How far a walk has come."""

    IDLE = "idle"
    READY = "ready"
    """Waiting for a room to be picked."""
    WALKING = "walking"
    FINISHING = "finishing"
    DONE = "done"


class Walk:
    """One walk at a time, for the whole home."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._stored = home.saved.section("walks")
        self._new: list[Visit] = []
        self._fetched: list[Windows] = []
        self._began = self._entered = 0.0
        self._task: asyncio.Task[None] | None = None
        self._cancel_timer: CALLBACK_TYPE | None = None
        self.phase = Phase.IDLE
        self.area_id: str | None = None
        self.seconds: float = ROOM_SECONDS
        self.responses: dict[str, float] = {}
        """By device id: how strongly it has responded in this room, from 0 to 1."""
        self.heard: set[str] = set()
        """The ids of the devices heard in the last few seconds."""

    @property
    def active(self) -> bool:
        """Whether someone is on a walk."""
        return self.phase in (Phase.READY, Phase.WALKING)

    @property
    def ends_at(self) -> float | None:
        """When the room being walked is done, in epoch seconds."""
        return self._entered + self.seconds if self.phase is Phase.WALKING else None

    @property
    def walked(self) -> list[str]:
        """The areas done in this walk."""
        return list(dict.fromkeys(visit.room for visit in self._new if self._home.areas.exists(visit.room)))

    @property
    def again(self) -> list[str]:
        """The areas in which another walk would settle some device."""
        result = self._home.grouping.result
        return [area_id for area_id in (result.walk_again if result else ()) if self._home.areas.exists(area_id)]

    def visits(self) -> list[Visit]:
        """The visits of the walks that are remembered."""
        return [
            Visit(start, end, area_id, guided=True)
            for area_id, spans in self._stored.items()
            for start, end in spans[-KEPT_PER_AREA:]
        ]

    @callback
    def async_forget_removed(self) -> None:
        """Drops the walks of areas that are gone."""
        for area_id in [area_id for area_id in self._stored if not self._home.areas.exists(area_id)]:
            del self._stored[area_id]
            self._home.saved.async_save_soon()
        if self.area_id and not self._home.areas.exists(self.area_id):
            self._async_leave()

    @callback
    def async_note(self, windows: Windows) -> None:
        """Takes note of newly fetched windows."""
        if self.active and len(rows := windows.rows[windows.rows["start"] >= self._began]):
            self._fetched.append(Windows(windows.links, rows))

    async def async_start(self) -> None:
        """Makes the devices speak faster, and waits for a room. A walk that is under way just goes on."""
        home = self._home
        if home.options[CONF_METHOD] != METHOD_AUTO:
            raise refusal("walk_needs_auto")
        if self.phase is Phase.FINISHING:
            raise refusal("walk_finishing")
        if self.active:
            return
        if not any(collector.health for collector in home.collectors.values()):
            raise failure("no_collector")
        self._new, self._fetched, self.heard = [], [], set()
        self._began = _now()
        self._async_leave()
        self._task = home.entry.async_create_background_task(home.hass, self._async_follow(), f"{DOMAIN} walk")

    async def async_room(self, area_id: str, seconds: float = ROOM_SECONDS) -> None:
        """Someone walks about in this area, from now for `seconds`."""
        self._home.choices.require_area(area_id)
        if not SHORTEST_ROOM <= seconds <= LONGEST_ROOM:
            raise refusal("walk_length", least=str(SHORTEST_ROOM), most=str(LONGEST_ROOM))
        await self.async_start()
        self._async_leave()
        self.phase, self.area_id, self.seconds = Phase.WALKING, area_id, seconds
        self._entered = _now()
        self._async_set_timer(seconds, self._async_leave)
        self._home.hass.bus.async_fire(EVENT_WALK, {"area_id": area_id})

    @callback
    def _async_leave(self) -> None:
        """Ends the room being walked, if any, and waits for the next."""
        home = self._home
        if self.area_id:
            # The timer is steady, and the clock may not be.
            end = min(_now(), self._entered + self.seconds)
            # A room left early was picked by mistake.
            if end - self._entered >= min(self.seconds, ROOM_SECONDS) / 2 and home.areas.exists(self.area_id):
                self._new.append(Visit(self._entered, end, self.area_id, guided=True))
                self._stored.setdefault(self.area_id, []).append([self._entered, end])
                home.saved.async_save_soon()
            home.hass.bus.async_fire(EVENT_WALK, {"area_id": None})
        self.phase, self.area_id, self.responses = Phase.READY, None, {}
        self._async_set_timer(ABANDONED_AFTER, self._async_abandon)
        home.async_changed()

    @callback
    def _async_set_timer(self, seconds: float | None = None, action: CALLBACK_TYPE | None = None) -> None:
        if self._cancel_timer:
            self._cancel_timer()
        self._cancel_timer = None
        if seconds and action:
            self._cancel_timer = async_call_later(self._home.hass, seconds, callback(lambda _: action()))

    @callback
    def _async_abandon(self) -> None:
        async def finish() -> None:
            try:
                await self.async_finish()
            except HomeAssistantError as error:
                LOGGER.warning("The walk's result was not applied: %s", error)

        self._home.entry.async_create_background_task(self._home.hass, finish(), f"{DOMAIN} walk's end")

    async def async_finish(self) -> None:
        """Ends the walk, and returns once the devices are placed. It carries on if the caller is cancelled."""
        if not self.active:
            raise refusal("no_walk")
        self._async_leave()
        self.phase = Phase.FINISHING
        await self._home.async_see_through(self._async_finish(), "walk's result")

    async def _async_finish(self) -> None:
        home = self._home
        try:
            await self._async_quieten(after=LAST_WINDOWS if self._new else 0)
            for spans in self._stored.values():
                del spans[:-KEPT_PER_AREA]
            home.saved.async_save_soon()
            await home.grouping.async_run()
            await home.history.async_flush()
        finally:
            self.phase = Phase.DONE if self._new else Phase.IDLE
            home.async_changed()

    async def async_cancel(self) -> None:
        """Ends the walk and forgets it. After a walk, it only dismisses the result."""
        if self.phase is Phase.FINISHING:
            raise refusal("walk_finishing")
        if self.active:
            self._async_leave()
            for visit in self._new:
                with suppress(KeyError):
                    self._stored[visit.room].remove([visit.start, visit.end])
            self._home.saved.async_save_soon()
            self._home.grouping.async_soon()
        self.phase, self._new = Phase.IDLE, []
        self._home.async_changed()
        await self._async_quieten()

    async def async_unload(self) -> None:
        """Ends the fast pinging. The rooms walked so far are kept."""
        self.phase = Phase.IDLE
        await self._async_quieten()

    async def _async_quieten(self, after: float = 0) -> None:
        self._async_set_timer()
        task, self._task, self._fetched = self._task, None, []
        if task:
            task.cancel()
            await asyncio.sleep(after)
            await self._async_lease(0)

    async def _async_lease(self, seconds: int) -> None:
        async def ask(collector: Collector) -> None:
            with suppress(CollectorError, TimeoutError):  # Its own poll reports that, and a lease ends by itself.
                async with asyncio.timeout(TICK * 2):
                    await collector.client.walk(seconds)
                    if seconds:
                        await collector.async_fetch()

        await asyncio.gather(
            *(ask(collector) for collector in self._home.collectors.values() if collector.health or not seconds)
        )

    async def _async_follow(self) -> None:
        home = self._home
        while True:
            await self._async_lease(LEASE)
            recent = await async_live(home.collectors.values())
            macs = {recent.links[link].device for link in set(recent.rows["link"].tolist())} if recent else set()
            self.heard = {device.id for mac in macs if (device := home.devices.by_mac(mac))}
            if self.phase is Phase.WALKING and self._fetched:
                await self._async_measure(self._entered)
            home.async_changed()
            await asyncio.sleep(TICK)

    async def _async_measure(self, since: float) -> None:
        home = self._home
        engine = await async_import_module(home.hass, f"{PACKAGE}.engine.rooms.walk")
        fetched = self._fetched
        parts = fetched[:]

        def measure() -> tuple[Windows, dict[str, float]]:
            whole = join([part for part in parts if part.rows.dtype == parts[-1].rows.dtype])
            whole = Windows(whole.links, whole.rows[-MOST_ROWS:])
            return whole, engine.responses([whole], since)

        whole, by_mac = await home.hass.async_add_executor_job(measure)
        fetched[: len(parts)] = [whole]
        if self.phase is Phase.WALKING and self._entered == since:
            self.responses = {device.id: by_mac[mac] for mac in by_mac if (device := home.devices.by_mac(mac))}
