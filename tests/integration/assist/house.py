"""Real entities for Assist to work on. Only speech is left out: the "audio" is the words, as bytes."""

import asyncio
import itertools

from homeassistant.components import assist_pipeline, assist_satellite, conversation, stt, tts
from homeassistant.components.assist_pipeline import PipelineEventType
from homeassistant.components.binary_sensor import BinarySensorEntity
from homeassistant.components.event import EventEntity
from homeassistant.components.light import ColorMode, LightEntity
from homeassistant.components.switch import SwitchEntity
from homeassistant.config_entries import ConfigFlow
from homeassistant.core import Context
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import llm
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import (
    MockConfigEntry,
    MockModule,
    MockPlatform,
    mock_config_flow,
    mock_integration,
    mock_platform,
)

PLATFORMS = ["assist_satellite", "binary_sensor", "conversation", "event", "light", "stt", "switch", "tts"]
LANGUAGES = ("en", "de", "nl", "fr", "es", "it", "sv")


class Switchable:
    def set(self, on):
        """What a hand on the device, or a person in front of it, does."""
        self._attr_is_on = on
        self.async_write_ha_state()

    async def async_turn_on(self, **kwargs):
        self.set(True)

    async def async_turn_off(self, **kwargs):
        self.set(False)


class Light(Switchable, LightEntity):
    platform_name = "light"
    _attr_color_mode = ColorMode.ONOFF
    _attr_supported_color_modes = frozenset({ColorMode.ONOFF})


class Switch(Switchable, SwitchEntity):
    platform_name = "switch"


class Motion(Switchable, BinarySensorEntity):
    platform_name = "binary_sensor"
    _attr_device_class = "motion"


class Button(EventEntity):
    platform_name = "event"
    _attr_device_class = "button"
    _attr_event_types = ("press",)

    def press(self):
        self._trigger_event("press")
        self.async_write_ha_state()


class Ears(stt.SpeechToTextEntity):
    _attr_name = "Ears"
    supported_languages = LANGUAGES
    supported_formats = (stt.AudioFormats.WAV,)
    supported_codecs = (stt.AudioCodecs.PCM,)
    supported_bit_rates = (stt.AudioBitRates.BITRATE_16,)
    supported_sample_rates = (stt.AudioSampleRates.SAMPLERATE_16000,)
    supported_channels = (stt.AudioChannels.CHANNEL_MONO,)
    audio_processing = stt.SpeechAudioProcessing(False, False, False)

    async def async_process_audio_stream(self, metadata, stream):
        words = b"".join([chunk async for chunk in stream]).rstrip(b"\0").decode()
        return stt.SpeechResult(words, stt.SpeechResultState.SUCCESS)


class Mouth(tts.TextToSpeechEntity):
    _attr_name = "Mouth"
    _attr_default_language = "en"
    _attr_supported_languages = LANGUAGES

    async def async_get_tts_audio(self, message, language, options):
        return "wav", message.encode()


class Satellite(assist_satellite.AssistSatelliteEntity):
    platform_name = "assist_satellite"
    _attr_supported_features = (
        assist_satellite.AssistSatelliteEntityFeature.ANNOUNCE
        | assist_satellite.AssistSatelliteEntityFeature.START_CONVERSATION
    )

    def __init__(self):
        self._attr_tts_options = {tts.ATTR_PREFERRED_FORMAT: "wav"}
        self.spoken = []
        """What it has said that was not a reply: questions and announcements."""
        self.answers = []
        """What the person will say to the next questions. With none left, the satellite never hears anything."""
        self.outcome = None

    def async_get_configuration(self):
        raise NotImplementedError

    async def async_set_configuration(self, config):
        raise NotImplementedError

    def on_pipeline_event(self, event):
        assert event.type is not PipelineEventType.ERROR or event.data["code"] == "stt-no-text-recognized", event
        if event.type is PipelineEventType.INTENT_END:
            self.outcome = event.data["intent_output"]["response"]

    async def async_announce(self, announcement):
        self.spoken.append(announcement.message)

    async def async_start_conversation(self, start_announcement):
        self.spoken.append(start_announcement.message)
        if self.answers:
            self.hass.async_create_task(self._listen(self.answers.pop(0)), eager_start=False)

    async def _listen(self, words):
        async def audio():
            yield words.encode().ljust(3200, b"\0")

        await self.async_accept_pipeline_from_satellite(audio())

    async def hear(self, words):
        """Runs the Assist pipeline from speech to speech, and returns the reply."""
        await self._listen(words)
        self.tts_response_finished()
        return self.outcome["speech"].get("plain", {}).get("speech", "")


class Model(conversation.ConversationEntity):
    """An agent that uses Assist's tools as a language model does. `plans` has the tool to call for some words."""

    platform_name = "conversation"
    supported_languages = "*"
    _attr_supported_features = conversation.ConversationEntityFeature.CONTROL
    plans = None

    async def _async_handle_message(self, user_input, chat_log):
        await chat_log.async_provide_llm_data(user_input.as_llm_context("gadgets"), llm.LLM_API_ASSIST)
        words = f"The model heard {user_input.text}"
        if plan := self.plans.get(user_input.text):
            call = conversation.AssistantContent(self.entity_id, tool_calls=[llm.ToolInput(*plan)])
            async for content in chat_log.async_add_assistant_content(call):
                words = content.result.data.get("question") or content.result.data["result"]
        chat_log.async_add_assistant_content_without_tools(conversation.AssistantContent(self.entity_id, words))
        return conversation.async_get_result_from_chat_log(user_input, chat_log)


