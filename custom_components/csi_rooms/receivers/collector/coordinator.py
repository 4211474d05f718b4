"""One collector: tells it what to watch, fetches its windows, and knows how it is."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any, override

from homeassistant.config_entries import ConfigEntry, ConfigSubentry
from homeassistant.const import CONF_HOST, CONF_PORT, CONF_SSL, CONF_TOKEN
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.helpers.redact import REDACTED
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator, UpdateFailed

from ...changes import Changes
from ...const import CONF_FINGERPRINT, CONF_METHOD, DOMAIN, LOGGER, METHOD_AUTO
from ...engine.types.records import Windows
from ...history.archive import History
from ...history.page import Page
from ..protocol import Problem, Reception, Target, Trouble
from .client import Client, Device
from .errors import CertificateError, CollectorDownError, CollectorError, IncompatibleError, TokenRefusedError
from .models import Health, Info

POLL = timedelta(seconds=15)
POLLS_PER_FETCH = 8
"""A fetch costs the collector a write to disk. Asking how it is does not."""
EAGER_POLL = timedelta(seconds=3)
FIRST_HEARING = 45
"""Seconds after a device is named in which someone is likely to be waiting to see whether it is heard."""
FAILURES_TO_REPORT = 20
"""Polls, about five minutes' worth: an update or a restart of a collector is nothing to report."""
CAUSES = frozenset(
    {
        "bad_input",
        "baud_too_low",
        "cannot_ping",
        "damaged_file",
        "disk_full",
        "interface_in_use",
        "interface_missing",
        "newer_file",
        "no_beamforming",
        "no_frames",
        "no_permission",
        "no_source",
        "not_monitor_mode",
        "overloaded",
        "port_gone",
        "stream_down",
        "wrong_baud",
        "wrong_channel",
    }
)
"""The collector's diagnoses that have a text of their own."""
LIVE_TIMEOUT_SECONDS = 1.5
"""A collector that hangs must not hold up the others' areas."""
WALK_TIMEOUT_SECONDS = 4


def trouble_of(error: CollectorError) -> Trouble:
    """The word for an error."""
    troubles: dict[type, Trouble] = {
        CollectorDownError: Trouble.UNREACHABLE,
        TokenRefusedError: Trouble.TOKEN_REFUSED,
        CertificateError: Trouble.CERTIFICATE,
        IncompatibleError: Trouble.INCOMPATIBLE,
    }
    return troubles.get(type(error), Trouble.BAD_RESPONSE)


def make_client(hass: HomeAssistant, data: Mapping[str, Any]) -> Client:
    """The client for a collector's stored settings."""
    return Client(
        async_get_clientsession(hass),
        data[CONF_HOST],
        data[CONF_PORT],
        data[CONF_TOKEN],
        tls=data.get(CONF_SSL, False),
        fingerprint=data.get(CONF_FINGERPRINT),
    )


class Collector(DataUpdateCoordinator[Health | None]):
    """Its data is its health, or None until it has first answered."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        subentry: ConfigSubentry,
        history: History,
        changes: Changes,
        deliver: Callable[[Windows], None],
    ) -> None:
        super().__init__(hass, LOGGER, config_entry=entry, name=subentry.title, update_interval=POLL)
        self._entry = entry
        self._history = history
        self._changes = changes
        self._deliver = deliver
        self._targets: Sequence[Target] | None = None
        self.id = subentry.subentry_id
        self._polls = 0
        self._named_at: dict[str, float] = {}
        self._fetching = asyncio.Lock()
        self.subentry = subentry
        self.title = subentry.title
        self.client = make_client(hass, subentry.data)
        self.info: Info | None = None
        self.trouble: Trouble | None = None
        self.failures = 0
        """Polls that have failed since the last that did not."""

    @property
    def health(self) -> Health | None:
        """How it is, if it answers."""
        return self.data if self.last_update_success else None

    @property
    def working(self) -> bool:
        """Whether it answers now."""
        return self.health is not None

    @property
    def problems(self) -> list[Problem] | None:
        """What Repairs should report, or None while that is not known."""
        if self.trouble is Trouble.INCOMPATIBLE:
            return [Problem("collector_incompatible", placeholders={"collector": self.title}, severe=True)]
        if self.trouble in (Trouble.UNREACHABLE, Trouble.BAD_RESPONSE) and self.failures >= FAILURES_TO_REPORT:
            return [Problem("collector_down", placeholders={"collector": self.title}, severe=True)]
        if self.health is None:
            return None
        return [
            Problem(
                problem.cause if problem.cause in CAUSES else "collector_problem",
                f"{problem.cause}:{problem.source}",
                {"source": problem.source or self.title, "message": problem.message},
            )
            for problem in self.health.problems
        ]

    def reception(self, mac: str) -> Reception | None:
        """How it hears a device, if it is working."""
        if self.health is None:
            return None
        now = self.hass.loop.time()
        too_soon = now - self._named_at.get(mac, now) < FIRST_HEARING
        if (device := self.health.devices.get(mac)) is None:
            return Reception(too_soon=too_soon)
        return Reception(device.frames_per_second, device.last_heard, too_soon, device.ping == "no_address")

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

    async def async_start(self, targets: Sequence[Target]) -> None:
        """Starts polling."""
        self._targets = targets
        self._entry.async_on_unload(self.async_add_listener(self._changes.async_notify))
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
        self._targets = targets
        self._polls = 0
        self._entry.async_create_background_task(self.hass, self.async_request_refresh(), f"{DOMAIN} fetch")

    async def async_fetch_now(self) -> None:
        """Returns once the history has all that the collector has, or the collector is known to be in trouble."""
        self._polls = 0
        await self.async_refresh()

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
            self._polls, self.update_interval = 0, POLL
            self.failures += 1
            self.trouble = trouble_of(error)
            if self.trouble in (Trouble.TOKEN_REFUSED, Trouble.CERTIFICATE):
                # Not ConfigEntryAuthFailed: that cannot say which collector it is, and would end the polling.
                self._entry.async_start_reauth(self.hass, data={"subentry_id": self.subentry.subentry_id})
            self._changes.async_notify()
            raise UpdateFailed(
                translation_domain=DOMAIN,
                translation_key="collector_failed",
                translation_placeholders={"collector": self.title, "error": str(error)},
            ) from error
        self.trouble, self.failures = None, 0
        eager = any(self.hass.loop.time() - at < FIRST_HEARING for at in self._named_at.values())
        self.update_interval = EAGER_POLL if eager else POLL
        return health

    async def _async_introduce(self) -> None:
        entry = self._entry
        self.info = await self.client.info()
        if self.info.id != self.subentry.unique_id:
            # It has lost its data folder, or another collector has taken its place.
            if any(other.unique_id == self.info.id for other in entry.subentries.values()):
                raise CollectorError("another of the home's collectors answers at its address")
            self.hass.config_entries.async_update_subentry(entry, self.subentry, unique_id=self.info.id)
        papers: dict[str, Any] | None = None if entry.options.get(CONF_METHOD, METHOD_AUTO) == METHOD_AUTO else {}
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
