"""Has a satellite ask a question aloud, which it only ever does just after someone has used it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import ATTR_ENTITY_ID, ATTR_SUPPORTED_FEATURES, EVENT_STATE_CHANGED, Platform
from homeassistant.core import Context, Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er

from ..const import LOGGER
from .language import language_for
from .questions import OpenQuestions
from .room_prompt import RoomPrompt
from .turns import Question, Reply, Speaker

PAUSE_SECONDS = 1.0
"""The silence before a question, in which a conversation that is not over carries on instead."""
TIMEOUT_SECONDS = 30.0
"""The time for a question and its answer. Home Assistant itself would wait for ever."""
MAX_QUESTIONS = 4
"""Enough for "Which room am I in?", "Do you mean...?", "Shall I create it?" and one correction."""

# assist_satellite's own names for these cannot be imported without loading the whole speech pipeline.
_IDLE, _PROCESSING, _RESPONDING = "idle", "processing", "responding"
_ANNOUNCE, _START_CONVERSATION = 1, 2

type Answerer = Callable[[Speaker, Question, str], Awaitable[Reply]]


@dataclass(slots=True)
class _Use:
    """A command that a satellite is handling."""

    speaker: Speaker
    question: Question | None = None
    """What is to be asked afterwards."""


@callback
def _is_satellite(data: EventStateChangedData) -> bool:
    return data["entity_id"].startswith(f"{Platform.ASSIST_SATELLITE}.")


def _pipeline_language(hass: HomeAssistant, satellite_id: str) -> str:
    """Returns the language of the pipeline that a satellite is set to use."""
    # Only a home that has a satellite has loaded this, with its speech libraries.
    from homeassistant.components.assist_pipeline.pipeline import async_get_pipeline, async_get_pipelines

    selector = getattr(hass.data[Platform.ASSIST_SATELLITE].get_entity(satellite_id), "pipeline_entity_id", None)
    selected = hass.states.get(selector) if selector else None
    named = (own for own in async_get_pipelines(hass) if selected and own.name == selected.state)
    pipeline = next(named, None) or async_get_pipeline(hass)
    return pipeline.stt_language or pipeline.language


class Satellites:
    """Watches the satellites for use, and holds the spoken exchange that may follow."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        questions: OpenQuestions,
        room_prompt: RoomPrompt,
        answer: Answerer,
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._questions = questions
        self._room_prompt = room_prompt
        self._answer = answer
        self._uses: dict[str, _Use] = {}
        self._starting: str | None = None
        # State trackers call back a turn of the loop later, by when the command has already met the triggers.
        entry.async_on_unload(hass.bus.async_listen(EVENT_STATE_CHANGED, self._async_changed, _is_satellite))

    def take_starting(self) -> Speaker | None:
        """Returns, once, the speaker at a satellite whose command has just begun."""
        use, self._starting = self._uses.get(self._starting or ""), None
        return use.speaker if use else None

    @callback
    def async_follow_up(self, speaker: Speaker, question: Question | None) -> bool:
        """Has this question, and no other, asked once the satellite has replied. Returns whether it will be."""
        for satellite_id, use in self._uses.items():
            if use.speaker.key != speaker.key:
                continue
            # A satellite's answer carries no user, so it must not settle what a user began.
            if question and not speaker.context.user_id and self._can(satellite_id, _START_CONVERSATION):
                use.question = question
                return True
            del self._uses[satellite_id]
            break
        return False

    def _can(self, satellite_id: str, feature: int) -> bool:
        state = self._hass.states.get(satellite_id)
        return state is not None and bool(state.attributes.get(ATTR_SUPPORTED_FEATURES, 0) & feature)

    @callback
    def _async_changed(self, event: Event[EventStateChangedData]) -> None:
        satellite_id = event.data["entity_id"]
        old, new = (state.state if state else None for state in (event.data["old_state"], event.data["new_state"]))
        if new == _PROCESSING and old != _PROCESSING and Platform.ASSIST_SATELLITE in self._hass.data:
            entity = er.async_get(self._hass).async_get(satellite_id)
            language = language_for(_pipeline_language(self._hass, satellite_id))
            device_id = entity.device_id if entity else None
            self._uses[satellite_id] = _Use(Speaker(event.context, language, device_id, satellite_id))
            self._starting = satellite_id
        elif new not in (_PROCESSING, _RESPONDING) and (use := self._uses.pop(satellite_id, None)):
            has_question = use.question or self._room_prompt.wants_to_ask(use.speaker)
            if new == _IDLE and has_question and self._can(satellite_id, _START_CONVERSATION):
                talk = self._async_talk(satellite_id, use)
                self._entry.async_create_background_task(self._hass, talk, f"ask through {satellite_id}")

    async def _async_talk(self, satellite_id: str, use: _Use) -> None:
        idle = self._hass.states.get(satellite_id)
        await asyncio.sleep(PAUSE_SECONDS)
        if self._hass.states.get(satellite_id) is not idle:
            return
        speaker = replace(use.speaker, context=Context())
        if (question := use.question or self._room_prompt.async_ask(speaker)) is None:
            return
        reply = Reply("", question)
        try:
            for _ in range(MAX_QUESTIONS):
                if reply.question is None or not reply.asks:
                    break
                # Someone who misses the moment can still answer after the wake word.
                self._questions.async_put(speaker, reply.question)
                answer = await self._async_call(satellite_id, "ask_question", question=str(reply))
                self._questions.async_put(speaker, None)
                reply = await self._answer(speaker, reply.question, answer["sentence"])
            self._questions.async_put(speaker, None if reply.asks else reply.question)
            if reply.text and self._can(satellite_id, _ANNOUNCE):
                await self._async_call(satellite_id, "announce", message=reply.text)
        except (HomeAssistantError, TimeoutError) as error:
            LOGGER.debug("No answer through %s: %r", satellite_id, error)

    async def _async_call(self, satellite_id: str, action: str, **data: str) -> Any:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            return await self._hass.services.async_call(
                Platform.ASSIST_SATELLITE,
                action,
                {ATTR_ENTITY_ID: satellite_id, "preannounce": False, **data},
                blocking=True,
                return_response=action == "ask_question",
            )
