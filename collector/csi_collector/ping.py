"""Chooses the devices that the collector can ping, and pings them."""

import asyncio
from contextlib import closing
from ipaddress import IPv4Address, IPv4Interface
from typing import Any

from csi_rooms_measure.errors import InputError
from csi_rooms_measure.ping import STEP_SECONDS, EchoSocket, Schedule, pings_allowed

from . import network
from .causes import CollectorError
from .problems import Problems
from .settings import Settings
from .watch import Watch

REFRESH_SECONDS = 30.0
"""Between looks at the machine's subnets and neighbours, each of which starts two processes."""
IDLE_STEP_SECONDS = 0.5
"""How soon a change is noticed while there is nobody to ping."""
LEASE_SECONDS = 6 * 3600
"""Pinging stops this long after the last request. That outlasts any update of Home Assistant, but not its removal."""


def choose(watch: Watch, interfaces: list[dict[str, Any]], neighbours: list[dict[str, Any]]) -> dict[str, Any]:
    """Return each device's address, or the word for why it cannot be pinged. The lists are those of `ip -json`."""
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

    return {mac: address_of(mac, device.ip) for mac, device in watch.devices.items()}


class Pinger:
    """Pings the devices that Home Assistant asks it to, and only on directly attached subnets."""

    def __init__(self, settings: Settings, max_per_second: float, problems: Problems) -> None:
        self._settings, self._problems = settings, problems
        self._schedule = Schedule(max_per_second)
        self.enabled = max_per_second > 0 and pings_allowed()
        self._failed = False
        self._addresses: dict[str, IPv4Address | str] = {}

    def can_ping(self, mac: str) -> bool | None:
        """Tell whether this device would be pinged if that were asked for. None means that it is not known yet."""
        if not self.enabled or self._failed:
            return False
        return isinstance(self._addresses[mac], IPv4Address) if mac in self._addresses else None

    def state(self, mac: str) -> str:
        """Tell how pinging this device goes, in the words of /v1/health."""
        address = self._addresses.get(mac, "off") if self._settings.watch.devices[mac].ping else "off"
        return address if isinstance(address, str) else self._schedule.state(str(address))

    async def run(self) -> None:
        """Ping until cancelled. No socket is opened until there is a device to ping."""
        while self.enabled:
            watch = self._settings.watch
            with self._problems.contained():
                try:
                    await self._choose(watch)
                    await self._ping(watch)
                    continue
                except PermissionError:
                    self._report(watch, CollectorError("ping_not_permitted"))
                except (InputError, OSError) as error:
                    self._report(watch, CollectorError("cannot_ping", error=error))
            self._failed, self._addresses = True, {}
            await asyncio.sleep(REFRESH_SECONDS)

    def _report(self, watch: Watch, error: CollectorError) -> None:
        if any(device.ping for device in watch.devices.values()):
            self._problems.report(error, 2 * REFRESH_SECONDS)

    @property
    def _leased(self) -> bool:
        return self._settings.clock.steady() - self._settings.last_request < LEASE_SECONDS

    async def _choose(self, watch: Watch) -> None:
        chosen = {}
        if watch.devices:
            chosen = choose(watch, await network.ip("-4", "address"), await network.ip("-4", "neighbour"))
        if any(isinstance(address, IPv4Address) for address in chosen.values()):
            EchoSocket(routed=False).close()  # `can_ping` must not promise what the system will refuse
        self._failed, self._addresses = False, chosen

    async def _ping(self, watch: Watch) -> None:
        """Ping until it is time to choose again."""
        settings, schedule, leased = self._settings, self._schedule, self._leased
        wanted = [address for mac, address in self._addresses.items() if leased and watch.devices[mac].ping]
        schedule.set_addresses(str(address) for address in wanted if isinstance(address, IPv4Address))
        until = settings.clock.steady() + REFRESH_SECONDS

        def current() -> bool:
            return settings.watch is watch and self._leased == leased and settings.clock.steady() < until

        if not schedule:
            while current():  # noqa: ASYNC110 - one of the three things to wait for is the passing of time
                await asyncio.sleep(IDLE_STEP_SECONDS)
            return
        with closing(EchoSocket(routed=False)) as sender:
            while current():
                now = settings.clock.steady()
                schedule.answered(sender.answers(), now)
                sender.send(schedule.due(now, walk=settings.walk_seconds_left > 0))
                await asyncio.sleep(STEP_SECONDS)
