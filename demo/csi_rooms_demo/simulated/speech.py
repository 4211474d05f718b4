"""Speech recognition and synthesis without a model: a sentence sounds as its letters, and replies are silent."""

import io
import wave
from collections.abc import AsyncIterable, AsyncIterator
from typing import Any, override

from homeassistant.components import stt, tts
from homeassistant.components.assist_pipeline.pipeline import async_get_pipeline, async_update_pipeline
from homeassistant.components.stt.models import SpeechAudioProcessing
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.generated.languages import LANGUAGES
from homeassistant.helpers.singleton import singleton
from homeassistant.util.hass_dict import HassKey

SAMPLE_RATE_HZ = 16_000
CHUNK_BYTES = 3200
"""A tenth of a second. A pipeline drops what does not fill its own chunks, so a sentence is padded to this."""


async def sound_of(text: str) -> AsyncIterator[bytes]:
    """Yields the audio in which `Ears` hear this text."""
    letters = text.encode()
    yield letters + bytes(CHUNK_BYTES - len(letters) % CHUNK_BYTES)


class Ears(stt.SpeechToTextEntity):
    """Reads the audio of `sound_of`."""

    _attr_name = "Simulated ears"
    supported_languages = sorted(LANGUAGES)
    supported_formats = [stt.AudioFormats.WAV]  # noqa: RUF012
    supported_codecs = [stt.AudioCodecs.PCM]  # noqa: RUF012
    supported_bit_rates = [stt.AudioBitRates.BITRATE_16]  # noqa: RUF012
    supported_sample_rates = [stt.AudioSampleRates.SAMPLERATE_16000]  # noqa: RUF012
    supported_channels = [stt.AudioChannels.CHANNEL_MONO]  # noqa: RUF012
    audio_processing = SpeechAudioProcessing(
        requires_external_vad=False, prefers_auto_gain_enabled=False, prefers_noise_reduction_enabled=False
    )

    @override
    async def async_process_audio_stream(
        self, metadata: stt.SpeechMetadata, stream: AsyncIterable[bytes]
    ) -> stt.SpeechResult:
        text = b"".join([chunk async for chunk in stream]).rstrip(b"\0").decode(errors="replace")
        return stt.SpeechResult(text, stt.SpeechResultState.SUCCESS)


class Mouth(tts.TextToSpeechEntity):
    """Says everything as a moment of silence."""

    _attr_name = "Simulated mouth"
    _attr_default_language = "en"
    _attr_supported_languages = sorted(LANGUAGES)

    @override
    async def async_get_tts_audio(self, message: str, language: str, options: dict[str, Any]) -> tts.TtsAudioType:
        sound = io.BytesIO()
        with wave.open(sound, "wb") as writer:
            writer.setparams((1, 2, SAMPLE_RATE_HZ, 0, "NONE", ""))
            writer.writeframes(bytes(CHUNK_BYTES))
        return "wav", sound.getvalue()


@singleton(HassKey[bool]("simulated_speech"), async_=True)
async def async_provide_speech(hass: HomeAssistant) -> bool:
    """Gives the preferred pipeline ears and a mouth, once."""
    ears, mouth, pipeline = Ears(), Mouth(), async_get_pipeline(hass)
    await hass.data[Platform.STT].async_add_entities([ears])
    await hass.data[Platform.TTS].async_add_entities([mouth])
    await async_update_pipeline(
        hass,
        pipeline,
        stt_engine=ears.entity_id,
        stt_language=pipeline.language,
        tts_engine=mouth.entity_id,
        tts_language=pipeline.language,
        tts_voice=None,
    )
    return True
