"""Tells which state changes are signs of a person at a device: a motion sensor firing, or a hand on a switch."""

import time
from collections.abc import Callable

from homeassistant.const import (
    ATTR_ASSUMED_STATE,
    ATTR_DOMAIN,
    ATTR_ENTITY_ID,
    ATTR_SERVICE_DATA,
    EVENT_CALL_SERVICE,
    EVENT_STATE_CHANGED,
    STATE_OFF,
    STATE_ON,
    STATE_UNAVAILABLE,
    Platform,
)
from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, HomeAssistant, State, callback
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_call_later
from homeassistant.loader import IntegrationNotLoaded, async_get_loaded_integration
from homeassistant.util import dt as dt_util

from ...const import DOMAIN

ECHO_SECONDS = 15.0
"""For this many seconds after any command, a switch that turns on may be obeying it: through a group or a scene."""
LATE_ECHO_SECONDS = 300.0
"""The same for a command that named the switch, which may be slow to report."""
TOGETHER_SECONDS = 2.0
"""Devices that turn on within this many seconds of each other follow a scene or a schedule that we cannot see."""
STUCK_SECONDS = 2 * 3600
"""Of a sensor that stays on for longer than this, only the first moment counts."""
SETTLING_SECONDS = 10.0
"""A device that has just come back reports its real state within this many seconds."""

_COMMANDING = {Platform.LIGHT, Platform.SWITCH, Platform.SCENE, Platform.FAN, Platform.BUTTON, "homeassistant", "mqtt"}
_PREFIXES = ("binary_sensor.", "event.", "switch.", "light.")
_PLAIN_LIGHT = {"onoff", "brightness"}


def named_entities(event: Event) -> list[str]:
    """The entities that a call of an action names."""
    named = event.data[ATTR_SERVICE_DATA].get(ATTR_ENTITY_ID)
    return [name for name in (named if isinstance(named, list) else [named]) if isinstance(name, str)]


@callback
def _is_edge(data: EventStateChangedData) -> bool:
    """Runs on every state change in the home, so it rejects most with one comparison."""
    if not data["entity_id"].startswith(_PREFIXES):
        return False
    old, new = data["old_state"], data["new_state"]
    return new is not None and (old is None or old.state != new.state)


