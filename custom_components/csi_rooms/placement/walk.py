"""The guided walk. Its state lives here, not in a browser, so a locked screen changes nothing."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.event import async_call_later
from homeassistant.util import dt as dt_util
from homeassistant.util.ulid import ulid_now

from ..changes import Changes
from ..const import CONF_METHOD, DOMAIN, EVENT_WALK, LOGGER, METHOD_AUTO
from ..devices.areas import area_exists, require_area
from ..engine import Windows
from ..errors import failure, refusal
from ..receivers.hub import Receivers
from ..store import HomeStore, WalkedRoom
from ..tasks import async_see_through
from .grouping import Grouping
from .walk_feedback import WalkFeedback
from .walk_state import CurrentRoom, Phase
from .walked_rooms import ROOM_SECONDS, async_edit_room, newest
from .walker import Person, Walker

MIN_ROOM_SECONDS = 5
MAX_ROOM_SECONDS = 600
ABANDONED_SECONDS = 600
"""A walk in which no room is picked for this long finishes by itself."""
FETCH_SECONDS = 2.0
"""A walk's windows are this long, so there is nothing new any sooner."""
LIVE_POLL_SECONDS = 1.0
LAST_WINDOWS_SECONDS = 3
"""The wait until the windows of the last room have closed."""
LEASE_SECONDS = 30
"""The fast pinging that receivers are asked for at a time, so that it ends even if we die."""
RESPONSES_SECONDS = 4.0
"""Between two runs of the network for the live view, which is the costliest thing in a walk."""
ANYONE = Person()


def _now() -> float:
    return dt_util.utcnow().timestamp()


