"""Runs the check of one room after another, and makes what the person saw their choice."""

import asyncio
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, Context, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.event import async_call_later

from ..assignment.commands import Commands
from ..assignment.policy import Owner
from ..assignment.view import Devices, DeviceView
from ..changes import Changes
from ..const import DOMAIN, LOGGER
from ..devices.areas import require_area
from ..devices.chiming import async_chime, can_chime
from ..devices.flashing import Flasher
from ..errors import refusal
from ..placement.walk import ABANDONED_SECONDS
from ..placement.walker import Person, Walker
from ..store import HomeStore
from .candidates import likelihood, takes_part
from .dialogue import Dialogue
from .search import Answer, Candidate, Likelihood, Search


class Phase(StrEnum):
    """How far the check of a room has come."""

    IDLE = "idle"
    SCANNING = "scanning"
    ASKING = "asking"
    LINEUP = "lineup"
    DONE = "done"


@dataclass(slots=True)
class CheckedRoom:
    """The check of one room."""

    area_id: str
    dialogue: Dialogue
    unavailable: list[str]
    """The devices that could not take part."""
    found: list[str] = field(default_factory=list)
    not_here: list[str] = field(default_factory=list)
    """The devices that had this area, and that the person did not see."""
    step_id: str | None = None
    error: HomeAssistantError | None = None
    done: bool = False