class Signs:
    """Calls back with the entity, start and end of each sign: at once and, for a sensor, again when it turns off."""

    def __init__(self, hass: HomeAssistant, on_sign: Callable[[er.RegistryEntry, float, float], None]) -> None:
        self._hass = hass
        self._on_sign = on_sign
        self._deaf_until: dict[str, float] = {}
        """By entity, on the monotonic clock."""
        self._sensing: set[str] = set()
        """The sensors that are on, since a sign."""
        self._commanded_at = -ECHO_SECONDS
        self._turned_on: dict[str | None, tuple[er.RegistryEntry, float, float] | None] = {}
        """By device: what has turned on in the last moments, and the sign that it is if nothing else does."""
        self._cancel: CALLBACK_TYPE | None = None
        self._listeners = [
            hass.bus.async_listen(EVENT_STATE_CHANGED, self._async_changed, _is_edge),
            hass.bus.async_listen(EVENT_CALL_SERVICE, self._async_commanded),
        ]

    @callback
    def async_stop(self) -> None:
        """Stops listening."""
        for remove in filter(None, (*self._listeners, self._cancel)):
            remove()

    @callback
    def async_forget(self, entity_id: str) -> None:
        """Drops what is held about an entity id that is no longer in use."""
        self._deaf_until.pop(entity_id, None)
        self._sensing.discard(entity_id)

    def _deafen(self, entity_id: str, seconds: float) -> None:
        if er.async_get(self._hass).async_is_registered(entity_id):
            self._deaf_until[entity_id] = max(time.monotonic() + seconds, self._deaf_until.get(entity_id, 0.0))

    @callback
    def _async_commanded(self, event: Event) -> None:
        if event.data[ATTR_DOMAIN] in _COMMANDING:
            self._commanded_at = time.monotonic()
            if event.data["service"] != "turn_off":
                for entity_id in named_entities(event):
                    self._deafen(entity_id, LATE_ECHO_SECONDS)

    @callback
    def _async_changed(self, event: Event[EventStateChangedData]) -> None:
        entity_id, old, new = event.data["entity_id"], event.data["old_state"], event.data["new_state"]
        assert new is not None
        if entity_id in self._sensing:
            self._sensing.remove(entity_id)
            self._async_ended(old, new)
        if old is None or old.state == STATE_UNAVAILABLE:
            self._deafen(entity_id, SETTLING_SECONDS)
            return
        if new.domain == Platform.EVENT:
            # Its state is the time of the last event, which a restart restores.
            fired = dt_util.parse_datetime(new.state)
            if fired is None or abs(fired.timestamp() - new.last_changed_timestamp) > TOGETHER_SECONDS:
                return
        elif (old.state, new.state) != (STATE_OFF, STATE_ON):  # Timers and loss of power turn things off.
            return
        entity = er.async_get(self._hass).async_get(entity_id)
        if entity is None or not self._is_physical(entity):
            return
        now = time.monotonic()
        if new.context.user_id or new.context.parent_id or now < self._deaf_until.get(entity_id, 0.0):
            return
        at = new.last_changed_timestamp
        sign = (entity, at, at) if self._senses_people(entity, new) else None
        if new.domain in (Platform.SWITCH, Platform.LIGHT):
            if now - self._commanded_at >= ECHO_SECONDS:
                self._turned_on[entity.device_id] = sign or self._turned_on.get(entity.device_id)
                self._cancel = self._cancel or async_call_later(self._hass, TOGETHER_SECONDS, self._async_judge)
        elif sign:
            self._on_sign(*sign)
            if new.domain == Platform.BINARY_SENSOR:
                self._sensing.add(entity_id)

    @callback
    def _async_ended(self, old: State | None, new: State) -> None:
        if old and new.state == STATE_OFF and (entity := er.async_get(self._hass).async_get(new.entity_id)):
            start, end = old.last_changed_timestamp, new.last_changed_timestamp
            if 0 < end - start <= STUCK_SECONDS:
                self._on_sign(entity, start, end)

    @callback
    def _async_judge(self, _: object) -> None:
        signs, self._turned_on, self._cancel = list(self._turned_on.values()), {}, None
        if len(signs) == 1 and signs[0]:
            self._on_sign(*signs[0])

    def _is_physical(self, entity: er.RegistryEntry) -> bool:
        """Whether it is a real device's own prompt report. Helpers and our own sensors only repeat other things."""
        device = dr.async_get(self._hass).async_get(entity.device_id) if entity.device_id else None
        if device is None or device.config_entry_id != entity.config_entry_id or entity.entity_category:
            return False
        if entity.platform in (DOMAIN, "mobile_app") or (isinstance(device, dr.DeviceEntry) and device.entry_type):
            return False
        try:
            integration = async_get_loaded_integration(self._hass, entity.platform)
        except IntegrationNotLoaded:
            return False
        return integration.integration_type != "helper" and integration.iot_class not in ("calculated", "cloud_polling")

    def _senses_people(self, entity: er.RegistryEntry, state: State) -> bool:
        match state.domain, entity.device_class or entity.original_device_class:
            case (Platform.BINARY_SENSOR | Platform.EVENT, "motion" | "occupancy"):
                # A camera sees through doors and windows, and takes a change of light for movement.
                siblings = er.async_entries_for_device(er.async_get(self._hass), entity.device_id or "")
                return all(sibling.domain != Platform.CAMERA for sibling in siblings)
            case (Platform.EVENT, "button") | (Platform.SWITCH, None | "switch"):
                return not state.attributes.get(ATTR_ASSUMED_STATE)
            case Platform.LIGHT, _:
                # A wall dimmer or relay. A bulb with colours has nothing to press.
                return _PLAIN_LIGHT.issuperset(state.attributes.get("supported_color_modes", ()))
        return False
