"""Has a satellite ask a question aloud, which it only ever does just after someone has used it."""

import asyncio
from collections.abc import Callable
from typing import Any

from homeassistant.const import ATTR_ENTITY_ID, ATTR_SUPPORTED_FEATURES, EVENT_STATE_CHANGED, Platform
from homeassistant.core import Event, EventStateChangedData, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util import dt as dt_util

from ..assignment.policy import Owner
from ..const import CONF_ASK_ALOUD, LOGGER
from ..runtime import Runtime
from .naming import unnamed_group, which_room
from .turns import Question, Reply, Speaker

PAUSE = 1.0
"""Seconds of silence before a question, in which a conversation that is not over carries on instead."""
TIMEOUT = 30.0
"""Seconds for a question and its answer. Home Assistant itself would wait for ever."""
MOST_QUESTIONS = 3
DAY = 86400.0

# assist_satellite's own names for these cannot be imported without loading the whole speech pipeline.
IDLE, PROCESSING, RESPONDING = "idle", "processing", "responding"
_ANNOUNCE, _START_CONVERSATION = 1, 2


@callback
def _is_satellite(data: EventStateChangedData) -> bool:
    return data["entity_id"].startswith("assist_satellite.")


class Satellites:
    """Watches the satellites for use."""

    def __init__(self, home: Runtime, on_processing_change: Callable[[], None]) -> None:
        self._home = home
        self._hass = home.hass
        self._on_processing_change = on_processing_change
        self._used: dict[str, Question | None] = {}
        """The satellites that are in use, each with the question that is to follow."""
        self.processing: set[str] = set()
        """The satellites whose command is being worked out."""
        # State trackers call back a turn of the loop later, by when the command has already met the triggers.
        home.entry.async_on_unload(self._hass.bus.async_listen(EVENT_STATE_CHANGED, self._async_changed, _is_satellite))

    def _can(self, satellite_id: str, feature: int) -> bool:
        state = self._hass.states.get(satellite_id)
        return state is not None and bool(state.attributes.get(ATTR_SUPPORTED_FEATURES, 0) & feature)

    @callback
    def async_follow_up(self, speaker: Speaker, question: Question | None) -> bool:
        """Has this question, and no other, asked once the satellite has replied. Returns whether it will be."""
        satellite_id = speaker.satellite_id
        # A satellite's answer carries no user, so it must not settle what a user began.
        if satellite_id not in self._used or speaker.context.user_id:
            return False
        assert satellite_id
        if question and self._can(satellite_id, _START_CONVERSATION):
            self._used[satellite_id] = question
            return True
        del self._used[satellite_id]
        return False

    @callback
    def _async_changed(self, event: Event[EventStateChangedData]) -> None:
        satellite_id, new = event.data["entity_id"], event.data["new_state"]
        state = new and new.state
        if (state == PROCESSING) != (satellite_id in self.processing):
            self.processing ^= {satellite_id}
            self._on_processing_change()
            if state == PROCESSING:
                self._used[satellite_id] = None
        if satellite_id in self._used and state not in (PROCESSING, RESPONDING):
            question = self._used.pop(satellite_id)
            if state == IDLE and self._can(satellite_id, _START_CONVERSATION):
                speaker = Speaker.at(self._hass, satellite_id)
                if question or self._should_ask(speaker):
                    talk = self._async_talk(speaker, satellite_id, question)
                    self._home.entry.async_create_background_task(self._hass, talk, f"ask through {satellite_id}")

    def _should_ask(self, speaker: Speaker) -> bool:
        """Whether this is a satellite in an unnamed group, none of which has asked in the last day."""
        device = self._home.devices.get(speaker.device_id) if speaker.device_id else None
        if not self._home.options[CONF_ASK_ALOUD] or device is None or (group := unnamed_group(device)) is None:
            return False
        if (
            device.ignored
            or device.physical.portable
            or device.owner is not Owner.NOBODY
            or speaker.area_id(self._hass)
        ):
            return False
        return not any(self._asked_today(mate.id) for mate in self._home.devices.in_group(group))

    def _asked_today(self, device_id: str) -> bool:
        return (
            abs(dt_util.utcnow().timestamp() - (self._home.store.state.device(device_id).asked_aloud_at or -DAY)) < DAY
        )  # The clock may be set back.

    @callback
    def _async_note_asked(self, speaker: Speaker) -> None:
        if speaker.device_id and (device := self._home.devices.get(speaker.device_id)):
            self._home.store.async_update_devices({device.id: {"asked_aloud_at": dt_util.utcnow().timestamp()}})

    async def _async_talk(self, speaker: Speaker, satellite_id: str, question: Question | None) -> None:
        idle = self._hass.states.get(satellite_id)
        await asyncio.sleep(PAUSE)
        if self._hass.states.get(satellite_id) is not idle:
            return
        if question is None:
            if not self._should_ask(speaker):
                return
            self._async_note_asked(speaker)
            question = which_room(self._home)
        reply = Reply("", question)
        try:
            for _ in range(MOST_QUESTIONS):
                if reply.question is None:
                    break
                answer = await self._async_call(satellite_id, "ask_question", question=str(reply).strip())
                reply = await reply.question.answer(speaker, answer["sentence"])
            if self._can(satellite_id, _ANNOUNCE):
                await self._async_call(satellite_id, "announce", message=reply.text)
        except (HomeAssistantError, TimeoutError) as error:
            LOGGER.debug("No answer through %s: %r", satellite_id, error)

    async def _async_call(self, satellite_id: str, action: str, **data: str) -> Any:
        async with asyncio.timeout(TIMEOUT):
            return await self._hass.services.async_call(
                Platform.ASSIST_SATELLITE,
                action,
                {ATTR_ENTITY_ID: satellite_id, "preannounce": False, **data},
                blocking=True,
                return_response=action == "ask_question",
            )
