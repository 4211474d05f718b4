"""What one phone or camera has given for a count. It lives in memory only."""

from dataclasses import dataclass, field
from typing import Final

RATE: Final = 16000
SAMPLE_BYTES: Final = 2
READING_BYTES: Final = 16
MOST_SECONDS: Final = 180
MOST_READINGS: Final = 30_000
MOST_PHONES: Final = 16
"""In one area."""


@dataclass(eq=False, repr=False)
class Recording:
    """Whatever comes past the limits is dropped."""

    audio: bytearray = field(default_factory=bytearray)
    """Mono, little-endian int16, at RATE."""
    motion: bytearray = field(default_factory=bytearray)
    """Little-endian float32 rows of seconds, x, y and z in m/s²."""

    def add_audio(self, samples: bytes) -> None:
        """Takes whole samples only."""
        if len(samples) % SAMPLE_BYTES == 0:
            self.audio += samples[: MOST_SECONDS * RATE * SAMPLE_BYTES - len(self.audio)]

    def add_motion(self, readings: bytes) -> None:
        """Takes whole rows only."""
        if len(readings) % READING_BYTES == 0:
            self.motion += readings[: MOST_READINGS * READING_BYTES - len(self.motion)]

    @property
    def sizes(self) -> str:
        """As the collector's route wants them."""
        return f"{len(self.audio) // SAMPLE_BYTES}:{len(self.motion) // READING_BYTES}"

    def drop(self) -> None:
        """Lets go of the data, whoever still holds this object."""
        self.audio, self.motion = bytearray(), bytearray()
