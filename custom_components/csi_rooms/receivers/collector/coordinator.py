"""One collector: tells it what to watch, fetches its windows, and knows how it is."""

import asyncio
from collections.abc import Iterable, Mapping
from datetime import timedelta
from enum import StrEnum
from typing import TYPE_CHECKING, Any, override

from homeassistant.config_entries import ConfigSubentry
from homeassistant.const import CONF_HOST, CONF_PORT, CONF_SSL, CONF_TOKEN
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator, UpdateFailed

from ...const import CONF_FINGERPRINT, CONF_METHOD, DOMAIN, LOGGER, METHOD_AUTO
from .client import Client
from .errors import CertificateError, CollectorDownError, CollectorError, IncompatibleError, TokenRefusedError
from .models import Health, Info

if TYPE_CHECKING:
    from ...runtime import Home

POLL = timedelta(seconds=15)
POLLS_PER_FETCH = 8
"""A fetch costs the collector a write to disk. Asking how it is does not."""
EAGER_POLL = timedelta(seconds=3)
FIRST_HEARING = 45
"""Seconds after a device is named in which someone is likely to be waiting to see whether it is heard."""


class Trouble(StrEnum):
    """Why a collector cannot be used. The words are also keys of translations."""

    UNREACHABLE = "cannot_connect"
    TOKEN_REFUSED = "invalid_auth"
    CERTIFICATE = "certificate"
    INCOMPATIBLE = "incompatible"
    BAD_RESPONSE = "bad_response"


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

    def __init__(self, home: Home, subentry: ConfigSubentry) -> None:
        super().__init__(home.hass, LOGGER, config_entry=home.entry, name=subentry.title, update_interval=POLL)
        self._home = home
        self._polls = 0
        self._named_at: dict[str, float] = {}
        self._fetching = asyncio.Lock()
        self.subentry = subentry
        self.title = subentry.title
        self.client = make_client(home.hass, subentry.data)
        self.info: Info | None = None
        self.trouble: Trouble | None = None
        self.failures = 0
        """Polls that have failed since the last that did not."""

    @property
    def health(self) -> Health | None:
        """How it is, if it answers."""
        return self.data if self.last_update_success else None

    def is_new(self, macs: Iterable[str]) -> bool:
        """Whether it has had too little time to hear one of these devices."""
        now = self.hass.loop.time()
        return any(now - self._named_at.get(mac, now) < FIRST_HEARING for mac in macs) and self.health is not None

    @callback
    def async_fetch_soon(self) -> None:
        """Sends the devices to watch, and fetches, without waiting for the schedule."""
        self._polls = 0
        self._home.entry.async_create_background_task(self.hass, self.async_request_refresh(), f"{DOMAIN} fetch")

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
                self._home.entry.async_start_reauth(self.hass, data={"subentry_id": self.subentry.subentry_id})
            self._home.async_changed()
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
        entry = self._home.entry
        self.info = await self.client.info()
        if self.info.id != self.subentry.unique_id:
            # It has lost its data folder, or another collector has taken its place.
            if any(other.unique_id == self.info.id for other in entry.subentries.values()):
                raise CollectorError("another of the home's collectors answers at its address")
            self.hass.config_entries.async_update_subentry(entry, self.subentry, unique_id=self.info.id)
        papers: dict[str, Any] | None = None if self._home.options[CONF_METHOD] == METHOD_AUTO else {}
        watched, now = self._home.devices.watch_list(), self.hass.loop.time()
        await self.client.watch(watched, papers=papers)
        self._named_at = {device.mac: self._named_at.get(device.mac, now) for device in watched}

    async def async_fetch(self) -> None:
        """Moves new windows into the history. Raises CollectorError."""
        history, collector_id = self._home.history, str(self.subentry.unique_id)
        async with self._fetching:
            if history.write_error:
                await history.async_flush()
            while not history.write_error:  # Meanwhile the collector's spool holds what we cannot.
                page = await self.client.windows(history.cursor(collector_id))
                if page.gap:
                    LOGGER.warning("%s no longer has some of the windows that we had yet to fetch", self.title)
                await history.async_add(collector_id, page)
                self._home.grouping.async_note(page.windows)
                self._home.walk.async_note(page.windows)
                if not page.more:
                    break
