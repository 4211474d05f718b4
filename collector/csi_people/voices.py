"""What a method of counting speakers gives."""

from collections.abc import Callable
from dataclasses import dataclass

from .spectra import Floats, Integers


@dataclass(frozen=True)
class Voices:
    """The speakers in one recording."""

    spans: list[Integers]
    """For each speaker, the first and past-the-last sample of each stretch that is theirs, (stretches, 2)."""
    low: int
    high: int
    note: str | None = None
    """Why there is no count, or why it is a poor one."""


type Listener = Callable[[Floats], Voices]

NO_SPEECH = Voices([], 0, 0, "No speech was heard.")
TOO_SHORT = Voices([], 0, 0, "The audio is too short to judge. Two minutes give the best count.")
