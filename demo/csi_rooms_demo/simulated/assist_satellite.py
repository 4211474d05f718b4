"""Simulated voice satellites, which are given words instead of sound."""

import asyncio

from homeassistant.components import conversation
from homeassistant.components.assist_pipeline import PipelineEvent
from homeassistant.components.assist_satellite import (
    AssistSatelliteAnnouncement,
    AssistSatelliteConfiguration,
    AssistSatelliteEntity,
    AssistSatelliteEntityFeature,
)
from homeassistant.core import Context

from .entity import SimulatedEntity, platform

SOUND_SECONDS = 0.5
"""About as long as a chime."""


class Satellite(SimulatedEntity, AssistSatelliteEntity):
    """Hands what it hears to Home Assistant's own conversation agent."""

    _attr_supported_features = AssistSatelliteEntityFeature.ANNOUNCE

    async def async_announce(self, announcement: AssistSatelliteAnnouncement) -> None:
        """Lets a person in the room notice the sound."""
        self.hass.bus.async_fire("simulated_shown", {"name": self.device_name})
        await asyncio.sleep(SOUND_SECONDS)

    async def async_hear(self, text: str) -> str:
        """Returns the spoken answer."""
        assert self.device_entry
        result = await conversation.async_converse(
            self.hass,
            text,
            self._conversation_id,
            Context(),
            device_id=self.device_entry.id,
            satellite_id=self.entity_id,
        )
        self._conversation_id = result.conversation_id
        return str(result.response.speech.get("plain", {}).get("speech", ""))

    def async_get_configuration(self) -> AssistSatelliteConfiguration:
        return AssistSatelliteConfiguration(available_wake_words=[], active_wake_words=[], max_active_wake_words=0)

    async def async_set_configuration(self, config: AssistSatelliteConfiguration) -> None:
        """It has no wake words to choose from."""

    def on_pipeline_event(self, event: PipelineEvent) -> None:
        """It has nothing to show a pipeline's progress on."""


async_setup_entry = platform("satellite", Satellite)
