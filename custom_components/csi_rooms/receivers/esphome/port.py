"""The route to a node: the serial port that core's ESPHome integration exposes for it.

The port shares core's own connection and encryption, so no address or key is needed. ESPHome marks its serial proxy as
experimental, so this is the only module that knows of it.
"""

import asyncio
from collections.abc import Callable
from typing import override

import serialx
from homeassistant.components import usb
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import device_registry as dr

from .stream import PORT_NAME

ESPHOME_DOMAIN = "esphome"
SERIAL_NUMBER_SUFFIX = f"-{PORT_NAME}"
"""Core gives a proxy's port the serial number MAC-NAME."""
BAUD_RATE = 921_600
"""serialx requires one. The node's port is virtual, and ignores it."""
OPEN_TIMEOUT_SECONDS = 15
"""Opening takes a few round trips, and a node with poor Wi-Fi can need seconds for each."""
PORT_ERRORS = (OSError, serialx.SerialException)
"""What opening a port or writing to it may raise. TimeoutError is an OSError."""


type Port = asyncio.Transport


class _Protocol(asyncio.Protocol):
    def __init__(self, on_data: Callable[[bytes], None], on_close: Callable[[], None]) -> None:
        self._on_data, self._on_close = on_data, on_close

    @override
    def data_received(self, data: bytes) -> None:
        self._on_data(data)

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        self._on_close()


async def async_find_ports(hass: HomeAssistant) -> dict[str, str]:
    """Return the URL of each connected node's port, by the node's MAC address."""
    if "usb" not in hass.config.components or not hass.config_entries.async_has_entries(ESPHOME_DOMAIN):
        return {}
    return {
        dr.format_mac(port.serial_number.removesuffix(SERIAL_NUMBER_SUFFIX)): port.device
        for port in await usb.async_scan_serial_ports(hass)
        if port.serial_number and port.serial_number.endswith(SERIAL_NUMBER_SUFFIX)
    }


async def async_open_port(url: str, on_data: Callable[[bytes], None], on_close: Callable[[], None]) -> Port:
    """Open a node's port, or raise one of PORT_ERRORS. `on_close` is called once either end has closed it."""
    protocol = _Protocol(on_data, on_close)
    async with asyncio.timeout(OPEN_TIMEOUT_SECONDS):
        transport, _ = await serialx.create_serial_connection(
            asyncio.get_running_loop(), lambda: protocol, url, BAUD_RATE
        )
    return transport


@callback
def async_get_node_device(hass: HomeAssistant, mac: str) -> dr.DeviceEntry | None:
    """Return the device that the ESPHome integration has registered for a node."""
    for device in dr.async_get(hass).async_get_devices(connections={(dr.CONNECTION_NETWORK_MAC, mac)}):
        if (entry := hass.config_entries.async_get_entry(device.config_entry_id)) and entry.domain == ESPHOME_DOMAIN:
            return device
    return None


@callback
def async_get_node_name(hass: HomeAssistant, mac: str) -> str:
    """Return what people call a node."""
    device = async_get_node_device(hass, mac)
    return (device and (device.name_by_user or device.name)) or mac
