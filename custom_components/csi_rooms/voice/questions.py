"""Keeps each speaker's question open for their next command, and for no later one."""

import time
from dataclasses import dataclass

from homeassistant.components.conversation.chat_log import current_chat_log
from homeassistant.core import callback

from .listener import Command
from .turns import Question, Speaker, SpeakerKey

QUESTION_SECONDS = 60
"""A word such as "okay" that comes later than this is about something else."""
UNDO_SECONDS = 300
"""The time to notice that a room was named wrongly. It can be longer, as "no" only puts things back."""


@dataclass(slots=True)
class _Open:
    question: Question
    asked: Speaker
    conversation_id: str | None
    expires: float
    has_had_command: bool = False
    """Whether the one command that may answer it has begun."""

    def may_be_answered_by(self, command: Command) -> bool:
        if command.speaker:
            return command.speaker.key == self.asked.key
        # An app may begin a new conversation for each command.
        return not self.asked.satellite_id and (command.is_first or command.conversation_id == self.conversation_id)


class OpenQuestions:
    """At most one question for each speaker."""

    def __init__(self) -> None:
        self._open: dict[SpeakerKey, _Open] = {}

    @callback
    def async_put(self, speaker: Speaker, question: Question | None) -> None:
        """Replaces the speaker's question."""
        self._open.pop(speaker.key, None)
        if question:
            log = current_chat_log.get()
            expires = time.monotonic() + (QUESTION_SECONDS if question.text else UNDO_SECONDS)
            self._open[speaker.key] = _Open(question, speaker, log.conversation_id if log else None, expires)

    @callback
    def async_note(self, command: Command) -> list[Question]:
        """Returns the questions that a command may answer, and drops those that an earlier one has passed over."""
        questions = []
        for key, own in list(self._open.items()):
            concerned = own.may_be_answered_by(command)
            if own.expires < time.monotonic() or (concerned and own.has_had_command):
                del self._open[key]
            elif concerned:
                own.has_had_command = True
                questions.append(own.question)
        return questions

    def get(self, speaker: Speaker) -> Question | None:
        """Returns the speaker's question."""
        own = self._open.get(speaker.key)
        return own.question if own and time.monotonic() <= own.expires else None

    def arose_in_this_turn(self, speaker: Speaker) -> bool:
        """Whether the person has had no chance yet to answer their question."""
        own = self._open.get(speaker.key)
        return own is not None and own.asked.context.id == speaker.context.id
