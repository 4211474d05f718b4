"""What set-up and polling share: a client for stored settings, the words for its errors, and the request to sign in."""

from collections.abc import Mapping
from typing import Any

from homeassistant.config_entries import SOURCE_REAUTH, ConfigEntry
from homeassistant.const import CONF_HOST, CONF_PORT, CONF_SSL, CONF_TOKEN
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.aiohttp_client import async_get_clientsession

from ...const import CONF_FINGERPRINT, DOMAIN
from ..protocol import Trouble
from .client import Client
from .errors import CertificateError, CollectorDownError, CollectorError, IncompatibleError, TokenRefusedError

SUBENTRY_ID, TROUBLE = "subentry_id", "trouble"
"""Keys of the data that a reauthentication flow starts with."""
_TROUBLES: dict[type, Trouble] = {
    CollectorDownError: Trouble.UNREACHABLE,
    TokenRefusedError: Trouble.TOKEN_REFUSED,
    CertificateError: Trouble.CERTIFICATE,
    IncompatibleError: Trouble.INCOMPATIBLE,
}


def trouble_of(error: CollectorError) -> Trouble:
    """Return the word for an error."""
    return _TROUBLES.get(type(error), Trouble.BAD_RESPONSE)


def make_client(hass: HomeAssistant, data: Mapping[str, Any]) -> Client:
    """Return the client for a collector's stored settings."""
    return Client(
        async_get_clientsession(hass),
        data[CONF_HOST],
        data[CONF_PORT],
        data[CONF_TOKEN],
        tls=data.get(CONF_SSL, False),
        fingerprint=data.get(CONF_FINGERPRINT),
    )


@callback
def async_start_reauth(hass: HomeAssistant, entry: ConfigEntry, subentry_id: str, trouble: Trouble) -> None:
    """Ask a person for a collector's token or certificate, unless they are already being asked about a collector."""
    # Not by raising ConfigEntryAuthFailed: that cannot say which collector it is, and would end the polling.
    entry.async_start_reauth(hass, data={SUBENTRY_ID: subentry_id, TROUBLE: trouble})


@callback
def async_find_reauth(hass: HomeAssistant, subentry_id: str, trouble: Trouble | None = None) -> list[str]:
    """Return the ids of the flows that ask about this collector, or only of those begun for this trouble."""
    flows = hass.config_entries.flow.async_progress_by_init_data_type(
        dict, lambda data: data.get(SUBENTRY_ID) == subentry_id and trouble in (None, data.get(TROUBLE))
    )
    return [
        flow["flow_id"] for flow in flows if (flow["handler"], flow["context"]["source"]) == (DOMAIN, SOURCE_REAUTH)
    ]
