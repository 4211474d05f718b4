"""Makes quiet devices speak: every answer to a ping is a frame to measure.

This module holds the schedule and the socket. Its callers decide which addresses may be pinged, and run the loop.
"""

import math
import os
import socket
import struct
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

PINGS_PER_SECOND = 1.0
"""To each device in ordinary life, which gives a window about ten frames."""
WALK_PINGS_PER_SECOND = 2.0
"""To each device during a guided walk. In the simulator a faster rate covers no more devices, and half of it fewer."""
DEFAULT_MAX_PINGS_PER_SECOND = 150
"""To all devices together, which bounds the airtime in a large home."""
STEP_SECONDS = 0.05
"""How often to call `Schedule.due`, so that pings are spread evenly and never sent in a burst."""
MAX_CATCH_UP_SECONDS = 0.25
"""Pings that were missed during a longer stall are dropped."""
TIMEOUT_SECONDS = 20.0
"""A device that has not answered for this long is tried only this often, since each try is then an ARP broadcast."""
MAX_ANSWERS_PER_READ = 1000
"""Keeps a flood of ICMP from holding up the caller."""

_ECHO = struct.Struct("!BBHHH")  # type, code, checksum, identifier, sequence number
_ECHO_REPLY, _ECHO_REQUEST = 0, 8
_IDENTIFIER = 0xC51
_SEQUENCES = 0x8000
"""Sequence numbers stay below this, so that the sum of a request's words never carries."""


def pings_allowed() -> bool:
    """Tell whether this process may ping at all. Tests and the demo forbid it, because their addresses are made up."""
    return not os.environ.get("CSI_ROOMS_NO_PINGS")


@dataclass(slots=True)
class _Target:
    address: str
    first_tried: float = math.inf
    last_tried: float = -math.inf
    last_answered: float = -math.inf


class Schedule:
    """Says whom to ping when: every address in turn, evenly spread. Times are seconds on any steady clock."""

    def __init__(self, max_per_second: float = DEFAULT_MAX_PINGS_PER_SECOND) -> None:
        self._max_per_second = max_per_second
        self._targets: dict[str, _Target] = {}
        self._turns: deque[_Target] = deque()
        self._credit = 0.0
        self._last_asked = math.inf

    def __len__(self) -> int:
        return len(self._targets)

    def set_addresses(self, addresses: Iterable[str]) -> None:
        """Ping these IPv4 addresses from now on. What is known of those that stay is kept."""
        self._targets = {address: self._targets.get(address) or _Target(address) for address in addresses}
        self._turns = deque(sorted(self._targets.values(), key=lambda target: target.last_tried))

    def due(self, now: float, *, walk: bool = False) -> list[str]:
        """Return the addresses to ping now, and count them as pinged."""
        rate = min(self._max_per_second, len(self) * (WALK_PINGS_PER_SECOND if walk else PINGS_PER_SECOND))
        self._credit += rate * min(max(0.0, now - self._last_asked), MAX_CATCH_UP_SECONDS)
        self._last_asked = now
        addresses = []
        while self._credit >= 1 and self._turns:
            self._credit -= 1
            target = self._turns[0]
            self._turns.rotate(-1)
            silent = now - max(target.last_answered, min(target.first_tried, now)) > TIMEOUT_SECONDS
            if not silent or now - target.last_tried > TIMEOUT_SECONDS:
                target.first_tried, target.last_tried = min(target.first_tried, now), now
                addresses.append(target.address)
        return addresses

    def answered(self, addresses: Iterable[str], now: float) -> None:
        """Note that these addresses have just answered. Those that are not being pinged are ignored."""
        for address in addresses:
            if target := self._targets.get(address):
                target.last_answered = now

    def state(self, address: str) -> Literal["answered", "unanswered", "off"]:
        """Tell whether an address has answered lately, or is not being pinged at all."""
        if (target := self._targets.get(address)) is None:
            return "off"
        return "answered" if target.last_answered > target.last_tried - TIMEOUT_SECONDS else "unanswered"


class EchoSocket:
    """Sends pings and collects their answers, without ever blocking.

    Unless `routed` is set, no ping can leave the directly attached subnets. Raises PermissionError where the process
    may open neither an unprivileged ping socket nor a raw one.
    """

    def __init__(self, *, routed: bool) -> None:
        try:
            self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM, socket.IPPROTO_ICMP)
        except PermissionError:
            self._socket = socket.socket(socket.AF_INET, socket.SOCK_RAW, socket.IPPROTO_ICMP)
        self._socket.setblocking(False)
        if not routed:
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_DONTROUTE, 1)
            self._socket.setsockopt(socket.IPPROTO_IP, socket.IP_TTL, 1)
        self._sequence = 0

    def close(self) -> None:
        """Release the socket."""
        self._socket.close()

    def send(self, addresses: Iterable[str]) -> None:
        """Send each address an echo request without payload."""
        for address in addresses:
            self._sequence = (self._sequence + 1) % _SEQUENCES
            checksum = 0xFFFF - ((_ECHO_REQUEST << 8) + _IDENTIFIER + self._sequence)
            with suppress(OSError):  # there is no route or no room just now, and the address will have another turn
                self._socket.sendto(_ECHO.pack(_ECHO_REQUEST, 0, checksum, _IDENTIFIER, self._sequence), (address, 0))

    def answers(self) -> list[str]:
        """Return the addresses that have answered since the last call."""
        addresses = []
        with suppress(OSError):
            for _ in range(MAX_ANSWERS_PER_READ):
                packet, (address, _) = self._socket.recvfrom(128)
                ip_header_bytes = (packet[0] & 15) * 4 if self._socket.type == socket.SOCK_RAW else 0
                if packet[ip_header_bytes : ip_header_bytes + 1] == bytes([_ECHO_REPLY]):
                    addresses.append(address)
        return addresses
