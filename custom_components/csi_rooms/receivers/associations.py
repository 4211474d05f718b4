"""Reads how each device is connected from routers' device trackers. Few routers say, and each in its own words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from homeassistant.const import STATE_HOME, Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import device_registry as dr

UNIFI_RADIOS = {"ng": False, "na": True, "6e": True}
"""Whether each of UniFi's radios is above 2.4 GHz."""


class Association(NamedTuple):
    """What a router says of one device."""

    wired: bool = False
    high_band: bool | None = None
    """Whether it is on 5 or 6 GHz, if the router says."""
    access_point: str | None = None
    """The name of the access point that it has joined."""


@callback
def async_get_associations(hass: HomeAssistant) -> dict[str, Association]:
    """Return what is known of the devices that are connected now, by MAC address."""
    found = (
        (dr.format_mac(mac), _read(hass, state.attributes))
        for state in hass.states.async_all(Platform.DEVICE_TRACKER)
        if state.state == STATE_HOME and isinstance(mac := state.attributes.get("mac"), str)
    )
    return {mac: association for mac, association in found if association != Association()}


def _read(hass: HomeAssistant, attributes: Mapping[str, Any]) -> Association:
    """FRITZ!Box gives `connection_type` and `connected_to`, UniFi `radio` and `ap_mac`, devolo and Synology `band`."""
    band = str(attributes.get("band") or "")[:1]
    high_band = band != "2" if band.isdigit() else UNIFI_RADIOS.get(str(attributes.get("radio")))
    name = attributes.get("connected_to")
    if isinstance(mac := attributes.get("ap_mac"), str):
        devices = dr.async_get(hass).async_get_devices(connections={(dr.CONNECTION_NETWORK_MAC, dr.format_mac(mac))})
        name = next((device.name_by_user or device.name for device in devices), None)
    return Association(attributes.get("connection_type") == "LAN", high_band, str(name) if name else None)
