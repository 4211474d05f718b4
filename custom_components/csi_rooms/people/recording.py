"""What one phone or camera has given for a count. It lives in memory only."""

from dataclasses import dataclass, field
from typing import Final

RATE: Final = 16000
"""Samples a second, as the collector's models want."""
SAMPLE_BYTES: Final = 2
READING_BYTES: Final = 16
MAX_SECONDS: Final = 180
"""The collector uses no more speech than this."""
MAX_READINGS: Final = 30_000
"""A minute of the fastest accelerometers."""
MAX_PHONES: Final = 16
"""In one area, which is as many as the collector counts together."""


@dataclass(eq=False, repr=False)
class Recording:
    """Whatever comes past the limits is dropped."""

    audio: bytearray = field(default_factory=bytearray)
    """Mono, little-endian int16, at RATE."""
    motion: bytearray = field(default_factory=bytearray)
    """Little-endian float32 rows of seconds, x, y and z in m/s²."""

    def add_audio(self, samples: bytes) -> None:
        """Append sound, unless it ends in the middle of a sample."""
        if len(samples) % SAMPLE_BYTES == 0:
            self.audio += samples[: MAX_SECONDS * RATE * SAMPLE_BYTES - len(self.audio)]

    def add_motion(self, readings: bytes) -> None:
        """Append readings, unless they end in the middle of a row."""
        if len(readings) % READING_BYTES == 0:
            self.motion += readings[: MAX_READINGS * READING_BYTES - len(self.motion)]

    @property
    def sizes(self) -> str:
        """The numbers of samples and of readings, as the collector's route wants them."""
        return f"{len(self.audio) // SAMPLE_BYTES}:{len(self.motion) // READING_BYTES}"

    def drop(self) -> None:
        """Let go of the data, whoever still holds this object."""
        self.audio, self.motion = bytearray(), bytearray()
