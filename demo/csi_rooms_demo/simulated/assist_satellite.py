"""Simulated voice satellites. They run Home Assistant's real Assist pipeline, and are given words instead of sound."""

import asyncio
from contextlib import suppress
from typing import Any, override

from homeassistant.components import persistent_notification, tts
from homeassistant.components.assist_pipeline import PipelineEvent, PipelineEventType
from homeassistant.components.assist_satellite import (
    AssistSatelliteAnnouncement,
    AssistSatelliteConfiguration,
    AssistSatelliteEntity,
    AssistSatelliteEntityFeature,
)
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import SimulatedEntity, devices_of, platform
from .speech import async_provide_speech, sound_of

SOUND_SECONDS = 0.5
"""About as long as a chime."""
LISTEN_SECONDS = 15
"""How long a satellite waits for the answer to its question, as Home Assistant waits for speech."""
REACTION_SECONDS = 10
"""How long to wait for what a satellite says to an answer. It may say nothing."""


class Satellite(SimulatedEntity, AssistSatelliteEntity):
    """What it says by itself is shown as a notification, and kept in its `last_spoken` attribute."""

    _attr_supported_features = AssistSatelliteEntityFeature.ANNOUNCE | AssistSatelliteEntityFeature.START_CONVERSATION

    def __init__(self, device: dict[str, Any]) -> None:
        super().__init__(device)
        self._attr_tts_options = {tts.ATTR_PREFERRED_FORMAT: "wav"}
        self._last_spoken = ""
        self._has_spoken = asyncio.Event()
        self._answer: asyncio.Future[str] | None = None

    @property
    @override
    def extra_state_attributes(self) -> dict[str, str]:
        return {"last_spoken": self._last_spoken}

    async def async_hear(self, text: str) -> str:
        """Takes a command, or the answer to the satellite's question, and returns what the satellite says to it."""
        self._last_spoken = ""
        if self._answer and not self._answer.done():
            self._has_spoken.clear()
            self._answer.set_result(text)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_spoken.wait(), REACTION_SECONDS)
        else:
            await self.async_accept_pipeline_from_satellite(sound_of(text))
            self.tts_response_finished()
        return self._last_spoken

    def _speak(self, message: str) -> None:
        self._last_spoken = message
        self._has_spoken.set()
        self.async_write_ha_state()
        persistent_notification.async_create(self.hass, message, self.device_name, "simulated_answer")

    @override
    async def async_announce(self, announcement: AssistSatelliteAnnouncement) -> None:
        """Says a message, or lets a person in the room notice a sound."""
        if announcement.message:
            self._speak(announcement.message)
        else:
            self.hass.bus.async_fire("simulated_shown", {"name": self.device_name})
            await asyncio.sleep(SOUND_SECONDS)

    @override
    async def async_start_conversation(self, start_announcement: AssistSatelliteAnnouncement) -> None:
        """Says a message, and then listens."""
        self._answer = self.hass.loop.create_future()
        self._speak(start_announcement.message)
        self.hass.async_create_background_task(self._async_listen(self._answer), f"{self.entity_id} listens")

    async def _async_listen(self, answer: asyncio.Future[str]) -> None:
        text = ""
        with suppress(TimeoutError):
            text = await asyncio.wait_for(answer, LISTEN_SECONDS)
        await self.async_accept_pipeline_from_satellite(sound_of(text))

    @override
    def on_pipeline_event(self, event: PipelineEvent) -> None:
        if event.type is PipelineEventType.INTENT_END and event.data:
            self._last_spoken = event.data["intent_output"]["response"]["speech"].get("plain", {}).get("speech", "")

    @override
    def async_get_configuration(self) -> AssistSatelliteConfiguration:
        return AssistSatelliteConfiguration(available_wake_words=[], active_wake_words=[], max_active_wake_words=0)

    @override
    async def async_set_configuration(self, config: AssistSatelliteConfiguration) -> None:
        """Does nothing, as it has no wake words to choose from."""


async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry, add: AddConfigEntryEntitiesCallback) -> None:
    """Adds the satellites."""
    if any(devices_of(hass, entry, "satellite")):
        await async_provide_speech(hass)
    await platform("satellite", Satellite)(hass, entry, add)
