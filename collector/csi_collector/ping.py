"""Makes quiet devices speak: every answer to a ping is a frame to measure."""

import asyncio
import math
import socket
import struct
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Interface
from typing import Any

from csi_rooms_measure.errors import InputError

from . import network
from .problems import Problems
from .settings import Settings
from .watch import Watch

RATE, WALK_RATE = 1.0, 5.0
"""Pings a second to each device."""
DEFAULT_TOTAL_RATE = 150
STEP = 0.05
REFRESH = 30.0
"""Seconds between looks at the machine's subnets and neighbours."""
PATIENCE = 20.0
"""A device that has not answered for this long is tried only this often: each try is then a broadcast of ARP."""
ECHO = struct.Struct("!BBHHH")
IDENTIFIER = 0xC51


@dataclass(slots=True)
class _Target:
    address: str
    first_tried: float = math.inf
    tried: float = -math.inf
    answered: float = -math.inf


def choose(watch: Watch, interfaces: list[dict[str, Any]], neighbours: list[dict[str, Any]]) -> dict[str, Any]:
    """For each device to be pinged, its address, or the word for why it cannot be. The lists are those of `ip`."""
    own = [
        IPv4Interface((address["local"], address["prefixlen"]))
        for interface in interfaces
        if "BROADCAST" in interface.get("flags", ())
        for address in interface.get("addr_info", ())
        if address.get("scope") == "global"
    ]
    edges = {ip for mine in own for ip in (mine.ip, mine.network.network_address, mine.network.broadcast_address)}
    fresh_last = sorted(neighbours, key=lambda entry: "REACHABLE" in entry.get("state", ()))
    holders = {IPv4Address(entry["dst"]): entry["lladdr"] for entry in fresh_last if "lladdr" in entry}
    addresses = {mac: address for address, mac in holders.items()}

    def address_of(mac: str, given: IPv4Address | None) -> IPv4Address | str:
        address = given if given and holders.get(given, mac) == mac else addresses.get(mac)
        if address is None:
            return "address_taken" if given else "no_address"
        return address if address not in edges and any(address in mine.network for mine in own) else "not_on_subnet"

    return {mac: address_of(mac, device.ip) for mac, device in watch.devices.items() if device.ping}


class Pinger:
    """Pings in turn, evenly spread, and only on directly attached subnets."""

    def __init__(self, settings: Settings, total_rate: float, problems: Problems) -> None:
        self._settings, self._total_rate, self._problems = settings, total_rate, problems
        self._targets: dict[str, _Target] = {}
        self._refusals: dict[str, str] = {}

    def state(self, mac: str) -> str:
        """How pinging this device goes."""
        if target := self._targets.get(mac):
            return "answered" if target.answered > target.tried - PATIENCE else "unanswered"
        return self._refusals.get(mac, "off")

    async def run(self) -> None:
        """Until cancelled. It opens no socket until there is a device to ping."""
        while self._total_rate:
            watch = self._settings.watch
            try:
                await self._choose(watch)
                await self._ping(watch)
            except (InputError, OSError) as error:
                self._targets = {}
                message = f"Cannot ping, so quiet devices may go unheard: {error}"
                self._problems.report("cannot_ping", message, REFRESH + 10)
                await asyncio.sleep(REFRESH)

    async def _choose(self, watch: Watch) -> None:
        chosen = {}
        if any(device.ping for device in watch.devices.values()):
            chosen = choose(watch, await network.ip("-4", "address"), await network.ip("-4", "neighbour"))
        known = {target.address: target for target in self._targets.values()}
        self._refusals = {mac: word for mac, word in chosen.items() if isinstance(word, str)}
        self._targets = {
            mac: known.setdefault(str(address), _Target(str(address)))
            for mac, address in chosen.items()
            if mac not in self._refusals
        }

    async def _ping(self, watch: Watch) -> None:
        """Until it is time to choose again."""
        settings, clock = self._settings, self._settings.clock
        targets = {target.address: target for target in self._targets.values()}
        if not targets:
            for _ in range(int(REFRESH)):
                if settings.watch is watch:
                    await asyncio.sleep(1)
            return
        turns = deque(sorted(targets.values(), key=lambda target: target.tried))
        began = last = clock.steady()
        credit, sequence = 0.0, 0
        with _open() as sender:
            while settings.watch is watch and last - began < REFRESH:
                await asyncio.sleep(STEP)
                now = clock.steady()
                rate = min(self._total_rate, len(turns) * (WALK_RATE if settings.walk_seconds_left else RATE))
                credit, last = credit + rate * min(now - last, 4 * STEP), now
                for address in _answers(sender):
                    if address in targets:
                        targets[address].answered = now
                while credit >= 1:
                    credit, sequence, target = credit - 1, (sequence + 1) % 0x8000, turns[0]
                    turns.rotate(-1)
                    silent = now - max(target.answered, min(target.first_tried, now)) > PATIENCE
                    if not silent or now - target.tried > PATIENCE:
                        target.first_tried, target.tried = min(target.first_tried, now), now
                        with suppress(OSError):  # no route just now, or no room: its next turn will come
                            sender.sendto(_echo(sequence), (target.address, 0))


def _open() -> socket.socket:
    """The kind of socket that needs no privilege if the system allows it, and else a raw one."""
    try:
        sender = socket.socket(socket.AF_INET, socket.SOCK_DGRAM, socket.IPPROTO_ICMP)
    except PermissionError:
        try:
            sender = socket.socket(socket.AF_INET, socket.SOCK_RAW, socket.IPPROTO_ICMP)
        except PermissionError:
            raise InputError("the collector needs the NET_RAW capability.") from None
    sender.setblocking(False)
    sender.setsockopt(socket.SOL_SOCKET, socket.SO_DONTROUTE, 1)
    sender.setsockopt(socket.IPPROTO_IP, socket.IP_TTL, 1)
    return sender


def _echo(sequence: int) -> bytes:
    """An echo request with no payload. Its words are too small for their sum to carry."""
    return ECHO.pack(8, 0, 0xFFFF - (0x0800 + IDENTIFIER + sequence), IDENTIFIER, sequence)


def _answers(sender: socket.socket) -> list[str]:
    """The addresses that have answered since the last call."""
    addresses = []
    with suppress(OSError):
        for _ in range(1000):
            packet, (address, _) = sender.recvfrom(128)
            start = (packet[0] & 15) * 4 if sender.type == socket.SOCK_RAW else 0
            if packet[start : start + 1] == b"\0":
                addresses.append(address)
    return addresses
