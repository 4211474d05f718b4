"""What can be said to Assist: naming a room, and switching the lights of the room that movement points to."""

from homeassistant.components.conversation import ConversationInput
from homeassistant.core import Event, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.util.hass_dict import HassKey

from ..const import CONF_FOLLOW_MOVEMENT, DOMAIN
from ..runtime import Runtime
from . import phrases
from .lights import Lights, async_let_core_answer
from .naming import async_name_room
from .questions import OpenQuestions
from .satellites import Satellites
from .triggers import Trigger
from .turns import Reply, Speaker, either

DATA_VOICE: HassKey[Voice] = HassKey(f"{DOMAIN}_voice")


@callback
def async_setup_voice(home: Runtime) -> None:
    """Listens until the entry is unloaded."""
    home.hass.data[DATA_VOICE] = Voice(home)

    @callback
    def forget() -> None:
        del home.hass.data[DATA_VOICE]

    home.entry.async_on_unload(forget)


class Voice:
    """Decides which sentences to listen for, and routes them.

    A trigger takes a sentence away from every other speaker too. So those that Home Assistant also understands, or
    that mean something only as an answer, are dropped while a satellite that has no use for them is being heard.
    """

    def __init__(self, home: Runtime) -> None:
        self.home = home
        self._hass = home.hass
        self.follows_movement: bool = home.options[CONF_FOLLOW_MOVEMENT]
        self.lights = Lights(home)
        self.questions = OpenQuestions(home, self._async_refresh_passing)
        self._satellites = Satellites(home, self._async_refresh_passing)
        self._standing = [
            Trigger(home, self._naming_sentences, self._async_hear_name),
            Trigger(home, lambda: phrases.BEHIND, self._async_hear_behind),
        ]
        self._passing = [
            Trigger(home, self._plain_sentences, self._async_hear_plain),
            Trigger(home, self._answer_sentences, self._async_hear_answer),
        ]
        home.entry.async_on_unload(home.hass.bus.async_listen(ar.EVENT_AREA_REGISTRY_UPDATED, self._async_refresh))
        self._async_refresh()

    @callback
    def _async_refresh(self, _: Event[ar.EventAreaRegistryUpdatedData] | None = None) -> None:
        for trigger in (*self._standing, *self._passing):
            trigger.async_refresh()

    @callback
    def _async_refresh_passing(self) -> None:
        for trigger in self._passing:
            trigger.async_refresh()

    def _speakers(self) -> list[Speaker]:
        return [Speaker.at(self._hass, satellite_id) for satellite_id in self._satellites.processing]

    def _rooms(self) -> list[str]:
        return [*phrases.area_names(self._hass), *phrases.USUAL_ROOMS]

    def _naming_sentences(self) -> list[str]:
        return [*phrases.with_rooms(phrases.NAMING, self._rooms()), *phrases.CALLING]

    def _answer_sentences(self) -> list[str]:
        speakers = self._speakers()
        if not self.questions or (speakers and not any(speaker in self.questions for speaker in speakers)):
            return []
        rooms = phrases.with_rooms([*phrases.ANSWERING, *phrases.CORRECTING], self._rooms())
        return [*phrases.YES, *phrases.NO, *rooms]

    def _plain_sentences(self) -> list[str]:
        if not self.follows_movement:
            return []
        areas = [speaker.area_id(self._hass) for speaker in self._speakers()]
        if not areas or None in areas:
            return [*phrases.PLAIN_OFF, *phrases.HERE_OFF, *phrases.ON]
        return phrases.PLAIN_OFF if any(area and self.lights.is_dark(area) for area in areas) else []

    @callback
    def async_say(self, speaker: Speaker, reply: Reply) -> str:
        """Returns what to say now, and sees to it that a question's answer will be heard."""
        aloud = self._satellites.async_follow_up(speaker, reply.question)
        self.questions.async_put(speaker, None if aloud else reply.question)
        return reply.text if aloud else str(reply)

    @callback
    def async_leave_to_agent(self, speaker: Speaker, reply: Reply) -> None:
        """Keeps open a question that a language model will ask in its own words, and has no satellite add another."""
        for other in self._speakers():
            if other.key == speaker.key:
                self._satellites.async_follow_up(other, None)
        self.questions.async_put(speaker, reply.question)

    async def _async_hear_name(self, said: ConversationInput) -> str:
        speaker, room = Speaker.of(said), phrases.room_in(said.text, [*phrases.NAMING, *phrases.CALLING])
        if speaker in self.questions and phrases.matches(said.text, phrases.NAMING):
            return await self._async_hear_answer(said)
        return self.async_say(speaker, await async_name_room(self.home, speaker, room or ""))

    async def _async_hear_behind(self, said: ConversationInput) -> str:
        speaker = Speaker.of(said)
        return self.async_say(speaker, await self.lights.async_off_behind(speaker))

    async def _async_hear_answer(self, said: ConversationInput) -> str:
        speaker = Speaker.of(said)
        return self.async_say(speaker, await self.questions.async_answer(speaker, said.text))

    async def _async_hear_plain(self, said: ConversationInput) -> str:
        speaker = Speaker.of(said)
        area_id = speaker.area_id(self._hass)
        behind = area_id is not None and phrases.matches(said.text, phrases.PLAIN_OFF) and self.lights.is_dark(area_id)
        if (speech := await async_let_core_answer(self._hass, said, only_if_specific=behind)) is not None:
            return speech
        if behind:
            return await self._async_hear_behind(said)
        if area_id:
            return f"Sorry, I am not aware of any light in {either(self._hass, [area_id])}."
        on = phrases.matches(said.text, phrases.ON)
        return self.async_say(speaker, await self.lights.async_switch_here(speaker, on=on))
