"""Keeps one open panel up to date, sending only what has changed."""

from collections.abc import Callable
from typing import Any

from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.debounce import Debouncer

from ..changes import async_get_changes
from ..const import LOGGER
from ..runtime import Runtime, async_find_runtime
from .device_views import device_views
from .views import View, home_view, live_view

GATHER_SECONDS = 0.1
"""Changes are gathered for this long, since one grouping makes many."""


class Feed:
    """Outlives a reload of the entry."""

    def __init__(self, hass: HomeAssistant, send: Callable[[View], None]) -> None:
        self._hass = hass
        self._send = send
        self._runtime: Runtime | None = None
        self._sent_home: View = {}
        self._sent_devices: dict[str, View] = {}
        self._soon = Debouncer(hass, LOGGER, cooldown=GATHER_SECONDS, immediate=False, function=self._async_send)
        self._sent_revision: int | None = None
        self._leave_live: list[CALLBACK_TYPE] = []
        self._changes = async_get_changes(hass)
        self._leave_changes = self._changes.async_add_listener(self._soon.async_schedule_call)
        self._async_send()

    @callback
    def async_close(self) -> None:
        """Sends no more."""
        self._leave_changes()
        self._async_follow(None)
        self._soon.async_shutdown()

    @callback
    def _async_follow(self, runtime: Runtime | None) -> None:
        for leave in self._leave_live:
            leave()
        live = (runtime.movement.changes, runtime.progress) if runtime else ()
        self._leave_live = [changes.async_add_listener(self._soon.async_schedule_call) for changes in live]
        self._runtime, self._sent_home, self._sent_devices, self._sent_revision = runtime, {}, {}, None

    @callback
    def _async_send(self) -> None:
        runtime = async_find_runtime(self._hass)
        reset = runtime is not self._runtime or not self._sent_home
        if reset:
            self._async_follow(runtime)
        view, devices = self._sent_home, self._sent_devices
        if runtime is None:
            view = {"loaded": False}
        else:
            if self._sent_revision != self._changes.revision:
                self._sent_revision, view, devices = self._changes.revision, home_view(runtime), device_views(runtime)
            view = view | live_view(runtime)
        changes = {
            "home": _changed(self._sent_home, view),
            "devices": list(_changed(self._sent_devices, devices).values()),
            "removed": list(self._sent_devices.keys() - devices.keys()),
        }
        self._sent_home, self._sent_devices = view, devices
        if any(changes.values()):
            self._send({"reset": reset, **changes})


def _changed(before: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in now.items()
        if key not in before or (before[key] is not value and before[key] != value)
    }
