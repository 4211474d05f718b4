"""The steps that every flow about a collector shares: ask where it is, check that, and confirm its certificate."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import probatio
from homeassistant.config_entries import ConfigEntry, ConfigSubentry
from homeassistant.const import CONF_HOST, CONF_PORT, CONF_SSL, CONF_TOKEN
from homeassistant.data_entry_flow import AbortFlow, FlowHandler, FlowResult
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.selector import TextSelector, TextSelectorConfig, TextSelectorType
from yarl import URL

from ...const import CONF_FINGERPRINT
from ...text import plain
from .client import DEFAULT_PORT, fetch_fingerprint
from .coordinator import make_client, trouble_of
from .errors import CertificateError, CollectorError

_TOKEN = TextSelector(TextSelectorConfig(type=TextSelectorType.PASSWORD))


def _tidy(answers: Mapping[str, Any]) -> dict[str, Any]:
    """Takes the address also as it is printed, with its scheme and port, and both it and the token with spaces."""
    tidy = {key: value.strip() if isinstance(value, str) else value for key, value in answers.items()}
    host = tidy.get(CONF_HOST, "")
    if "://" in host or host.count(":") == 1 or host.startswith("["):
        url = URL(host if "://" in host else f"//{host}")
        tidy |= {CONF_HOST: url.host or "", CONF_PORT: url.explicit_port or tidy[CONF_PORT]}
        tidy[CONF_SSL] = tidy[CONF_SSL] or url.scheme == "https"
    return tidy


class CollectorSteps[R: FlowResult[Any, Any]](FlowHandler[Any, R, Any], ABC):
    """Gathers one collector's settings, and ends in `_async_connected` once they work."""

    TOKEN_SCHEMA = probatio.Schema({probatio.Required(CONF_TOKEN): _TOKEN})
    SCHEMA = probatio.Schema(
        {
            probatio.Required(CONF_HOST): str,
            probatio.Required(CONF_PORT, default=DEFAULT_PORT): cv.port,
            probatio.Required(CONF_TOKEN): _TOKEN,
            probatio.Required(CONF_SSL, default=False): bool,
        }
    )

    _settings: Mapping[str, Any] = MappingProxyType({})
    _title: str | None = None
    _edited: ConfigSubentry | None = None
    _form: tuple[str, probatio.Schema]
    _fingerprint: str

    @abstractmethod
    def _home_entry(self) -> ConfigEntry | None:
        """The home, unless this is its first collector."""

    @abstractmethod
    async def _async_connected(self, collector_id: str) -> R:
        """Stores the settings."""

    def _edit(self, subentry: ConfigSubentry) -> None:
        self._edited, self._settings, self._title = subentry, subentry.data, subentry.title

    def _same_address(self, subentry: ConfigSubentry) -> bool:
        return all(subentry.data[key] == self._settings[key] for key in (CONF_HOST, CONF_PORT))

    def _update(self, entry: ConfigEntry, subentry: ConfigSubentry, collector_id: str) -> None:
        if subentry.subentry_id not in entry.subentries:
            raise AbortFlow("collector_removed")
        title = self._settings[CONF_HOST] if subentry.title == subentry.data[CONF_HOST] else subentry.title
        self.hass.config_entries.async_update_subentry(
            entry, subentry, data=self._settings, title=title, unique_id=collector_id
        )

    async def _async_ask(self, step_id: str, answers: Mapping[str, Any] | None, schema: probatio.Schema = SCHEMA) -> R:
        self._form = step_id, schema
        if answers is None:
            return self._show()
        try:
            self._settings = {**self._settings, **_tidy(answers)}
        except ValueError:
            return self._show({"base": "cannot_connect"})
        if not self._settings.get(CONF_SSL):
            self._settings = {key: value for key, value in self._settings.items() if key != CONF_FINGERPRINT}
        return await self._async_try()

    def _show(self, errors: dict[str, str] | None = None) -> R:
        step_id, schema = self._form
        return self.async_show_form(
            step_id=step_id,
            data_schema=self.add_suggested_values_to_schema(schema, self._settings),
            errors=errors,
            description_placeholders={"collector": plain(self._title or "")},
        )

    async def _async_try(self) -> R:
        try:
            try:
                info = await make_client(self.hass, self._settings).info()
            except CertificateError:
                self._fingerprint = await fetch_fingerprint(self._settings[CONF_HOST], self._settings[CONF_PORT])
                return await self.async_step_certificate()
        except CollectorError as error:
            return self._show({"base": trouble_of(error).value})
        entry = self._home_entry()
        for other in entry.subentries.values() if entry else ():
            if other.unique_id == info.id and (self._edited is None or other.subentry_id != self._edited.subentry_id):
                raise AbortFlow("already_configured")
        return await self._async_connected(info.id)

    async def async_step_certificate(self, user_input: dict[str, Any] | None = None) -> R:
        """Shows a certificate that no authority vouches for, to be compared with the collector's log."""
        if user_input is None:
            return self.async_show_form(
                step_id="certificate", description_placeholders={"fingerprint": self._fingerprint}
            )
        self._settings = {**self._settings, CONF_FINGERPRINT: self._fingerprint}
        return await self._async_try()
