"""What a method of counting speakers gives."""

from collections.abc import Callable
from dataclasses import dataclass

from .notes import Note
from .spectra import Floats, Integers


@dataclass(frozen=True)
class Voices:
    """The speakers in one recording."""

    count: int
    low: int
    high: int
    spans: list[Integers]
    """For each voice that was told apart, the first and past-the-last sample of each of its stretches.

    There are fewer than `count` if someone said only a word or two.
    """
    note: Note | None = None
    """Why there is no count, or why it is a poor one."""


type Listener = Callable[[Floats], Voices]

NO_SPEECH = Voices(0, 0, 0, [], Note("no_speech"))
TOO_SHORT = Voices(0, 0, 0, [], Note("too_short"))
