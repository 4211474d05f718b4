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
from .connection import make_client, trouble_of
from .errors import CertificateError, CollectorError, TokenRefusedError
from .titles import address_of, free_title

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

    OPTIONAL_SCHEMA = probatio.Schema(
        {probatio.Optional(key.schema, default=key.default): kind for key, kind in SCHEMA.schema.items()}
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

    def _edit(self, subentry: ConfigSubentry, *, token_refused: bool) -> None:
        self._edited, self._settings, self._title = subentry, subentry.data, subentry.title
        if token_refused:
            self._forget_token()

    def _forget_token(self) -> None:
        """A refused token is never offered again: its field shows only dots, so it would look like the right one."""
        self._settings = {key: value for key, value in self._settings.items() if key != CONF_TOKEN}

    def _free_title(self, wanted: str) -> str:
        entry = self._home_entry()
        taken = {other.title for other in entry.subentries.values() if other is not self._edited} if entry else set()
        return free_title(wanted, self._settings, taken)

    def _same_address(self, subentry: ConfigSubentry) -> bool:
        return all(subentry.data[key] == self._settings[key] for key in (CONF_HOST, CONF_PORT))

    def _update(self, entry: ConfigEntry, subentry: ConfigSubentry, collector_id: str) -> None:
        if subentry.subentry_id not in entry.subentries:
            raise AbortFlow("collector_removed")
        named_after_address = subentry.title in (subentry.data[CONF_HOST], address_of(subentry.data))
        title = self._free_title(self._settings[CONF_HOST]) if named_after_address else subentry.title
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
        if missing := [key for key in (CONF_HOST, CONF_TOKEN) if not self._settings.get(key)]:
            return self._show(dict.fromkeys(missing, "required"))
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
            if isinstance(error, TokenRefusedError):
                self._forget_token()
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
