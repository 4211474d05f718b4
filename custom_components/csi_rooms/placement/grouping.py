"""Runs the engine over the history: hourly, soon after something has changed, and on request."""

import asyncio
import math
import threading
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Protocol

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.debounce import Debouncer
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.helpers.importlib import async_import_module
from homeassistant.util import dt as dt_util

from ..changes import Changes
from ..const import CONF_METHOD, CONF_ROOMS, DOMAIN, LOGGER, METHOD_AUTO, PACKAGE
from ..engine import Memory, Result, Visit, Windows
from ..errors import failure, refusal
from ..history.archive import History
from ..history.segments import covered
from ..receivers.hub import Receivers
from ..store import HomeStore
from ..tasks import async_see_through
from .latest import Latest, Premises

SCHEDULE = timedelta(hours=1)
SETTLE_SECONDS = 5
"""The wait after a change, since more tend to follow."""
FIRST_LOOK_SECONDS = 120
"""The recording after which a new device is first grouped. The wait then doubles until it is the schedule's."""
BASELINE_SECONDS = 86400
"""The papers' methods read the newest day, as the 2025 paper does."""


class Knowledge(Protocol):
    """What the layers above know of the home, in the engine's terms."""

    def premises(self) -> Premises:
        """What people have said."""

    def held(self) -> Mapping[str, str]:
        """By MAC: the areas that we have written, and that still stand."""

    def visits(self) -> list[Visit]:
        """When someone is known to have moved in which area."""

    def macs(self) -> set[str]:
        """The devices to place."""

    def memory(self) -> Memory:
        """What the last run handed on."""


class Grouping:
    """One run at a time. The engine, and scipy with it, is imported by the first."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        options: Mapping[str, Any],
        store: HomeStore,
        history: History,
        receivers: Receivers,
        knowledge: Knowledge,
        latest: Latest,
        on_result: Callable[[Result], Awaitable[None]],
        changes: Changes,
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._options = options
        self._store = store
        self._history = history
        self._receivers = receivers
        self._knowledge = knowledge
        self._latest = latest
        self._on_result = on_result
        self._changes = changes
        self._turn = asyncio.Lock()
        self._stopped = threading.Event()
        self._soon = Debouncer(
            hass, LOGGER, cooldown=SETTLE_SECONDS, immediate=False, function=self._async_run_unasked, background=True
        )
        self._attempted: Premises | None = None
        self._heard: set[str] = set()
        self._wait = self._left = math.inf
        self.running = False
        self.paused = False
        """Set during a walk. Half a walk misleads, and its end brings a run of its own."""
        self.error: str | None = None
        """What ended the engine's last run, if that failed."""
        receivers.async_add_consumer(self.async_note)

    @callback
    def async_start(self) -> None:
        """Starts the schedule, and groups what is stored."""
        self._entry.async_on_unload(
            async_track_time_interval(self._hass, self.async_soon, SCHEDULE, cancel_on_shutdown=True)
        )
        self._entry.async_on_unload(self._changes.async_add_listener(self._async_check_premises))
        if self._history.seconds:
            self.async_soon()

    @callback
    def async_stop(self) -> None:
        """Abandons the run in progress, and starts no other."""
        self._stopped.set()
        self._soon.async_shutdown()

    @callback
    def _async_check_premises(self) -> None:
        # Compared with the last attempt, not the last answer, so that a run that fails is not repeated at once.
        if not (self.running or self.paused) and self._attempted not in (None, self._knowledge.premises()):
            self.async_soon()

    @callback
    def async_soon(self, _now: datetime | None = None) -> None:
        """Groups in a few seconds."""
        if not self._stopped.is_set():
            self._soon.async_schedule_call()

    @callback
    def async_note(self, windows: Windows) -> None:
        """Takes note of windows that have entered the history."""
        if new := {link.device for link in windows.links} - self._heard:
            self._heard |= new
            self._wait, self._left = FIRST_LOOK_SECONDS, min(self._left, FIRST_LOOK_SECONDS)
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

        if not self.paused:
            self._entry.async_create_background_task(self._hass, run(), f"{DOMAIN} grouping")

    async def async_run(self) -> None:
        """Fetches, groups and assigns. It carries on if the caller is cancelled, but not if the entry is unloaded."""
        if self.paused:
            raise refusal("walk_in_progress")
        await async_see_through(self._hass, self._entry, self._async_run(), "grouping")

    async def _async_run(self) -> None:
        async with self._turn:
            self.running = True
            self._changes.async_notify()
            try:
                await self._receivers.async_fetch_now()
                self._soon.async_cancel()
                while True:
                    self._attempted = premises = self._knowledge.premises()
                    result = await self._async_place_or_report(premises)
                    if premises == self._knowledge.premises():
                        break
                self._latest.result, self._latest.premises = result, premises
                self._latest.finished_at = dt_util.utcnow()
                self._heard |= result.placements.keys()
                if result.memory:
                    self._store.async_update(engine_memory=dict(result.memory))
                self._changes.async_notify()
                await self._on_result(result)
            finally:
                self.running = False
                self._changes.async_notify()

    async def _async_place_or_report(self, premises: Premises) -> Result:
        try:
            result = await self._async_place(premises)
        except HomeAssistantError:
            raise
        except Exception as error:
            LOGGER.exception("The engine failed")
            self.error = f"{type(error).__name__}: {error}".removesuffix(": ")
            raise failure("engine_failed", error=self.error) from error
        self.error = None
        return result

    async def _async_place(self, premises: Premises) -> Result:
        knowledge, method = self._knowledge, self._options[CONF_METHOD]
        snapshot, macs = self._history.snapshot(), knowledge.macs()
        shared = {"known": premises.known, "rooms": self._options.get(CONF_ROOMS), "memory": knowledge.memory()}
        if method == METHOD_AUTO:
            engine = await async_import_module(self._hass, f"{PACKAGE}.engine.auto")
            job = partial(
                engine.place,
                self._until_stopped(snapshot.windows(macs)),
                held=knowledge.held(),
                relocated=premises.relocated,
                visits=knowledge.visits(),
                complete=premises.walked_every_room,
                receivers=premises.sites(self._receivers.own_macs),
                areas=len(premises.areas),
                **shared,
            )
        else:
            engine = await async_import_module(self._hass, f"{PACKAGE}.engine.baseline.papers")
            features = self._until_stopped(snapshot.features(macs, BASELINE_SECONDS))
            job = partial(engine.place, features, method=method, **shared)
        result: Result = await self._hass.async_add_executor_job(job)
        return result

    def _until_stopped[T](self, chunks: Iterable[T]) -> Iterator[T]:
        for chunk in chunks:
            if self._stopped.is_set():
                raise failure("not_loaded")  # The only way to end the engine's thread.
            yield chunk
