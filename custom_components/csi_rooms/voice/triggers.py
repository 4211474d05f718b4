"""Listens for sentences through Home Assistant's own sentence triggers, which come before any conversation agent."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

from homeassistant.components import conversation
from homeassistant.components.conversation.agent_manager import get_agent_manager
from homeassistant.const import CONF_COMMAND, CONF_PLATFORM
from homeassistant.core import CALLBACK_TYPE, Context, callback
from homeassistant.helpers import trigger
from homeassistant.helpers.script import ScriptRunResult

from ..const import DOMAIN
from ..runtime import Runtime

_LOGGER = logging.getLogger(__name__)

type Handler = Callable[[conversation.ConversationInput], Awaitable[str | None]]


class Trigger:
    """Sentences that change as the home does, and who answers them."""

    def __init__(self, home: Runtime, sentences: Callable[[], list[str]], handler: Handler) -> None:
        self._home = home
        self._sentences = sentences
        self._handler = handler
        self._wanted: list[str] = []
        self._detach: CALLBACK_TYPE | None = None
        home.entry.async_on_unload(self._async_close)

    @callback
    def async_refresh(self) -> None:
        """Stops listening for the old sentences at once, and starts on the current ones."""
        if (sentences := self._sentences()) == self._wanted:
            return
        self._wanted = sentences
        if self._detach:
            self._detach()
            self._detach = None
        if sentences:
            self._home.entry.async_create_task(self._home.hass, self._async_attach(sentences))

    @callback
    def _async_close(self) -> None:
        self._sentences = list
        self.async_refresh()

    async def _async_attach(self, sentences: list[str]) -> None:
        config = {CONF_PLATFORM: conversation.DOMAIN, CONF_COMMAND: sentences}
        detach = await trigger.async_initialize_triggers(
            self._home.hass, [config], self._async_heard, DOMAIN, DOMAIN, _log_errors
        )
        if sentences is self._wanted:
            self._detach = detach
        elif detach:
            detach()

    async def _async_heard(self, variables: dict[str, Any], context: Context | None = None) -> ScriptRunResult:
        heard = variables["trigger"]
        fields = heard["user_input"] | {"device_id": heard["device_id"]}
        said = conversation.ConversationInput(**fields | {"context": Context(**fields["context"])})
        return ScriptRunResult(None if await self._async_is_taken(said) else await self._handler(said), None, {})

    async def _async_is_taken(self, said: conversation.ConversationInput) -> bool:
        """Whether one of the home's own automations answers to the same sentence."""
        agent = get_agent_manager(self._home.hass).default_agent
        result = await agent.async_recognize_sentence_trigger(said) if agent else None
        return result is not None and len(result.matched_triggers) > 1


def _log_errors(level: int, message: str, **kwargs: Any) -> None:
    if level >= logging.WARNING:
        _LOGGER.log(level, message, **kwargs)
