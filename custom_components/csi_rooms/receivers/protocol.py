"""What the rest of the integration knows of a receiver. Nothing here tells how it is reached."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from ..engine import Windows
from .report import Problem, Radio

MAX_TARGETS = 2000
"""Addresses that are listened for. A collector refuses more."""
FIRST_HEARING_SECONDS = 45
"""A device's silence means nothing for this long after it is named: a collector may need to find its channel."""
MIN_FRAMES_PER_SECOND = 0.03
"""Below this rate a device counts as unheard. Its frames are then too far apart to be compared with each other."""


class Trouble(StrEnum):
    """Why a receiver cannot be used. The words are also keys of translations."""

    UNREACHABLE = "cannot_connect"
    TOKEN_REFUSED = "invalid_auth"
    CERTIFICATE = "certificate"
    INCOMPATIBLE = "incompatible"
    BAD_RESPONSE = "bad_response"


class PingState(StrEnum):
    """How pinging a device goes. The collector's API uses the same words."""

    OFF = "off"
    NO_ADDRESS = "no_address"
    NOT_PRIVATE = "not_private"
    NOT_ON_SUBNET = "not_on_subnet"
    ADDRESS_TAKEN = "address_taken"
    """Another device has its IP address."""
    CANNOT_PING = "cannot_ping"
    UNANSWERED = "unanswered"
    ANSWERED = "answered"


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


class Receiver(Protocol):
    """A radio, or a collector of several. It adds what it measures to the history that it was given."""

    @property
    def id(self) -> str:
        """Stays the same across restarts."""

    @property
    def title(self) -> str:
        """What people call it."""

    @property
    def in_use(self) -> bool:
        """Whether a person expects it to work. If not, it counts neither for the status nor for Repairs."""

    @property
    def working(self) -> bool:
        """Whether it answers now."""

    @property
    def listening(self) -> bool:
        """Whether it would hear a device's answer to a ping."""

    @property
    def trouble(self) -> Trouble | None:
        """Why it does not work, if that is known."""

    @property
    def problems(self) -> Sequence[Problem] | None:
        """What Repairs should report, or None while that is not known."""

    def reception(self, mac: str) -> Reception | None:
        """How it hears a device, if it is working."""

    def radios(self) -> Sequence[Radio]:
        """Describes each of its radios."""

    async def async_start(self) -> None:
        """Starts listening for the devices that `async_watch` has named."""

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