class App:
    """The Assist dialog of an app or a browser, which runs a pipeline on typed words and keeps its conversation."""

    def __init__(self, client, device_id=None):
        self._client = client
        self._device = {"device_id": device_id} if device_id else {}
        self.conversation_id = None

    async def type(self, words):
        run = {"type": "assist_pipeline/run", "start_stage": "intent", "end_stage": "intent", "input": {"text": words}}
        await self._client.send_json_auto_id({**run, **self._device, "conversation_id": self.conversation_id})
        events = {}
        while "run-end" not in events:
            if event := (await self._client.receive_json()).get("event"):
                events[event["type"]] = event["data"]
        output = events["intent-end"]["intent_output"]
        self.conversation_id = output["conversation_id"]
        return output["response"]["speech"]["plain"]["speech"]


class House:
    def __init__(self, hass):
        self.hass = hass
        self.entry = MockConfigEntry(domain="gadgets")
        self.language = "en"
        self._adders = {}
        self._numbers = itertools.count(1)

    async def build(self):
        hass = self.hass
        await hass.config.async_update(internal_url="http://127.0.0.1:8123")
        for domain in ("homeassistant", "conversation"):
            assert await async_setup_component(hass, domain, {})

        async def set_up(hass, entry):
            await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
            return True

        async def unload(hass, entry):
            return await hass.config_entries.async_unload_platforms(entry, PLATFORMS)

        mock_integration(
            hass, MockModule("gadgets", async_setup_entry=set_up, async_unload_entry=unload), built_in=False
        )
        mock_platform(hass, "gadgets.config_flow")
        for platform in PLATFORMS:

            async def keep_adder(hass, entry, add, platform=platform):
                self._adders[platform] = add

            mock_platform(hass, f"gadgets.{platform}", MockPlatform(async_setup_entry=keep_adder))
        self.entry.add_to_hass(hass)
        with mock_config_flow("gadgets", ConfigFlow):
            assert await hass.config_entries.async_setup(self.entry.entry_id)
        self._adders["stt"]([Ears()])
        self._adders["tts"]([Mouth()])
        await hass.async_block_till_done()
        await self.use_pipeline(
            stt_engine="stt.ears", stt_language="en", tts_engine="tts.mouth", tts_language="en", tts_voice=None
        )

    async def use_pipeline(self, **settings):
        pipeline = assist_pipeline.async_get_pipeline(self.hass)
        await assist_pipeline.async_update_pipeline(self.hass, pipeline, **settings)

    async def speak(self, language):
        """Sets the pipeline's language. Home Assistant's own stays English."""
        self.language = language
        keys = ("language", "conversation_language", "stt_language", "tts_language")
        await self.use_pipeline(**dict.fromkeys(keys, language))

    def area(self, name, *aliases):
        areas = ar.async_get(self.hass)
        return (areas.async_get_area_by_name(name) or areas.async_create(name, aliases=set(aliases))).id

    async def add(self, kind, name, area=None, *, wifi=True, **attributes):
        """Adds a device with one entity, in an area that a person chose, and returns the entity."""
        entity, number = kind(), next(self._numbers)
        entity.mac = f"02:00:00:00:{number // 256:02x}:{number % 256:02x}"
        connections = {(dr.CONNECTION_NETWORK_MAC, entity.mac)} if wifi else set()
        device = dr.DeviceInfo(identifiers={("gadgets", entity.mac)}, connections=connections, name=name)
        common = {"unique_id": entity.mac, "device_info": device, "has_entity_name": True, "name": None}
        for key, value in {**common, "should_poll": False, "is_on": False, **attributes}.items():
            setattr(entity, f"_attr_{key}", value)
        self._adders[kind.platform_name]([entity])
        await self.hass.async_block_till_done()
        entity.device_id = entity.registry_entry.device_id
        if area:
            self.put(entity, area)
            await self.hass.async_block_till_done()
        return entity

    def put(self, entity, area):
        """What a person does on the device's page."""
        dr.async_get(self.hass).async_update_device(entity.device_id, area_id=area and self.area(area))

    def area_of(self, entity):
        area_id = dr.async_get(self.hass).async_get(entity.device_id).area_id
        return area_id and ar.async_get(self.hass).async_get_area(area_id).name

    def area_names(self):
        return sorted(area.name for area in ar.async_get(self.hass).async_list_areas())

    async def type(self, words, *, user=None, device_id=None):
        """Sends words straight to Home Assistant's conversation agent, as the API does, and returns the reply."""
        context = Context(user_id=user and user.id)
        result = await conversation.async_converse(self.hass, words, None, context, self.language, device_id=device_id)
        await asyncio.sleep(0)
        return result.response.speech["plain"]["speech"]
