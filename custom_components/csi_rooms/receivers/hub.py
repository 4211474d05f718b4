"""All of the home's receivers, as one."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback

from ..changes import Changes
from ..engine import Windows
from ..history.archive import History
from ..history.segments import join
from ..store import HomeStore
from .collector.coordinator import Collector
from .collector.titles import async_part_titles
from .esphome.nodes import SOURCE_ID, Nodes
from .esphome.port import async_get_node_name
from .esphome.session import receiver_id
from .pinging.pinger import Pinger
from .pinging.sharing import Shares, share_pings
from .protocol import PingState, Receiver, Reception, Target
from .report import Radio

LIVE_SECONDS = 10
"""The engine takes the last few of these as now, and the others as what led up to it."""


def history_sources(entry: ConfigEntry) -> list[str]:
    """Return the ids under which the receivers add to the history."""
    return [SOURCE_ID, *(str(subentry.unique_id) for subentry in entry.subentries.values())]


class Receivers:
    """Passes each request on to every receiver, adds up their answers, and sees that each device is pinged once."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, history: History, store: HomeStore, changes: Changes
    ) -> None:
        async_part_titles(hass, entry)
        self._hass = hass
        self._changes = changes
        self._consumers: list[Callable[[Windows], None]] = []
        self._targets: Sequence[Target] | None = None
        self._pinger = Pinger(hass.loop)
        self._shares = Shares([], {}, {})
        self._closed = False
        self.nodes = Nodes(hass, entry, store, history, self._async_changed, self._async_deliver)
        self.collectors = {
            key: Collector(hass, entry, subentry, history, self._async_changed, self._async_deliver)
            for key, subentry in entry.subentries.items()
        }
        self._all: list[Receiver] = [*self.collectors.values(), self.nodes]

    def __iter__(self) -> Iterator[Receiver]:
        """Yield the receivers that a person expects to work."""
        return (receiver for receiver in self._all if receiver.in_use)

    @property
    def working(self) -> bool:
        """Whether any receiver answers."""
        return any(receiver.working for receiver in self._all)

    @property
    def own_macs(self) -> Mapping[str, str]:
        """By the `receiver` of a link: the address of that receiver itself, where it is one of the home's devices."""
        return {receiver_id(mac): mac for mac in self.nodes.roster.known_macs()}

    def radios(self) -> list[Radio]:
        """Describe every radio, those that are switched off included."""
        return [radio for receiver in self._all for radio in receiver.radios()]

    def title_of(self, link_receiver: str) -> str:
        """Return what people call the receiver that a link names."""
        if mac := self.own_macs.get(link_receiver):
            return async_get_node_name(self._hass, mac)
        collector_id = link_receiver.partition("/")[0]
        titles = (own.title for own in self.collectors.values() if own.subentry.unique_id == collector_id)
        return next(titles, link_receiver)

    def reception(self, mac: str) -> Reception | None:
        """Return how a device is heard at best, or None if no receiver is working."""
        each = [reception for receiver in self._all if (reception := receiver.reception(mac))]
        if not each:
            return None
        return Reception(
            max(one.frames_per_second for one in each),
            max((one.last_heard for one in each if one.last_heard), default=None),
            too_soon=any(one.too_soon for one in each),
            lacks_ip=self._shares.unpinged.get(mac) is PingState.NO_ADDRESS,
        )

    def ping_state(self, mac: str) -> PingState:
        """Tell how pinging a device goes, whoever does it."""
        theirs = {collector.ping_state(mac) for collector in self.collectors.values()}
        if mac in self._shares.ours:
            ours = self._pinger.state(mac)
            across_subnets = ours is PingState.CANNOT_PING and PingState.NOT_ON_SUBNET in theirs
            return PingState.NOT_ON_SUBNET if across_subnets else ours
        tried = (state for state in (PingState.ANSWERED, PingState.UNANSWERED) if state in theirs)
        return self._shares.unpinged.get(mac) or next(tried, PingState.OFF)

    @callback
    def async_add_consumer(self, consumer: Callable[[Windows], None]) -> None:
        """Pass on windows as they enter the history."""
        self._consumers.append(consumer)

    @callback
    def _async_deliver(self, windows: Windows) -> None:
        for consumer in self._consumers if not self._closed else ():
            consumer(windows)

    @callback
    def _async_changed(self) -> None:
        self._async_share_pings()
        self._changes.async_notify()

    @callback
    def _async_share_pings(self) -> None:
        if self._targets is None or self._closed:
            return
        collectors = self.collectors.values()
        self._shares = share_pings(self._targets, [collector.ping_refusal for collector in collectors])
        for collector, share in zip(collectors, self._shares.collectors, strict=True):
            collector.async_watch(share)
        ours = self._shares.ours
        if not any(receiver.listening for receiver in self._all):
            # A node that keeps to its own link still measures the pings that are sent to it.
            ours = {mac: ip for mac, ip in ours.items() if mac in self.nodes.measuring_macs}
        self._pinger.ping(ours)

    async def async_start(self, targets: Sequence[Target]) -> None:
        """Start listening. Call it once Home Assistant has started."""
        if not self._closed:
            self._async_set_targets(targets)
            await asyncio.gather(*(receiver.async_start() for receiver in self._all))

    @callback
    def async_watch(self, targets: Sequence[Target]) -> None:
        """Listen for these devices from now on, and for no others."""
        if self._targets not in (None, targets):
            self._async_set_targets(targets)
            self._changes.async_notify()

    @callback
    def _async_set_targets(self, targets: Sequence[Target]) -> None:
        self._targets = targets
        self.nodes.async_watch(targets)
        self._async_share_pings()

    async def async_fetch_now(self) -> None:
        """Return once the history has all that the working receivers have measured."""
        await asyncio.gather(*(receiver.async_fetch_now() for receiver in self._all))

    async def async_walk(self, seconds: int) -> None:
        """Measure short windows for this long from now, and deliver those so far. Zero ends that."""
        self._pinger.walk(seconds)
        await asyncio.gather(*(receiver.async_walk(seconds) for receiver in self._all))

    async def async_live(self) -> Windows | None:
        """Return the last few seconds, from the receivers that answer."""
        answers = await asyncio.gather(*(receiver.async_live(LIVE_SECONDS) for receiver in self._all))
        parts = [windows for windows in answers if windows is not None]
        return join(parts) if len(parts) > 1 else next(iter(parts), None)

    async def async_close(self) -> None:
        """Stop them all. The nodes' last windows go to the history."""
        self._closed = True
        self._pinger.ping({})
        await asyncio.gather(*(receiver.async_shutdown() for receiver in self._all))
