"""Set-up. The one config entry is the home, and each collector is a subentry, so that none of them owns the history."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, override

import probatio
from homeassistant.config_entries import (
    SOURCE_RECONFIGURE,
    ConfigEntry,
    ConfigFlow,
    ConfigFlowResult,
    ConfigSubentry,
    ConfigSubentryFlow,
    OptionsFlow,
    SubentryFlowResult,
)
from homeassistant.const import CONF_HOST, CONF_PORT, CONF_TOKEN
from homeassistant.core import callback
from homeassistant.helpers.service_info.hassio import HassioServiceInfo

from .const import DOMAIN, SUBENTRY_COLLECTOR
from .options_flow import CsiRoomsOptionsFlow
from .receivers.collector.connection import SUBENTRY_ID, TROUBLE, async_find_reauth
from .receivers.collector.flow import CollectorSteps
from .receivers.protocol import Trouble


class CsiRoomsConfigFlow(CollectorSteps[ConfigFlowResult], ConfigFlow, domain=DOMAIN):
    """Sets up the home, with or without a collector. Once there is a home, it adds collectors to that."""

    VERSION = 1

    @staticmethod
    @callback
    @override
    def async_get_options_flow(config_entry: ConfigEntry) -> OptionsFlow:
        return CsiRoomsOptionsFlow()

    @classmethod
    @callback
    @override
    def async_get_supported_subentry_types(cls, config_entry: ConfigEntry) -> dict[str, type[ConfigSubentryFlow]]:
        return {SUBENTRY_COLLECTOR: CollectorFlow}

    @override
    def _home_entry(self) -> ConfigEntry | None:
        return next(iter(self._async_current_entries(include_ignore=False)), None)

    @override
    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Asks for one confirmation. Nodes are found by themselves, so only a collector's owner fills anything in."""
        if user_input is None and self._home_entry():
            return await self.async_step_collector()
        if user_input is not None and not any(user_input.get(key, "").strip() for key in (CONF_HOST, CONF_TOKEN)):
            return self.async_abort(reason="home_exists") if self._home_entry() else await self._async_create_home()
        return await self._async_ask("user", user_input, self.OPTIONAL_SCHEMA)

    async def async_step_collector(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Asks where a collector for the existing home is."""
        return await self._async_ask("collector", user_input)

    @override
    async def async_step_hassio(self, discovery_info: HassioServiceInfo) -> ConfigFlowResult:
        """The add-on has announced itself."""
        config = discovery_info.config
        self._settings = {key: config[key] for key in (CONF_HOST, CONF_PORT, CONF_TOKEN)}
        self._title = discovery_info.name
        await self.async_set_unique_id(config["id"])
        self._abort_if_unique_id_configured()  # It was ignored.
        entry = self._home_entry()
        for subentry in entry.subentries.values() if entry else ():
            # An add-on that is installed anew has another id and token, at the same address.
            if entry and (subentry.unique_id == config["id"] or self._same_address(subentry)):
                self.hass.config_entries.async_update_subentry(entry, subentry, data=self._settings)
                return self.async_abort(reason="already_configured")
        self.context["title_placeholders"] = {"name": discovery_info.name}
        return await self.async_step_hassio_confirm()

    async def async_step_hassio_confirm(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Asks whether to use the add-on's collector."""
        return await self._async_ask("hassio_confirm", user_input, probatio.Schema({}))

    async def async_step_reauth(self, entry_data: Mapping[str, Any]) -> ConfigFlowResult:
        """A collector has refused our token, or shown another certificate."""
        subentry = self._get_reauth_entry().subentries[entry_data[SUBENTRY_ID]]
        self._edit(subentry, token_refused=entry_data.get(TROUBLE) != Trouble.CERTIFICATE)
        return await self.async_step_reauth_confirm()

    async def async_step_reauth_confirm(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Asks for its token."""
        return await self._async_ask("reauth_confirm", user_input, self.TOKEN_SCHEMA)

    @override
    async def _async_connected(self, collector_id: str) -> ConfigFlowResult:
        subentry = ConfigSubentry(
            data=MappingProxyType(self._settings),
            subentry_type=SUBENTRY_COLLECTOR,
            title=self._free_title(self._title or self._settings[CONF_HOST]),
            unique_id=collector_id,
        )
        if (entry := self._home_entry()) is None:
            return await self._async_create_home(subentry)
        if self._edited:
            self._update(entry, self._edited, collector_id)
            return self.async_abort(reason="reauth_successful")
        self.hass.config_entries.async_add_subentry(entry, subentry)
        return self.async_abort(reason="collector_added")

    async def _async_create_home(self, *collectors: ConfigSubentry) -> ConfigFlowResult:
        # Core deletes an entry that has an add-on's unique id when the add-on is removed.
        await self.async_set_unique_id(DOMAIN, raise_on_progress=False)
        return self.async_create_entry(title="CSI Rooms", data={}, subentries=[own.as_dict() for own in collectors])


class CollectorFlow(CollectorSteps[SubentryFlowResult], ConfigSubentryFlow):
    """Adds a further collector, or changes one's address or token."""

    @override
    def _home_entry(self) -> ConfigEntry:
        return self._get_entry()

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        """Asks where the collector is."""
        return await self._async_ask("user", user_input)

    async def async_step_reconfigure(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        """Asks where it is now."""
        subentry = self._get_reconfigure_subentry()
        refusals = async_find_reauth(self.hass, subentry.subentry_id, Trouble.TOKEN_REFUSED)
        self._edit(subentry, token_refused=bool(refusals))
        return await self._async_ask(SOURCE_RECONFIGURE, user_input)

    @override
    async def _async_connected(self, collector_id: str) -> SubentryFlowResult:
        if self._edited:
            self._update(self._get_entry(), self._edited, collector_id)
            return self.async_abort(reason="reconfigure_successful")
        title = self._free_title(self._settings[CONF_HOST])
        return self.async_create_entry(title=title, data=self._settings, unique_id=collector_id)
