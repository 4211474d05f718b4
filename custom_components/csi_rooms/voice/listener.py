"""Sees each command to Assist as it begins, and takes over the ones that are meant for us.

A sentence trigger is the only way to come before a conversation agent, but it takes its sentences from every speaker
and cannot hand one back. So each command is first read from the conversation's log, and the trigger is opened for that
command alone. In between, the trigger holds the standing sentences, from which speech recognisers such as
Speech-to-Phrase learn what may be said.
"""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from hassil.recognize import RecognizeResult
from homeassistant.components import conversation
from homeassistant.components.conversation import trace
from homeassistant.components.conversation.agent_manager import get_agent_manager
from homeassistant.components.conversation.chat_log import async_subscribe_chat_logs
from homeassistant.components.conversation.const import METADATA_CUSTOM_SENTENCE, ChatLogEventType
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import intent
from homeassistant.util.ulid import ulid_now

from ..const import LOGGER
from .turns import Speaker
from .understanding import standing_sentences

_ANY_SENTENCE = ["{text}"]
_passing_on = ContextVar("passing_on", default=False)


@dataclass(frozen=True, slots=True)
class Command:
    """Something that was said to Assist, before anything has been done about it."""

    text: str
    speaker: Speaker | None
    """None for a pipeline that an app or a browser runs, which says who is speaking only to a trigger."""
    conversation_id: str
    is_first: bool
    """Whether it starts its conversation."""


class Listener:
    """Asks `wants` about each command, and gives those that it wants to `answer`."""

    def __init__(
        self,
        hass: HomeAssistant,
        take_satellite: Callable[[], Speaker | None],
        wants: Callable[[Command], bool],
        answer: Callable[[conversation.ConversationInput], Awaitable[str]],
    ) -> None:
        """`take_satellite` returns the speaker at a satellite whose command has just begun, if there is one."""
        self._hass = hass
        self._take_satellite = take_satellite
        self._wants = wants
        self._answer = answer
        self._newest_conversation: str | None = None
        self._taken_conversation: str | None = None
        self._remove_trigger: CALLBACK_TYPE = lambda: None
        self._async_stand_by()
        self._unsubscribes = [
            async_subscribe_chat_logs(hass, self._async_logged),
            hass.bus.async_listen(ar.EVENT_AREA_REGISTRY_UPDATED, self._async_areas_changed),
        ]

    @callback
    def async_stop(self) -> None:
        """Stops listening."""
        for unsubscribe in (*self._unsubscribes, self._remove_trigger):
            unsubscribe()

    @callback
    def _async_listen_for(self, sentences: list[str]) -> None:
        self._remove_trigger()
        self._remove_trigger = get_agent_manager(self._hass).register_trigger(sentences, self._async_triggered)

    @callback
    def _async_stand_by(self) -> None:
        self._taken_conversation = None
        self._async_listen_for(standing_sentences(self._hass))

    @callback
    def _async_areas_changed(self, _: Event[ar.EventAreaRegistryUpdatedData]) -> None:
        if self._taken_conversation is None:
            self._async_stand_by()

    @callback
    def _async_logged(self, conversation_id: str, event: ChatLogEventType, data: dict[str, Any]) -> None:
        if event is ChatLogEventType.CREATED:
            # Home Assistant 2026.12 creates a log with the first command in it. Earlier versions add that afterwards.
            self._newest_conversation, content = conversation_id, data["chat_log"]["content"][-1]
        else:
            content = data.get("content", {})
        if content.get("role") != "user":
            if conversation_id == self._taken_conversation:
                self._async_stand_by()
            return
        is_first, self._newest_conversation = conversation_id == self._newest_conversation, None
        try:
            speaker = self._take_satellite() or self._direct_speaker(content["content"])
            wanted = not _passing_on.get() and self._wants(
                Command(content["content"], speaker, conversation_id, is_first)
            )
        except Exception:  # Home Assistant does not shield a conversation from the errors of those who watch it.
            LOGGER.exception("Cannot read a command to Assist")
            wanted = False
        if wanted:
            self._taken_conversation = conversation_id
            self._async_listen_for(_ANY_SENTENCE)
        elif self._taken_conversation:
            self._async_stand_by()

    def _direct_speaker(self, text: str) -> Speaker | None:
        """Returns who sent these words straight to an agent. Only the trace that has just begun knows that."""
        # The public way to read a trace makes a deep copy of it, a language model's tools included.
        current = trace._current_trace.get()
        said = current._events[0].data if current else None
        return Speaker.of(self._hass, conversation.ConversationInput(**said)) if said and said["text"] == text else None

    async def _async_triggered(self, said: conversation.ConversationInput, _: RecognizeResult) -> str | None:
        if _passing_on.get() or await self._async_is_taken(said):
            return None
        return await self._answer(said)

    async def _async_is_taken(self, said: conversation.ConversationInput) -> bool:
        """Whether one of the home's own automations answers to the same sentence."""
        manager = get_agent_manager(self._hass)
        result = await manager.default_agent.async_recognize_sentence_trigger(said) if manager.default_agent else None
        names = result.matched_triggers if result else ()
        return any(manager.get_trigger_callback(name) != self._async_triggered for name in names)


async def async_let_core_answer(
    hass: HomeAssistant, said: conversation.ConversationInput, *, only_if_specific: bool = False
) -> str | None:
    """Has Home Assistant carry out a command if it can, and returns what it says.

    With `only_if_specific`, it may do so only for a light of that very name, or for a custom sentence.
    """

    def is_general(result: RecognizeResult) -> bool:
        return "name" not in result.entities and not (result.intent_metadata or {}).get(METADATA_CUSTOM_SENTENCE)

    # A log of its own, as a language model rejects one in which a tool call begins before the last has ended.
    log = conversation.ChatLog(hass, ulid_now())
    response = await conversation.async_handle_intents(
        hass, said, log, intent_filter=is_general if only_if_specific else None
    )
    return None if response is None else _speech(response)


async def async_pass_on(hass: HomeAssistant, said: conversation.ConversationInput) -> str:
    """Gives a command that was taken by mistake to the agent that it was meant for, and returns what that says."""
    token = _passing_on.set(True)
    try:
        result = await conversation.async_converse(
            hass, said.text, None, said.context, said.language, said.agent_id, said.device_id, said.satellite_id
        )
    finally:
        _passing_on.reset(token)
    return _speech(result.response)


def _speech(response: intent.IntentResponse) -> str:
    return str(response.speech.get("plain", {}).get("speech", ""))
