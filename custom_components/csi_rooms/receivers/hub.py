"""All of the home's receivers, as one."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback

from ..changes import Changes
from ..engine.types.records import Windows
from ..history.archive import History
from ..history.segments import join
from ..store import HomeStore
from .collector.coordinator import Collector
from .protocol import Receiver, Reception, Target

LIVE_SECONDS = 10
"""The engine takes the last few of these as now, and the others as what led up to it."""


def history_sources(entry: ConfigEntry) -> list[str]:
    """The ids under which the receivers add to the history."""
    return [str(subentry.unique_id) for subentry in entry.subentries.values()]


class Receivers:
    """Passes each request on to every receiver, and adds up their answers."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, history: History, store: HomeStore, changes: Changes
    ) -> None:
        self._store = store
        self._consumers: list[Callable[[Windows], None]] = []
        self._targets: Sequence[Target] | None = None
        self.collectors = {
            key: Collector(hass, entry, subentry, history, changes, self._async_deliver)
            for key, subentry in entry.subentries.items()
        }

    def __iter__(self) -> Iterator[Receiver]:
        return iter(self.collectors.values())

    @property
    def working(self) -> bool:
        """Whether any receiver answers."""
        return any(receiver.working for receiver in self)

    @property
    def own_macs(self) -> Mapping[str, str]:
        """By the `receiver` of a link: the address of that receiver itself, where it is one of the home's devices."""
        return {}

    def title_of(self, link_receiver: str) -> str:
        """What people call the receiver that a link names."""
        collector_id = link_receiver.partition("/")[0]
        titles = (own.title for own in self.collectors.values() if own.subentry.unique_id == collector_id)
        return next(titles, link_receiver)

    def reception(self, mac: str) -> Reception | None:
        """How a device is heard at best, or None if no receiver is working."""
        each = [reception for receiver in self if (reception := receiver.reception(mac))]
        if not each:
            return None
        return Reception(
            max(one.frames_per_second for one in each),
            max((one.last_heard for one in each if one.last_heard), default=None),
            too_soon=any(one.too_soon for one in each),
            lacks_ip=all(one.lacks_ip for one in each),
        )

    @callback
    def async_add_consumer(self, consumer: Callable[[Windows], None]) -> None:
        """Passes on windows as they enter the history."""
        self._consumers.append(consumer)

    @callback
    def _async_deliver(self, windows: Windows) -> None:
        for consumer in self._consumers:
            consumer(windows)

    async def async_start(self, targets: Sequence[Target]) -> None:
        """Starts listening. It is called once Home Assistant has started."""
        self._targets = targets
        await asyncio.gather(*(collector.async_start(targets) for collector in self.collectors.values()))

    @callback
    def async_watch(self, targets: Sequence[Target]) -> None:
        """Listens for these devices from now on, and for no others."""
        if self._targets not in (None, targets):
            self._targets = targets
            for receiver in self:
                receiver.async_watch(targets)

    async def async_fetch_now(self) -> None:
        """Returns once the history has all that the working receivers have measured."""
        await asyncio.gather(*(receiver.async_fetch_now() for receiver in self))

    async def async_walk(self, seconds: int) -> None:
        """Measures short windows for this long from now, and delivers those so far. Zero ends that."""
        await asyncio.gather(*(receiver.async_walk(seconds) for receiver in self))

    async def async_live(self) -> Windows | None:
        """The last few seconds, from the receivers that answer."""
        answers = await asyncio.gather(*(receiver.async_live(LIVE_SECONDS) for receiver in self))
        parts = [windows for windows in answers if windows is not None]
        return join([part for part in parts if part.rows.dtype == parts[0].rows.dtype]) if parts else None

    async def async_close(self) -> None:
        """Stops them all."""
        for receiver in self:
            await receiver.async_shutdown()