class LightCheck:
    """One tour of the home at a time. It needs no receiver."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        store: HomeStore,
        devices: Devices,
        commands: Commands,
        flasher: Flasher,
        walker: Walker,
        progress: Changes,
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._store = store
        self._devices = devices
        self._commands = commands
        self._flasher = flasher
        self._walker = walker
        self._progress = progress
        self._task: asyncio.Task[None] | None = None
        self._cancel_timer: CALLBACK_TYPE = lambda: None
        self.room: CheckedRoom | None = None
        """The room that is being checked, or that was last."""
        self.rooms: list[CheckedRoom] = []
        """The rooms that are done, in this tour."""

    @property
    def phase(self) -> Phase:
        """How far the present room has come."""
        if self.room is None:
            return Phase.IDLE
        if self.room.done:
            return Phase.DONE
        dialogue = self.room.dialogue
        return Phase.LINEUP if dialogue.lineup else Phase.ASKING if dialogue.question else Phase.SCANNING

    async def async_show(self, device_id: str, context: Context | None = None) -> None:
        """Blinks one device's lights or chimes its speaker, and leaves it as it was."""
        device = self._devices.require(device_id).physical
        if lights := self._flasher.working_lights(device):
            await self._flasher.async_blink(lights)
        elif can_chime(self._hass, device):
            await async_chime(self._hass, device, context)
        else:
            raise refusal("no_light", device=device.name)

    def can_show(self, device: DeviceView) -> bool:
        """Whether a device can flash or chime now."""
        return bool(self._flasher.working_lights(device.physical)) or can_chime(self._hass, device.physical)

    @callback
    def async_check(
        self,
        area_id: str,
        person: Person,
        context: Context | None = None,
        *,
        include_placed: bool = False,
        take_over: bool = False,
    ) -> None:
        """Starts on the room that the person is in. A room that is not done is dropped."""
        require_area(self._hass, area_id)
        self._walker.claim(self, self._async_drop_room, person, take_over=take_over)
        self._async_keep_alive()
        if self.room and self.room.area_id == area_id and not self.room.done:
            return  # A double tap.
        self._async_drop_room()
        checked = {room.area_id for room in self.rooms}
        state = self._store.state
        allowed = [device for device in self._devices if not (device.ignored or state.device(device.id).never_flash)]
        wanted = [device for device in allowed if takes_part(device, include_placed=include_placed)]
        ready = {device.id: device for device in wanted if self.can_show(device)}
        candidates = [
            Candidate(
                device.id, likelihood(device, area_id, checked), not self._flasher.working_lights(device.physical)
            )
            for device in ready.values()
        ]
        placed = [
            Candidate(device.id, Likelihood.HERE)
            for device in allowed
            if device.area_id == area_id and device.id not in ready and self._flasher.working_lights(device.physical)
        ]
        dialogue = Dialogue(
            self._hass, self._flasher, {device.id: device.physical for device in allowed}, self._progress
        )
        self.room = room = CheckedRoom(area_id, dialogue, [device.id for device in wanted if device.id not in ready])
        job = self._async_run(room, Search(candidates, dialogue, placed), context)
        self._task = self._entry.async_create_background_task(self._hass, job, f"{DOMAIN} light check")
        self._progress.async_notify()

    async def _async_run(self, room: CheckedRoom, search: Search, context: Context | None) -> None:
        before = self._persons_areas(search)
        if search.candidates:
            await search.run()
        # What the person has confirmed is saved even if they go straight on to the next room.
        saving = self._async_save(room, search, before, context)
        self._entry.async_create_task(self._hass, saving, f"{DOMAIN} light check's result")

    async def _async_save(
        self, room: CheckedRoom, search: Search, before: dict[str, str | None], context: Context | None
    ) -> None:
        # What a person has chosen meanwhile, somewhere else in Home Assistant, stands.
        unchanged = {key for key, area_id in self._persons_areas(search).items() if area_id == before.get(key)}
        found = [own.id for own in search.found if own.id in unchanged]
        rejected = (self._devices.get(own.id) for own in search.rejected if own.id not in room.dialogue.failed)
        not_here = [device.id for device in rejected if device and device.area_id == room.area_id]
        try:
            outcome = await self._commands.async_witness(room.area_id, found, not_here, context)
        except HomeAssistantError as error:
            LOGGER.warning("The light check of a room was not saved: %s", error)
            room.error = error
        else:
            room.found, room.not_here, room.step_id = found, not_here, outcome.step_id
            if self.room:
                self.rooms.append(room)
        room.done = True
        self._progress.async_notify()

    @callback
    def _async_drop_room(self) -> None:
        """Ends the search of a room that is not done."""
        if self._task and self._task.cancel():
            self.room = None
            self._progress.async_notify()

    def _persons_areas(self, search: Search) -> dict[str, str | None]:
        devices = filter(None, (self._devices.get(candidate.id) for candidate in search.candidates))
        return {device.id: device.area_id if device.owner is Owner.PERSON else None for device in devices}

    def _dialogue(self, person: Person) -> Dialogue:
        if self.room is None:
            raise refusal("no_light_check")
        self._walker.require(person)
        self._async_keep_alive()
        return self.room.dialogue

    @callback
    def async_tap(self, person: Person) -> None:
        """The person has just seen a flash, or heard a chime, in their room."""
        self._dialogue(person).async_tap()

    async def async_answer(self, person: Person, answer: Answer, question_id: int | None = None) -> None:
        """The person says how many of the lights that flash together are in their room."""
        self._dialogue(person).async_answer(answer, question_id)
        await _async_let_search_proceed()

    async def async_point_out(self, person: Person, device_id: str | None) -> None:
        """The person says which light of a line-up is not in their room."""
        self._dialogue(person).async_point_out(device_id)
        await _async_let_search_proceed()

    @callback
    def _async_keep_alive(self) -> None:
        @callback
        def abandoned(_now: datetime) -> None:
            self.async_stop()

        self._cancel_timer()
        self._cancel_timer = async_call_later(self._hass, ABANDONED_SECONDS, abandoned)

    @callback
    def async_stop(self, person: Person | None = None) -> None:
        """Ends the tour. The rooms that are done stay as they are."""
        if person and (self.room or self.rooms):
            self._walker.require(person)
        self._cancel_timer()
        self._async_drop_room()
        self._task, self.room, self.rooms = None, None, []
        self._walker.release(self)


async def _async_let_search_proceed() -> None:
    """Gives the search its turn, so that it has acted on an answer before the next request can stop it."""
    await asyncio.sleep(0)
