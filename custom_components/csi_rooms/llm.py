"""Offers conversation agents that are language models the same as the spoken sentences, as tools."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, override

import probatio
from homeassistant.components.llm import LLMTools
from homeassistant.core import Context, HomeAssistant, callback
from homeassistant.helpers import llm

from .const import DOMAIN
from .voice import DATA_VOICE, Voice
from .voice.naming import async_name_room
from .voice.turns import Reply, Speaker

_ANSWER = f"{DOMAIN}__answer_question"


@dataclass(kw_only=True, repr=False)
class _Tool(llm.Tool):
    name: str
    title: str
    description: str
    act: Callable[[Voice, Speaker, dict[str, Any]], Awaitable[Reply]]
    parameters: probatio.Schema = field(default_factory=lambda: probatio.Schema({}))
    annotations: llm.ToolAnnotations = field(default_factory=lambda: llm.ToolAnnotations(open_world=False))
    integration: str = DOMAIN

    @override
    async def async_call(
        self, hass: HomeAssistant, tool_input: llm.ToolInput, llm_context: llm.LLMContext
    ) -> llm.ToolResult:
        if (voice := hass.data.get(DATA_VOICE)) is None:
            return llm.ToolResult({"error": "CSI Rooms is not running."}, error=True)
        speaker = _speaker(llm_context)
        reply = await self.act(voice, speaker, self.parameters(tool_input.tool_args))
        voice.async_leave_to_agent(speaker, reply)
        if reply.question is None:
            return llm.ToolResult({"result": reply.text})
        step = f"Nothing was changed. Ask the user this question, then pass their answer to {_ANSWER}."
        return llm.ToolResult({"result": reply.text, "question": reply.question.text, "next": step})


_NAME_ROOM = _Tool(
    name=f"{DOMAIN}__name_room",
    title="Name this room",
    description=(
        "Records which room the voice satellite that the user is talking to stands in, together with the devices "
        "around it. Use it only when the user says which room this is."
    ),
    parameters=probatio.Schema({probatio.Required("room", description="The room's name, as the user said it"): str}),
    act=lambda voice, speaker, args: async_name_room(voice.home, speaker, args["room"].strip()),
)
_LIGHTS_BEHIND = _Tool(
    name=f"{DOMAIN}__turn_off_lights_behind",
    title="Turn off the lights of the room just left",
    description="Turns off the lights of the room that the user has just walked out of, when they do not name it.",
    act=lambda voice, speaker, _: voice.lights.async_off_behind(speaker),
)
_LIGHTS_HERE = _Tool(
    name=f"{DOMAIN}__switch_lights_here",
    title="Switch the lights where the user is",
    description="Turns the lights on or off in the room that the user is moving in, when they name no room or light.",
    parameters=probatio.Schema({probatio.Required("on"): bool}),
    act=lambda voice, speaker, args: voice.lights.async_switch_here(speaker, on=args["on"]),
)
_ANSWER_QUESTION = _Tool(
    name=_ANSWER,
    title="Answer a question about rooms",
    description="Passes on the user's answer to a question that another csi_rooms tool returned.",
    parameters=probatio.Schema(
        {probatio.Required("answer", description='"yes" or "no" in English, or only the name of a room'): str}
    ),
    act=lambda voice, speaker, args: voice.questions.async_answer(speaker, args["answer"]),
)


def _speaker(llm_context: llm.LLMContext) -> Speaker:
    return Speaker(llm_context.context or Context(), llm_context.device_id)


@callback
def async_get_tools(hass: HomeAssistant, llm_context: llm.LLMContext, api_id: str) -> LLMTools | None:
    """The tools that are of use to this speaker."""
    voice = hass.data.get(DATA_VOICE)
    if voice is None or api_id != llm.LLM_API_ASSIST:
        return None
    tools: list[llm.Tool] = [_LIGHTS_BEHIND, _ANSWER_QUESTION]
    if llm_context.device_id:
        tools.append(_NAME_ROOM)
    if voice.follows_movement and _speaker(llm_context).area_id(hass) is None:
        tools.append(_LIGHTS_HERE)
    return LLMTools(tools)
