"""What the rest of the integration knows of a receiver. Nothing here tells how it is reached."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from ..engine.types.records import Windows

MAX_TARGETS = 2000
"""Addresses that are listened for."""


class Trouble(StrEnum):
    """Why a receiver cannot be used. The words are also keys of translations."""

    UNREACHABLE = "cannot_connect"
    TOKEN_REFUSED = "invalid_auth"
    CERTIFICATE = "certificate"
    INCOMPATIBLE = "incompatible"
    BAD_RESPONSE = "bad_response"


@dataclass(frozen=True, slots=True)
class Target:
    """A device to listen for."""

    mac: str
    ip: str | None = None
    ping: bool = False


@dataclass(frozen=True, slots=True)
class Reception:
    """How one device is heard."""

    frames_per_second: float = 0.0
    last_heard: float | None = None
    """In epoch seconds."""
    too_soon: bool = False
    """It was named only moments ago, so its silence means nothing yet."""
    lacks_ip: bool = False
    """It is to be pinged, but its IP address is not known."""


@dataclass(frozen=True, slots=True)
class Problem:
    """Something for Repairs to report."""

    key: str
    """Of the issue's text in the translations."""
    subject: str = ""
    """Tells it from the receiver's other problems of this kind."""
    placeholders: Mapping[str, str] = field(default_factory=dict)
    """As plain text. Repairs escapes them."""
    severe: bool = False


class Receiver(Protocol):
    """A radio, or a collector of several. It adds what it measures to the history that it was given."""

    @property
    def id(self) -> str:
        """Stays the same across restarts."""

    @property
    def title(self) -> str:
        """What people call it."""

    @property
    def working(self) -> bool:
        """Whether it answers now."""

    @property
    def trouble(self) -> Trouble | None:
        """Why it does not, if that is known."""

    @property
    def problems(self) -> Sequence[Problem] | None:
        """What Repairs should report, or None while that is not known."""

    def reception(self, mac: str) -> Reception | None:
        """How it hears a device, if it is working."""

    def async_watch(self, targets: Sequence[Target]) -> None:
        """Listens for these devices from now on, and for no others."""

    async def async_fetch_now(self) -> None:
        """Returns once the history has all that it has measured, or it is known to be in trouble."""

    async def async_walk(self, seconds: int) -> None:
        """Measures short windows for this long from now, and delivers those so far. Zero ends that."""

    async def async_live(self, seconds: int) -> Windows | None:
        """The last finished seconds, as windows of one second, if it answers promptly."""

    def diagnostics(self) -> dict[str, object]:
        """Its state, without a token, an address or a name."""

    async def async_shutdown(self) -> None:
        """Stops."""
