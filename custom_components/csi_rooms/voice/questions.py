"""Questions put to speakers that cannot listen for an answer by themselves: phones, browsers and some satellites."""

from collections.abc import Callable
from typing import NamedTuple

from homeassistant.core import CALLBACK_TYPE, callback
from homeassistant.helpers.event import async_call_later

from ..runtime import Runtime
from .turns import Question, Reply, Speaker

OPEN_FOR = 60.0


class _Open(NamedTuple):
    question: Question
    turn: str
    """The context in which it was asked."""
    cancel: CALLBACK_TYPE


class OpenQuestions:
    """At most one question for each speaker, for a minute."""

    def __init__(self, home: Runtime, on_change: Callable[[], None]) -> None:
        self._hass = home.hass
        self._on_change = on_change
        self._open: dict[tuple[str | None, str | None], _Open] = {}
        home.entry.async_on_unload(self._async_close)

    def __bool__(self) -> bool:
        return bool(self._open)

    def __contains__(self, speaker: Speaker) -> bool:
        return speaker.key in self._open

    @callback
    def async_put(self, speaker: Speaker, question: Question | None) -> None:
        """Replaces the speaker's question."""
        if earlier := self._open.pop(speaker.key, None):
            earlier.cancel()
        if question:
            expire = callback(lambda _: self.async_put(speaker, None))
            self._open[speaker.key] = _Open(
                question, speaker.context.id, async_call_later(self._hass, OPEN_FOR, expire)
            )
        self._on_change()

    async def async_answer(self, speaker: Speaker, text: str) -> Reply:
        """Hands the words to the speaker's question."""
        if (asked := self._open.get(speaker.key)) is None:
            return Reply("Sorry, I couldn't understand that.")
        if asked.turn == speaker.context.id:  # A language model is answering for the person.
            return Reply("The person has not answered yet.", asked.question)
        return await asked.question.answer(speaker, text)

    @callback
    def _async_close(self) -> None:
        while self._open:
            self._open.popitem()[1].cancel()
