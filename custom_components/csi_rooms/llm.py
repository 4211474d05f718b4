"""Offers conversation agents that are language models the same as the spoken sentences, as tools."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, override

import probatio
from homeassistant.components.llm import LLMTools
from homeassistant.core import Context, HomeAssistant, callback
from homeassistant.helpers import llm

from .const import DOMAIN
from .voice import DATA_DIALOGUE
from .voice.dialogue import Dialogue
from .voice.language import Act, Parse, language_for
from .voice.turns import Reply, Speaker
from .voice.understanding import Heard, resolve, understand_answer

_ANSWER = f"{DOMAIN}__answer_question"
_NEXT_STEP = f"Ask the user this question in their language, then pass their answer to {_ANSWER}."
_ANSWERS = (
    'In English: "yes", "no", "undo", "I am in ROOM", "I was in ROOM", or only ROOM. ROOM is the name of a room as the '
    "user said it."
)


@dataclass(kw_only=True, repr=False)
class _Tool(llm.Tool):
    name: str
    title: str
    description: str
    act: Callable[[HomeAssistant, Dialogue, Speaker, dict[str, Any]], Awaitable[Reply]]
    parameters: probatio.Schema = field(default_factory=lambda: probatio.Schema({}))
    annotations: llm.ToolAnnotations = field(default_factory=lambda: llm.ToolAnnotations(open_world=False))
    integration: str = DOMAIN

    @override
    async def async_call(
        self, hass: HomeAssistant, tool_input: llm.ToolInput, llm_context: llm.LLMContext
    ) -> llm.ToolResult:
        if (dialogue := hass.data.get(DATA_DIALOGUE)) is None:
            return llm.ToolResult({"error": "CSI Rooms is not running."}, error=True)
        speaker = _speaker(llm_context)
        if self.name == _ANSWER and dialogue.questions.arose_in_this_turn(speaker):
            return llm.ToolResult({"error": "The user has not answered yet."}, error=True)
        reply = await self.act(hass, dialogue, speaker, self.parameters(tool_input.tool_args))
        dialogue.async_leave_to_agent(speaker, reply)
        if not reply.asks:
            return llm.ToolResult({"result": reply.text})
        return llm.ToolResult({"result": reply.text, "question": reply.asks, "next": _NEXT_STEP})


async def _async_name_room(hass: HomeAssistant, dialogue: Dialogue, speaker: Speaker, args: dict[str, Any]) -> Reply:
    heard = resolve(hass, Parse(Act.NAMING, args["room"].strip(), None), speaker.language)
    return await dialogue.naming.async_name(speaker, heard)


async def _async_answer(hass: HomeAssistant, dialogue: Dialogue, speaker: Speaker, args: dict[str, Any]) -> Reply:
    if (question := dialogue.questions.get(speaker)) is None:
        return Reply(speaker.language.say("no_question"))
    return await question.answer(
        speaker, understand_answer(hass, args["answer"], speaker.language) or Heard(Act.CANCEL)
    )


_NAME_ROOM = _Tool(
    name=f"{DOMAIN}__name_room",
    title="Name this room",
    description=(
        "Records which room the voice satellite that the user is talking to stands in, together with the devices "
        "around it. Use it only when the user says which room this is."
    ),
    parameters=probatio.Schema({probatio.Required("room", description="The room's name, as the user said it"): str}),
    act=_async_name_room,
)
_LIGHTS_BEHIND = _Tool(
    name=f"{DOMAIN}__turn_off_lights_behind",
    title="Turn off the lights of the room just left",
    description="Turns off the lights of the room that the user has just walked out of, when they do not name it.",
    act=lambda _hass, dialogue, speaker, _args: dialogue.lights.async_off_behind(speaker),
)
_LIGHTS_HERE = _Tool(
    name=f"{DOMAIN}__switch_lights_here",
    title="Switch the lights where the user is",
    description="Turns the lights on or off in the room that the user is moving in, when they name no room or light.",
    parameters=probatio.Schema({probatio.Required("on"): bool}),
    act=lambda _hass, dialogue, speaker, args: dialogue.lights.async_switch_here(speaker, on=args["on"]),
)
_ANSWER_QUESTION = _Tool(
    name=_ANSWER,
    title="Answer a question about rooms",
    description=(
        "Passes on the user's answer to a question that another csi_rooms tool returned. Also takes back the naming "
        "of a room, if the user objects to it straight afterwards."
    ),
    parameters=probatio.Schema({probatio.Required("answer", description=_ANSWERS): str}),
    act=_async_answer,
)


def _speaker(llm_context: llm.LLMContext) -> Speaker:
    return Speaker(llm_context.context or Context(), language_for(llm_context.language), llm_context.device_id)


@callback
def async_get_tools(hass: HomeAssistant, llm_context: llm.LLMContext, api_id: str) -> LLMTools | None:
    """Returns the tools that are of use to this speaker."""
    dialogue = hass.data.get(DATA_DIALOGUE)
    if dialogue is None or api_id != llm.LLM_API_ASSIST:
        return None
    tools: list[llm.Tool] = [_LIGHTS_BEHIND, _ANSWER_QUESTION]
    if llm_context.device_id:
        tools.append(_NAME_ROOM)
    if dialogue.follows_movement and _speaker(llm_context).area_id(hass) is None:
        tools.append(_LIGHTS_HERE)
    return LLMTools(tools)
