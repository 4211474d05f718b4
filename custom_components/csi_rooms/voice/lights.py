"""Switches the lights of the room just left, or of the one room with movement, and asks when that is unclear."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from homeassistant.components import conversation
from homeassistant.components.homeassistant.exposed_entities import async_should_expose
from homeassistant.const import (
    ATTR_ENTITY_ID,
    SERVICE_TURN_OFF,
    SERVICE_TURN_ON,
    STATE_HOME,
    STATE_OFF,
    STATE_ON,
    STATE_UNAVAILABLE,
    STATE_UNKNOWN,
    Platform,
)
from homeassistant.core import HomeAssistant, State
from homeassistant.exceptions import HomeAssistantError, Unauthorized
from homeassistant.helpers import entity_registry as er

from ..const import LOGGER
from .language import Act
from .trail import Guess, Trail
from .turns import Question, Reply, Speaker, area_names
from .understanding import Heard

MAX_WAIT_SECONDS = 5
"""Movement shows a few seconds late, so the answer to a quick speaker waits up to this long for it."""
MAX_OFFERED_ROOMS = 3
"""A longer list is tiring to hear, and the question is then left open."""


class _Request(NamedTuple):
    """What is to be done once the room is known."""

    on: bool
    behind: bool
    """Whether it is about the room that the speaker has left, and not the one that they are in."""


_OFF_BEHIND = _Request(on=False, behind=True)


class Lights:
    """The lights that Assist may switch."""

    def __init__(self, hass: HomeAssistant, trail: Trail) -> None:
        self._hass = hass
        self._trail = trail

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
        for _ in range(MAX_WAIT_SECONDS):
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
        return Reply(speaker.language.say("unsure_left"), self._ask(speaker, _OFF_BEHIND, lit))

    async def async_switch_here(self, speaker: Speaker, *, on: bool) -> Reply:
        """Switches the lights of the one room with movement."""
        guess = Guess([]) if self._is_away(speaker) else self._trail.occupied(time.monotonic())
        if guess.sure:
            return await self._async_switch(speaker, guess.rooms[0], on=on)
        return Reply(speaker.language.say("unsure_here"), self._ask(speaker, _Request(on, behind=False), guess.rooms))

    def _ask(self, speaker: Speaker, request: _Request, area_ids: Sequence[str]) -> Question:
        language = speaker.language
        offered = area_ids if len(area_ids) <= MAX_OFFERED_ROOMS else ()
        names = area_names(self._hass, offered)
        text = (
            language.say("ask_do_you_mean", areas=language.either(names)) if names else language.say("ask_which_meant")
        )
        return Question(text, partial(self._async_hear_room, request, offered))

    async def _async_hear_room(
        self, request: _Request, offered: Sequence[str], speaker: Speaker, heard: Heard
    ) -> Reply:
        say = speaker.language.say
        # "I'm in the kitchen" does not say which room was left, nor "I was in the hall" where the speaker is.
        other_tense = (Act.AM_IN, Act.NAMING, Act.CALLING) if request.behind else (Act.WAS_IN,)
        if heard.act in other_tense:
            text = say("ask_which_left" if request.behind else "ask_which_now")
            return Reply(say("noted"), Question(text, partial(self._async_hear_room, request, ())))
        meant = offered if heard.act is Act.YES else heard.area_ids or heard.similar_ids
        if len(meant) == 1 and not (heard.similar_ids and meant[0] not in offered):
            return await self._async_switch(speaker, meant[0], on=request.on)
        if heard.act is Act.YES:
            return Reply(say("noted"), self._ask(speaker, request, ()))
        if meant:
            doubt = "several_areas" if heard.area_ids else "no_such_area"
            return Reply(say(doubt, area=speaker.language.capitalize(heard.room)), self._ask(speaker, request, meant))
        return Reply(say("lights_unchanged"))

    async def _async_switch(self, speaker: Speaker, area_id: str, *, on: bool) -> Reply:
        if not (names := area_names(self._hass, [area_id])):
            return Reply(speaker.language.say("area_gone"))
        say = partial(speaker.language.say, area=names[0])
        if not (lights := self._in(area_id)):
            return Reply(say("no_lights"))
        if all(state.state == (STATE_ON if on else STATE_OFF) for state in lights):
            return Reply(say("already_on" if on else "already_off"))
        data = {ATTR_ENTITY_ID: [state.entity_id for state in lights]}
        service = SERVICE_TURN_ON if on else SERVICE_TURN_OFF
        try:
            await self._hass.services.async_call(Platform.LIGHT, service, data, blocking=True, context=speaker.context)
        except Unauthorized:
            return Reply(say("lights_forbidden"))
        except HomeAssistantError as error:
            LOGGER.warning("Cannot switch the lights in %s: %s", names[0], error)
            return Reply(say("lights_failed"))
        return Reply(say("turned_on" if on else "turned_off"))
