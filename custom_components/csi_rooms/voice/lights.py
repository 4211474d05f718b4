"""Switches the lights of the room just left, or of the one room with movement, and asks when that is unclear."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial

from hassil.recognize import RecognizeResult
from homeassistant.components import conversation
from homeassistant.components.conversation.const import METADATA_CUSTOM_SENTENCE
from homeassistant.components.homeassistant.exposed_entities import async_should_expose
from homeassistant.const import (
    ATTR_ENTITY_ID,
    SERVICE_TURN_OFF,
    SERVICE_TURN_ON,
    STATE_HOME,
    STATE_ON,
    STATE_UNAVAILABLE,
    STATE_UNKNOWN,
    Platform,
)
from homeassistant.core import HomeAssistant, State, callback
from homeassistant.exceptions import HomeAssistantError, Unauthorized
from homeassistant.helpers import entity_registry as er
from homeassistant.util.ulid import ulid_now

from ..const import LOGGER
from ..runtime import Runtime
from . import phrases
from .trail import Guess, Trail
from .turns import Question, Reply, Speaker, either

PATIENCE = 5
"""Movement shows a few seconds late, so a quick speaker waits up to this many seconds for it."""


class Lights:
    """The lights that Assist may switch."""

    def __init__(self, home: Runtime) -> None:
        self._hass = home.hass
        self._trail = Trail()

        @callback
        def note() -> None:
            self._trail.note(time.monotonic(), home.movement.moving)

        home.entry.async_on_unload(home.movement.changes.async_add_listener(note))

    def _in(self, area_id: str) -> list[State]:
        registry = er.async_get(self._hass)
        return [
            state
            for state in self._hass.states.async_all(Platform.LIGHT)
            if state.state != STATE_UNAVAILABLE
            and (entity := registry.async_get(state.entity_id))
            and er.async_get_effective_area_id(self._hass, entity) == area_id
            and async_should_expose(self._hass, conversation.DOMAIN, state.entity_id)
        ]

    def _is_lit(self, area_id: str) -> bool:
        return any(state.state == STATE_ON for state in self._in(area_id))

    def is_dark(self, area_id: str) -> bool:
        """Whether no light is on in this area, though one is elsewhere."""
        lit = any(state.state == STATE_ON for state in self._hass.states.async_all(Platform.LIGHT))
        return lit and not self._is_lit(area_id)

    def _is_away(self, speaker: Speaker) -> bool:
        """Whether the speaker's phone is away from home, so that the movement there is someone else's."""
        entities = er.async_entries_for_device(er.async_get(self._hass), speaker.device_id) if speaker.device_id else ()
        states = (self._hass.states.get(it.entity_id) for it in entities if it.domain == Platform.DEVICE_TRACKER)
        return any(state and state.state not in (STATE_HOME, STATE_UNKNOWN, STATE_UNAVAILABLE) for state in states)

    async def _async_left(self, here: str | None) -> Guess:
        guess = self._trail.left(time.monotonic(), here)
        for _ in range(PATIENCE):
            if guess.sure or not self._trail.is_unsettled(time.monotonic(), here):
                break
            await asyncio.sleep(1)
            guess = self._trail.left(time.monotonic(), here)
        return guess

    async def async_off_behind(self, speaker: Speaker) -> Reply:
        """Turns off the lights of the room just left."""
        guess = Guess([]) if self._is_away(speaker) else await self._async_left(speaker.area_id(self._hass))
        if guess.sure:
            return await self._async_switch(speaker, guess.rooms[0], on=False)
        lit = list(filter(self._is_lit, guess.rooms))
        return self._ask("I'm not sure which room you have just left.", lit, on=False)

    async def async_switch_here(self, speaker: Speaker, *, on: bool) -> Reply:
        """Switches the lights of the one room with movement."""
        guess = Guess([]) if self._is_away(speaker) else self._trail.occupied(time.monotonic())
        if guess.sure:
            return await self._async_switch(speaker, guess.rooms[0], on=on)
        return self._ask("I'm not sure which room you are in.", guess.rooms, on=on)

    def _ask(self, doubt: str, area_ids: Sequence[str], *, on: bool) -> Reply:
        names = either(self._hass, area_ids) if len(area_ids) <= 3 else ""
        question = f"Do you mean {names}?" if names else "Which room do you mean?"
        return Reply(doubt, Question(question, partial(self._async_hear_room, area_ids, on)))

    async def _async_hear_room(self, offered: Sequence[str], on: bool, speaker: Speaker, text: str) -> Reply:
        if len(offered) == 1 and phrases.matches(text, phrases.YES):
            return await self._async_switch(speaker, offered[0], on=on)
        room = phrases.room_in(text, [*phrases.NAMING, *phrases.ANSWERING, *phrases.CORRECTING])
        areas = phrases.find_areas(self._hass, room) if room else []
        if len(areas) == 1:
            return await self._async_switch(speaker, areas[0].id, on=on)
        return Reply("Okay, I've left the lights as they are.")

    async def _async_switch(self, speaker: Speaker, area_id: str, *, on: bool) -> Reply:
        lights, name, word = self._in(area_id), either(self._hass, [area_id]) or "that room", "on" if on else "off"
        if not lights:
            return Reply(f"Sorry, I am not aware of any light in {name}.")
        if all(state.state == word for state in lights):
            return Reply(f"The lights in {name} are already {word}.")
        data = {ATTR_ENTITY_ID: [state.entity_id for state in lights]}
        service = SERVICE_TURN_ON if on else SERVICE_TURN_OFF
        try:
            await self._hass.services.async_call(Platform.LIGHT, service, data, blocking=True, context=speaker.context)
        except Unauthorized:
            return Reply("Sorry, you aren't allowed to switch those lights.")
        except HomeAssistantError as error:
            LOGGER.warning("Cannot turn %s the lights in %s: %s", word, name, error)
            return Reply(f"Sorry, I couldn't turn {word} all the lights in {name}.")
        return Reply(f"Turned {word} the lights in {name}.")


async def async_let_core_answer(
    hass: HomeAssistant, said: conversation.ConversationInput, *, only_if_specific: bool
) -> str | None:
    """Has Home Assistant carry out the command if it can, and returns what it says.

    With `only_if_specific`, it may do so only for a light of that very name, or for a custom sentence.
    """

    def is_general(result: RecognizeResult) -> bool:
        return "name" not in result.entities and not (result.intent_metadata or {}).get(METADATA_CUSTOM_SENTENCE)

    # A log of its own, as a language model rejects one in which a tool call begins before the last has ended.
    log = conversation.ChatLog(hass, ulid_now())
    response = await conversation.async_handle_intents(
        hass, said, log, intent_filter=is_general if only_if_specific else None
    )
    return None if response is None else str(response.speech.get("plain", {}).get("speech", ""))
