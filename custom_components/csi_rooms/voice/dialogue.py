"""Decides which commands are ours, and routes them."""

from homeassistant.components.conversation import HOME_ASSISTANT_AGENT, ConversationInput
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback

from .language import Act
from .lights import Lights
from .listener import Command, Listener, async_let_core_answer, async_pass_on
from .naming import Naming
from .questions import OpenQuestions
from .room_prompt import RoomPrompt
from .satellites import Satellites
from .turns import Question, Reply, Speaker
from .understanding import Heard, understand_answer, understand_command

_PLAIN = (Act.PLAIN_OFF, Act.HERE_OFF, Act.PLAIN_ON)


class Dialogue:
    """Takes our own commands, answers to our questions, and the plain commands that movement is to decide."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        naming: Naming,
        lights: Lights,
        room_prompt: RoomPrompt,
        follows_movement: bool,
    ) -> None:
        self._hass = hass
        self.naming = naming
        self.lights = lights
        self.follows_movement = follows_movement
        self.questions = OpenQuestions()
        self._satellites = Satellites(hass, entry, self.questions, room_prompt, self._async_hear_aloud)
        entry.async_on_unload(Listener(hass, self._satellites.take_starting, self._wants, self._async_hear).async_stop)

    def _wants(self, command: Command) -> bool:
        language = command.speaker.language if command.speaker else None
        questions = self.questions.async_note(command)
        answer = understand_answer(self._hass, command.text, language) if questions else None
        if answer and any(question.accepts(answer) for question in questions):
            return True
        heard = understand_command(self._hass, command.text, language)
        return heard is not None and self._is_ours(heard, command.speaker)

    def _is_ours(self, heard: Heard, speaker: Speaker | None) -> bool:
        if heard.act not in _PLAIN:
            return True
        if not self.follows_movement:
            return False
        area_id = speaker.area_id(self._hass) if speaker else None
        return area_id is None or (heard.act is Act.PLAIN_OFF and self.lights.is_dark(area_id))

    async def _async_hear(self, said: ConversationInput) -> str:
        hass, speaker = self._hass, Speaker.of(self._hass, said)
        question = self.questions.get(speaker)
        answer = understand_answer(hass, said.text, speaker.language) if question else None
        if question and answer and question.accepts(answer):
            self.questions.async_put(speaker, None)
            return self._async_say(speaker, await question.answer(speaker, answer))

        heard = understand_command(hass, said.text, speaker.language)
        reply = await self._async_obey(said, speaker, heard) if heard else None
        return await async_pass_on(hass, said) if reply is None else self._async_say(speaker, reply)

    async def _async_obey(self, said: ConversationInput, speaker: Speaker, heard: Heard) -> Reply | None:
        """Carries out a command. Returns None for a plain one that is not ours, and that Home Assistant cannot do."""
        if heard.act in (Act.NAMING, Act.CALLING):
            return await self.naming.async_name(speaker, heard)
        if heard.act is Act.BEHIND:
            return await self.lights.async_off_behind(speaker)
        ours = self._is_ours(heard, speaker)
        from_dark_room = ours and speaker.area_id(self._hass) is not None
        if (speech := await async_let_core_answer(self._hass, said, only_if_specific=from_dark_room)) is not None:
            return Reply(speech)
        if from_dark_room:
            return await self.lights.async_off_behind(speaker)
        return await self.lights.async_switch_here(speaker, on=heard.act is Act.PLAIN_ON) if ours else None

    async def _async_hear_aloud(self, speaker: Speaker, question: Question, text: str) -> Reply:
        """Takes what a satellite heard after its question. That may be a new command instead of an answer."""
        answer = understand_answer(self._hass, text, speaker.language)
        if answer and question.accepts(answer):
            return await question.answer(speaker, answer)
        said = ConversationInput(
            text=text,
            context=speaker.context,
            conversation_id=None,
            device_id=speaker.device_id,
            satellite_id=speaker.satellite_id,
            language=speaker.language.code,
            agent_id=HOME_ASSISTANT_AGENT,
        )
        if heard := understand_command(self._hass, text, speaker.language):
            return await self._async_obey(said, speaker, heard) or await question.answer(speaker, Heard(Act.CANCEL))
        if (speech := await async_let_core_answer(self._hass, said)) is not None:
            return Reply(speech)
        return await question.answer(speaker, answer or Heard(Act.CANCEL))

    @callback
    def _async_say(self, speaker: Speaker, reply: Reply) -> str:
        """Returns what to say now, and sees to it that a question's answer will be heard."""
        aloud = self._satellites.async_follow_up(speaker, reply.question if reply.asks else None)
        self.questions.async_put(speaker, None if aloud else reply.question)
        return reply.text if aloud else str(reply)

    @callback
    def async_leave_to_agent(self, speaker: Speaker, reply: Reply) -> None:
        """Keeps open a question that a language model will ask in its own words, and has no satellite add another."""
        self._satellites.async_follow_up(speaker, None)
        self.questions.async_put(speaker, reply.question)
