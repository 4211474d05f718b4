"""Pings from Home Assistant itself, which can reach the devices that it controls even through a router."""

import asyncio
import math
from collections.abc import Mapping
from ipaddress import IPv4Address, IPv4Network

from ...const import LOGGER
from ...measure.ping import EchoSocket, Schedule, pings_allowed
from ..protocol import PingState

STEP_SECONDS = 0.2
"""Waking the event loop costs more than a ping does, so each waking sends a fifth of a second's pings."""
PRIVATE_NETWORKS = tuple(map(IPv4Network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")))
"""RFC 1918. Python's `is_private` also takes in loopback, link-local and reserved ranges."""


def is_private(address: str) -> bool:
    """Tell whether this is an IPv4 address of the kind that homes use."""
    try:
        parsed = IPv4Address(address)
    except ValueError:
        return False
    return any(parsed in network for network in PRIVATE_NETWORKS)


class Pinger:
    """Pings private addresses in turn. It holds a socket only while there is one to ping."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._schedule = Schedule()
        self._socket: EchoSocket | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._given: Mapping[str, str] = {}
        self._private: dict[str, str] = {}
        self._walk_until = -math.inf
        self._failed = False

    def ping(self, addresses: Mapping[str, str]) -> None:
        """From now on, ping the private ones of these IP addresses, which are given by MAC, and no others."""
        if addresses != self._given:
            self._given = addresses
            self._private = {mac: address for mac, address in addresses.items() if is_private(address)}
            self._schedule.set_addresses(self._private.values() if pings_allowed() else ())
        if not self._schedule:
            self._close()
        elif self._socket is None:
            self._open()

    def walk(self, seconds: float) -> None:
        """Ping at a guided walk's rate for this long from now."""
        self._walk_until = self._loop.time() + seconds

    def state(self, mac: str) -> PingState:
        """Tell how pinging a device goes."""
        if mac not in self._private:
            return PingState.NOT_PRIVATE if mac in self._given else PingState.OFF
        return PingState(self._schedule.state(self._private[mac])) if self._socket else PingState.CANNOT_PING

    def _open(self) -> None:
        try:
            self._socket = EchoSocket(routed=True)
        except OSError as error:
            if not self._failed:
                LOGGER.warning("Cannot ping, so quiet devices may go unheard. It takes NET_RAW: %s", error)
            self._failed = True
        else:
            self._step(self._socket)

    def _step(self, echo: EchoSocket) -> None:
        now = self._loop.time()
        self._schedule.answered(echo.answers(), now)
        echo.send(self._schedule.due(now, walk=now < self._walk_until))
        self._timer = self._loop.call_later(STEP_SECONDS, self._step, echo)

    def _close(self) -> None:
        if self._socket and self._timer:
            self._timer.cancel()
            self._socket.close()
            self._socket = self._timer = None
