"""One collector: tells it what to watch, fetches its windows, and knows how it is."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any, override

from homeassistant.config_entries import ConfigEntry, ConfigSubentry
from homeassistant.const import CONF_PORT, CONF_SSL
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.redact import REDACTED
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator, UpdateFailed

from ...const import CONF_METHOD, DOMAIN, LOGGER, METHOD_AUTO
from ...engine import Windows
from ...history.archive import History
from ...history.page import Page
from ..protocol import FIRST_HEARING_SECONDS, PingState, Reception, Target, Trouble
from ..report import Problem, Radio, RadioState
from .client import Device
from .connection import async_find_reauth, async_start_reauth, make_client, trouble_of
from .errors import CollectorError
from .models import Health, Info
from .parting import async_dismiss
from .reporting import REPLAY, async_describe_problem, describe_radios, refusal_of
from .titles import address_of

POLL_INTERVAL = timedelta(seconds=15)
POLLS_PER_FETCH = 8
"""A fetch costs the collector a write to disk. Asking how it is does not."""
EAGER_POLL_INTERVAL = timedelta(seconds=3)
"""Just after a device is named, someone is likely to be waiting to see whether it is heard."""
FAILURES_TO_REPORT = 20
"""Polls, about five minutes' worth: an update or a restart of a collector is nothing to report."""
FAILURES_TO_HAND_OVER = 2
"""Polls after which another pings its devices. After a single lost request it is probably still pinging."""
LIVE_TIMEOUT_SECONDS = 1.5
"""A collector that hangs must not hold up the others' areas."""
WALK_TIMEOUT_SECONDS = 4
"""Two of the walk's ticks."""
_SILENT = (Trouble.UNREACHABLE, Trouble.BAD_RESPONSE)
_LOCKED_OUT = (Trouble.TOKEN_REFUSED, Trouble.CERTIFICATE)


