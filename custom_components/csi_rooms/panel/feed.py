"""Keeps one open panel up to date, sending only what has changed."""

from collections.abc import Callable
from typing import Any

from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.debounce import Debouncer
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from ..const import DOMAIN, LOGGER, SIGNAL_UPDATED
from ..runtime import Home
from .views import View, device_view, home_view

GATHER = 0.1
"""Seconds for which changes are gathered, since one grouping makes many."""


class Feed:
    """Outlives a reload of the entry."""

    def __init__(self, hass: HomeAssistant, send: Callable[[View], None]) -> None:
        self._hass = hass
        self._send = send
        self._home: Home | None = None
        self._sent_home: View = {}
        self._sent_devices: dict[str, View] = {}
        self._soon = Debouncer(hass, LOGGER, cooldown=GATHER, immediate=False, function=self._async_send)
        self._leave_movement: CALLBACK_TYPE = lambda: None
        self._leave_updates = async_dispatcher_connect(hass, SIGNAL_UPDATED, self._soon.async_schedule_call)
        self._async_send()

    @callback
    def async_close(self) -> None:
        """Sends no more."""
        self._leave_updates()
        self._leave_movement()
        self._soon.async_shutdown()

    @callback
    def _async_send(self) -> None:
        home = next((entry.runtime_data for entry in self._hass.config_entries.async_loaded_entries(DOMAIN)), None)
        reset = home is not self._home or not self._sent_home
        if reset:
            self._leave_movement()
            self._leave_movement = (
                home.movement.async_add_listener(self._soon.async_schedule_call) if home else lambda: None
            )
            self._home, self._sent_home, self._sent_devices = home, {}, {}
        view = home_view(home) if home else {"loaded": False}
        devices = {device.id: device_view(home, device) for device in home.devices} if home else {}
        changes = {
            "home": _changed(self._sent_home, view),
            "devices": list(_changed(self._sent_devices, devices).values()),
            "removed": list(self._sent_devices.keys() - devices.keys()),
        }
        self._sent_home, self._sent_devices = view, devices
        if any(changes.values()):
            self._send({"reset": reset, **changes})


def _changed(before: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in now.items() if key not in before or before[key] != value}
