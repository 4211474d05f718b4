"""Plays a short chime on a speaker or a voice satellite, to show a person which is meant."""

import asyncio
import io
import wave
from functools import cache

import numpy as np
from aiohttp import web
from homeassistant.const import ATTR_ENTITY_ID, ATTR_SUPPORTED_FEATURES, STATE_IDLE, STATE_OFF, Platform
from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers.http import HomeAssistantView
from homeassistant.helpers.network import get_url

from ..const import DOMAIN
from ..errors import failure
from .physical import PhysicalDevice

PATH = f"/api/{DOMAIN}/chime.wav"
SAMPLE_RATE = 22050
NOTES_HZ = (880, 1320)
NOTE_SECONDS = 0.25
TIMEOUT_SECONDS = 8
"""A satellite answers only once it has played the sound."""
# The features' own names cannot be imported without loading the whole speech pipeline and the media player.
_SATELLITE_ANNOUNCE, _PLAY_MEDIA, _MEDIA_ANNOUNCE = 1, 512, 1048576


@cache
def _chime() -> bytes:
    """Two rising notes that die away."""
    times = np.arange(int(SAMPLE_RATE * NOTE_SECONDS)) / SAMPLE_RATE
    envelope = np.minimum(1, times / 0.005) * (1 - times / NOTE_SECONDS) ** 2  # 5 ms of attack avoid a click.
    sound = np.concatenate([np.sin(2 * np.pi * hertz * times) * envelope for hertz in NOTES_HZ])
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        writer.writeframes((sound * 2**14).astype("<i2").tobytes())
    return file.getvalue()


class ChimeView(HomeAssistantView):
    """Serves the sound. Speakers fetch it without signing in, and it tells nothing of the home."""

    url = PATH
    name = f"api:{DOMAIN}:chime"
    requires_auth = False

    async def get(self, request: web.Request) -> web.Response:
        """Sends it."""
        return web.Response(body=_chime(), content_type="audio/wav")


def can_chime(hass: HomeAssistant, device: PhysicalDevice) -> bool:
    """Whether its speaker can chime now, without ending what it is playing or waking a television."""
    if (state := hass.states.get(device.speaker or "")) is None:
        return False
    features: int = state.attributes.get(ATTR_SUPPORTED_FEATURES, 0)
    if state.domain == Platform.ASSIST_SATELLITE:
        return state.state == STATE_IDLE and bool(features & _SATELLITE_ANNOUNCE)
    resting = state.state == STATE_IDLE or (
        state.state == STATE_OFF and state.attributes.get("device_class") == "speaker"
    )
    resumes = state.state in ("playing", "paused") and bool(features & _MEDIA_ANNOUNCE)
    return bool(features & _PLAY_MEDIA) and (resting or resumes)


async def async_chime(hass: HomeAssistant, device: PhysicalDevice, context: Context | None = None) -> None:
    """Returns once the speaker has played the chime, or has been told to."""
    try:
        url = get_url(hass, prefer_external=False) + PATH
        if device.satellite:
            call = Platform.ASSIST_SATELLITE, "announce", {"media_id": url, "preannounce": False}
        else:
            call = (
                Platform.MEDIA_PLAYER,
                "play_media",
                {"media_content_id": url, "media_content_type": "music", "announce": True},
            )
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await hass.services.async_call(*call[:2], {ATTR_ENTITY_ID: device.speaker, **call[2]}, True, context)
    except Exception as error:  # It is another integration's code, which may raise anything.
        raise failure("chime_failed", device=device.name) from error