class Collector(DataUpdateCoordinator[Health | None]):
    """Its data is its health, or None until it has first answered."""

    in_use = True

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        subentry: ConfigSubentry,
        history: History,
        on_change: Callable[[], None],
        deliver: Callable[[Windows], None],
    ) -> None:
        super().__init__(hass, LOGGER, config_entry=entry, name=subentry.title, update_interval=POLL_INTERVAL)
        self._entry = entry
        self._history = history
        self._on_change = on_change
        self._deliver = deliver
        self._targets: Sequence[Target] | None = None
        self.id = subentry.subentry_id
        self._started = self._dismissed = False
        self._address, self._own_id = address_of(subentry.data), subentry.unique_id
        self._watching = asyncio.Lock()
        self._polls = 0
        self._named_at: dict[str, float] = {}
        self._fetching = asyncio.Lock()
        self.subentry = subentry
        self.title = subentry.title
        self.client = make_client(hass, subentry.data)
        self.info: Info | None = None
        self.trouble: Trouble | None = None
        self.failures = 0
        """Polls in a row that have failed in the same way."""

    @property
    def health(self) -> Health | None:
        """How it is, if it answers."""
        return self.data if self.last_update_success else None

    @property
    def working(self) -> bool:
        """Whether it answers now."""
        return self.health is not None

    @property
    def listening(self) -> bool:
        """Whether one of its radios is running."""
        sources = self.health.sources if self.health else ()
        return any(source.state == "running" and source.kind != REPLAY for source in sources)

    @property
    def problems(self) -> list[Problem] | None:
        """What Repairs should report, or None while that is not known."""
        if self.trouble is Trouble.INCOMPATIBLE:
            return [Problem("collector_incompatible", placeholders={"collector": self.title}, severe=True)]
        if self.trouble in _SILENT and self.failures >= FAILURES_TO_REPORT:
            return [Problem("collector_down", placeholders={"collector": self.title}, severe=True)]
        if self.trouble in _LOCKED_OUT:  # It can be reached, and the request to sign in again says the rest.
            return []
        if self.health is None:
            return None
        return [async_describe_problem(self.hass, diagnosis, self.title) for diagnosis in self.health.problems]

    def radios(self) -> list[Radio]:
        """Describe its sources or, if it has none or does not answer, itself."""
        problems = self.problems or []
        if self.health and self.health.sources:
            return describe_radios(str(self.subentry.unique_id), self.title, self.health, problems)
        state = RadioState.OFFLINE if self.trouble or self.health else RadioState.STARTING
        state = RadioState.INCOMPATIBLE if self.trouble is Trouble.INCOMPATIBLE else state
        return [Radio(id=self.id, kind="collector", name=self.title, state=state, problems=problems)]

    def reception(self, mac: str) -> Reception | None:
        """How it hears a device, if it is working."""
        if self.health is None:
            return None
        now = self.hass.loop.time()
        too_soon = now - self._named_at.get(mac, now) < FIRST_HEARING_SECONDS
        if (device := self.health.devices.get(mac)) is None:
            return Reception(too_soon=too_soon)
        return Reception(device.frames_per_second, device.last_heard, too_soon)

    def ping_refusal(self, mac: str) -> PingState | None:
        """Return why it will not ping a device, or None if it will or has yet to say."""
        if self.failures >= FAILURES_TO_HAND_OVER:
            return PingState.CANNOT_PING
        return refusal_of(self.data.devices[mac]) if self.data and mac in self.data.devices else None

    def ping_state(self, mac: str) -> PingState:
        """Tell how its pinging of a device goes."""
        device = self.health.devices.get(mac) if self.health else None
        return PingState(device.ping) if device and device.ping in PingState else PingState.OFF

    def diagnostics(self) -> dict[str, object]:
        """Its state, without a token, an address or a name."""
        health = self.data
        return {
            "settings": {
                key: value if key in (CONF_PORT, CONF_SSL) else REDACTED for key, value in self.subentry.data.items()
            },
            "version": self.info and self.info.version,
            "clock_error": self.info and self.info.clock_error,
            "trouble": self.trouble,
            "spool_bytes": health and health.spool_bytes,
            "problems": [problem.cause for problem in health.problems] if health else [],
            "sources": [
                {
                    "kind": source.kind,
                    "state": source.state,
                    "rate": source.frames_per_second,
                    "dropped": source.dropped,
                }
                for source in (health.sources if health else ())
            ],
        }

    async def async_start(self) -> None:
        """Starts polling."""
        self._started = True
        self._entry.async_on_unload(self.async_add_listener(self._on_change))
        await self.async_fetch_now()

    async def async_walk(self, seconds: int) -> None:
        """Asks for short windows and fast pings for this long, and fetches the windows so far."""
        if self.health or not seconds:
            with suppress(CollectorError, TimeoutError):  # Its own poll reports that, and a lease ends by itself.
                async with asyncio.timeout(WALK_TIMEOUT_SECONDS):
                    await self.client.walk(seconds)
                    if seconds:
                        await self.async_fetch()

    async def async_live(self, seconds: int) -> Windows | None:
        """The last finished seconds, if it answers promptly."""
        if self.health:
            with suppress(CollectorError, TimeoutError):  # Its own poll reports that.
                async with asyncio.timeout(LIVE_TIMEOUT_SECONDS):
                    return await self.client.live(seconds)
        return None

    @callback
    def async_watch(self, targets: Sequence[Target]) -> None:
        """Sends the devices to watch, and fetches, without waiting for the schedule."""
        before, self._targets = self._targets, targets
        if self._started and before != targets:
            self._polls = 0
            refresh = self.async_request_refresh()
            self._entry.async_create_background_task(self.hass, refresh, f"{DOMAIN} fetch", eager_start=False)

    async def async_fetch_now(self) -> None:
        """Returns once the history has all that the collector has, or the collector is known to be in trouble."""
        self._polls = 0
        await self.async_refresh()

    @override
    async def async_shutdown(self) -> None:
        """Stops polling. Over a restart or a reload the collector goes on, but not if it is no longer wanted."""
        await super().async_shutdown()
        self._targets = None
        replaced = address_of(self.subentry.data) != self._address and self._own_id != self.subentry.unique_id
        if not self._dismissed and (self._entry.disabled_by or self.id not in self._entry.subentries or replaced):
            self._dismissed = True
            async with self._watching:
                await async_dismiss(self.client, self.title)

    @override
    async def _async_update_data(self) -> Health:
        due = self._polls % POLLS_PER_FETCH == 0
        self._polls += 1
        try:
            if due:
                await self._async_introduce()
                await self.async_fetch()
            health = await self.client.health()
        except CollectorError as error:
            self._polls, self.update_interval = 0, POLL_INTERVAL
            self._async_set_trouble(trouble_of(error))
            self._on_change()
            raise UpdateFailed(
                translation_domain=DOMAIN,
                translation_key="collector_failed",
                translation_placeholders={"collector": self.title, "error": str(error)},
            ) from error
        self._async_set_trouble(None)
        eager = any(self.hass.loop.time() - at < FIRST_HEARING_SECONDS for at in self._named_at.values())
        self.update_interval = EAGER_POLL_INTERVAL if eager else POLL_INTERVAL
        return health

    @callback
    def _async_set_trouble(self, trouble: Trouble | None) -> None:
        """Count failures, and ask for a token or a certificate for just as long as that is what is missing."""
        alike = (trouble in _SILENT) == (self.trouble in _SILENT)
        self.trouble, self.failures = trouble, self.failures * alike + 1 if trouble else 0
        if trouble in _LOCKED_OUT:
            async_start_reauth(self.hass, self._entry, self.id, trouble)
        elif trouble is None:
            for flow_id in async_find_reauth(self.hass, self.id):
                self.hass.config_entries.flow.async_abort(flow_id)

    async def _async_introduce(self) -> None:
        entry = self._entry
        self.info = await self.client.info()
        if self.info.id != self.subentry.unique_id:
            # It has lost its data folder, or another collector has taken its place.
            if any(other.unique_id == self.info.id for other in entry.subentries.values()):
                raise CollectorError("another of the home's collectors answers at its address")
            self.hass.config_entries.async_update_subentry(entry, self.subentry, unique_id=self.info.id)
        papers: dict[str, Any] | None = None if entry.options.get(CONF_METHOD, METHOD_AUTO) == METHOD_AUTO else {}
        async with self._watching:  # No list may overtake the empty one that dismisses the collector.
            if self._targets is None:  # Until Home Assistant has started, the collector keeps the devices that it has.
                return
            watched, now = [Device(one.mac, one.ip, one.ping) for one in self._targets], self.hass.loop.time()
            await self.client.watch(watched, papers=papers)
        self._named_at = {device.mac: self._named_at.get(device.mac, now) for device in watched}

    async def async_fetch(self) -> None:
        """Moves new windows into the history. Raises CollectorError."""
        history, collector_id = self._history, str(self.subentry.unique_id)
        async with self._fetching:
            if history.write_error:
                await history.async_flush()
            while not history.write_error:  # Meanwhile the collector's spool holds what we cannot.
                page = await self.client.windows(history.cursor(collector_id))
                if page.gap:
                    LOGGER.warning("%s no longer has some of the windows that we had yet to fetch", self.title)
                await history.async_add(collector_id, Page(page.windows, page.features, page.cursor))
                self._deliver(page.windows)
                if not page.more:
                    break