class Walk:
    """One walk at a time, for the whole home."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        options: Mapping[str, Any],
        store: HomeStore,
        receivers: Receivers,
        grouping: Grouping,
        walker: Walker,
        flush_history: Callable[[], Awaitable[None]],
        changes: Changes,
        progress: Changes,
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._options = options
        self._store = store
        self._receivers = receivers
        self._grouping = grouping
        self._walker = walker
        self._flush_history = flush_history
        self._changes = changes
        self._progress = progress
        self._new: set[str] = set()
        self._replaced: list[WalkedRoom] = []
        self._tasks: list[asyncio.Task[None]] = []
        self._cancel_timer: CALLBACK_TYPE | None = None
        self.phase = Phase.IDLE
        self.current: CurrentRoom | None = None
        self.feedback = WalkFeedback(hass, 0)
        self.responses: dict[str, float] = {}
        """By MAC: the probability that it is in this room, for the devices that very likely are."""
        self.interrupted: set[str] = set()
        """The areas that are not done, because a receiver fell silent in them."""
        receivers.async_add_consumer(self.async_note)
        entry.async_on_unload(changes.async_add_listener(self._async_forget_deleted_areas))
        self._async_forget_deleted_areas()

    @property
    def active(self) -> bool:
        """Whether someone is on a walk."""
        return self.phase in (Phase.READY, Phase.WALKING)

    @property
    def walked(self) -> list[str]:
        """The areas done in this walk."""
        return list(dict.fromkeys(room.area_id for room in self._store.state.walked if room.id in self._new))

    @callback
    def async_note(self, windows: Windows) -> None:
        """Takes note of windows that have entered the history."""
        if self.active:
            self.feedback.async_note(windows)

    @callback
    def _async_enter(self, phase: Phase) -> None:
        self.phase = phase
        self._grouping.paused = self.active
        if not self.active:
            self._walker.release(self)
        self._changes.async_notify()

    @callback
    def _async_forget_deleted_areas(self) -> None:
        state = self._store.state
        if len(left := tuple(room for room in state.walked if area_exists(self._hass, room.area_id))) < len(
            state.walked
        ):
            self._store.async_update(walked=left, walked_every_room=False)
        if self.current and not area_exists(self._hass, self.current.room.area_id):
            self._async_leave(keep=False)

    @callback
    def async_start(self, person: Person = ANYONE, *, take_over: bool = False) -> None:
        """Makes the devices speak faster, and waits for a room. A walk that is under way just goes on."""
        if self._options[CONF_METHOD] != METHOD_AUTO:
            raise refusal("walk_needs_auto")
        if self.phase is Phase.FINISHING:
            raise refusal("walk_finishing")
        if not (self.active or self._receivers.working):
            raise failure("no_receiver")
        self._walker.claim(self, lambda: self._async_leave(keep=False), person, take_over=take_over)
        if self.active:
            return
        self._new, self._replaced, self.interrupted = set(), [], set()
        self.feedback = WalkFeedback(self._hass, _now())
        self._async_leave()
        self._tasks = [
            self._entry.async_create_background_task(self._hass, self._async_repeat(*job), f"{DOMAIN} walk")
            for job in (
                (lambda: self._receivers.async_walk(LEASE_SECONDS), FETCH_SECONDS),
                (self._async_measure, RESPONSES_SECONDS),
                (self._async_listen, LIVE_POLL_SECONDS),
            )
        ]

    @callback
    def async_room(
        self,
        area_id: str,
        seconds: float = ROOM_SECONDS,
        person: Person = ANYONE,
        *,
        redo: bool = False,
        take_over: bool = False,
    ) -> None:
        """Someone walks about in this area from now on. With `redo`, that replaces its earlier walks."""
        require_area(self._hass, area_id)
        if not MIN_ROOM_SECONDS <= seconds <= MAX_ROOM_SECONDS:
            raise refusal("walk_length", least=str(MIN_ROOM_SECONDS), most=str(MAX_ROOM_SECONDS))
        self.async_start(person, take_over=take_over)
        if self.current and self.current.room.area_id == area_id and not (redo or self.current.interrupted):
            return  # A double tap.
        self._async_leave()
        room = WalkedRoom(id=ulid_now(), area_id=area_id, start=(now := _now()), end=now + seconds)
        self.current = CurrentRoom(room, redo, frozenset(self.feedback.silent))
        self.interrupted.discard(area_id)
        self._async_set_timer(seconds, self._async_leave)
        self._async_enter(Phase.WALKING)
        self._hass.bus.async_fire(EVENT_WALK, {"area_id": area_id})

    @callback
    def _async_leave(self, *, keep: bool = True) -> None:
        """Ends the room being walked, if any, and waits for the next."""
        if current := self.current:
            # The timer is steady, and the clock may not be.
            room = replace(current.room, end=min(_now(), current.room.end))
            picked_by_mistake = room.end - room.start < min(current.room.end - room.start, ROOM_SECONDS) / 2
            if keep and current.interrupted:
                self.interrupted.add(room.area_id)
            elif keep and not picked_by_mistake:
                earlier = self._store.state.walked
                redone = [other for other in earlier if current.redo and other.area_id == room.area_id]
                self._replaced += redone
                self._new.add(room.id)
                self._store.async_update(walked=(*(other for other in earlier if other not in redone), room))
            self._hass.bus.async_fire(EVENT_WALK, {"area_id": None})
        self.current, self.responses = None, {}
        self._async_set_timer(ABANDONED_SECONDS, self._async_abandon)
        self._async_enter(Phase.READY)

    @callback
    def _async_set_timer(self, seconds: float | None = None, action: CALLBACK_TYPE | None = None) -> None:
        if self._cancel_timer:
            self._cancel_timer()
        self._cancel_timer = None
        if seconds and action:
            self._cancel_timer = async_call_later(self._hass, seconds, callback(lambda _: action()))

    async def async_edit(self, room_id: str, area_id: str | None) -> WalkedRoom:
        """Gives a walked room another area or, with None, forgets it. Returns the room as it was."""
        if area_id:
            require_area(self._hass, area_id)
        if self.current and (room := self.current.room).id == room_id:
            if area_id:
                self.current.room = replace(room, area_id=area_id)
                self._changes.async_notify()
            else:
                self._async_leave(keep=False)
            return room
        return await async_edit_room(self._store, room_id, area_id)

    @callback
    def _async_abandon(self) -> None:
        async def finish() -> None:
            try:
                await self.async_finish(complete=bool(self._store.state.walked_every_room))
            except HomeAssistantError as error:
                LOGGER.warning("The walk's result was not applied: %s", error)

        self._entry.async_create_background_task(self._hass, finish(), f"{DOMAIN} walk's end")

    async def async_finish(self, person: Person = ANYONE, *, complete: bool | None = None) -> None:
        """Ends the walk, and returns once the devices are placed. It carries on if the caller is cancelled.

        `complete` says whether every room has now been walked. None leaves the last answer standing.
        """
        if not self.active:
            raise refusal("no_walk")
        self._walker.require(person)
        self._async_leave()
        if complete is not None:
            self._store.async_update(walked_every_room=complete)
        await async_see_through(self._hass, self._entry, self._async_finish(), "walk's result")

    async def _async_finish(self) -> None:
        self._async_enter(Phase.FINISHING)
        try:
            self._grouping.paused = True
            await self._async_end_lease(after=LAST_WINDOWS_SECONDS if self._new else 0)
            self._store.async_update(walked=newest(self._store.state.walked))
            self._grouping.paused = False
            await self._grouping.async_run()
            await self._flush_history()
        finally:
            self._async_enter(Phase.DONE if self._new else Phase.IDLE)

    async def async_cancel(self, person: Person = ANYONE) -> None:
        """Ends the walk and forgets it. After a walk, it only dismisses the result."""
        if self.phase is Phase.FINISHING:
            raise refusal("walk_finishing")
        if self.active:
            self._walker.require(person)
            self._async_leave(keep=False)
            earlier = (room for room in (*self._replaced, *self._store.state.walked) if room.id not in self._new)
            self._store.async_update(walked=tuple(sorted(earlier, key=lambda room: room.start)))
            self._grouping.async_soon()
        self._new = set()
        self._async_enter(Phase.IDLE)
        await self._async_end_lease()

    async def async_close(self) -> None:
        """Ends the fast pinging. The rooms walked so far are kept, as those of a walk that was abandoned."""
        if self.active and self._new:
            self._store.async_update(walked_every_room=bool(self._store.state.walked_every_room))
        self.current = None
        self._async_enter(Phase.IDLE)
        await self._async_end_lease()

    async def _async_end_lease(self, after: float = 0) -> None:
        self._async_set_timer()
        tasks, self._tasks, self.feedback = self._tasks, [], WalkFeedback(self._hass, 0)
        for task in tasks:
            task.cancel()
        if tasks:
            await asyncio.sleep(after)
            await self._receivers.async_walk(0)

    async def _async_repeat(self, job: Callable[[], Awaitable[None]], pause_seconds: float) -> None:
        """Runs a job for as long as the walk lasts. An error in it must not end the lease."""
        reported = False
        while True:
            try:
                await job()
            except Exception:
                if not reported:
                    LOGGER.exception("The walk goes on, but its live view has failed")
                reported = True
            await asyncio.sleep(pause_seconds)

    async def _async_measure(self) -> None:
        if current := self.current:
            responses = await self.feedback.async_responses(current.room.start)
            if self.current is current:
                self.responses = responses
                self._progress.async_notify()

    async def _async_listen(self) -> None:
        feedback = self.feedback
        before = feedback.heard, feedback.silent
        feedback.async_note_live(await self._receivers.async_live())
        if current := self.current:
            all_stopped = feedback.deaf or not self._receivers.working
            current.silent = all_stopped or bool(feedback.silent - current.silent_before)
            current.silent_seconds += LIVE_POLL_SECONDS * current.silent
            if current.lost:
                self.interrupted.add(current.room.area_id)
                self._progress.async_notify()
        if before != (feedback.heard, feedback.silent):
            self._progress.async_notify()
