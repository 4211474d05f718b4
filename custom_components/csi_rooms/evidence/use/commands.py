"""Notices when a device is commanded by name through a voice satellite."""

from collections.abc import Callable

from homeassistant.const import EVENT_CALL_SERVICE, Platform
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_call_later

from .signs import named_entities

COMMAND_SECONDS = 5.0
"""Seconds in which one command reaches all that it is for."""
_NEARBY = {Platform.COVER, Platform.FAN, Platform.HUMIDIFIER, Platform.LIGHT, Platform.MEDIA_PLAYER, Platform.SWITCH}
"""What people mostly command from the same room, unlike a lock, a thermostat or a vacuum."""


class Commands:
    """Calls back with the entity commanded and the satellite, for each spoken command that reached just one entity.

    For an entity with no area, that can only have been by name.
    """

    def __init__(self, hass: HomeAssistant, on_command: Callable[[er.RegistryEntry, er.RegistryEntry], None]) -> None:
        self._hass = hass
        self._on_command = on_command
        self._targets: dict[str, set[str]] = {}
        """By satellite."""
        self._cancel: CALLBACK_TYPE | None = None
        self._remove = hass.bus.async_listen(EVENT_CALL_SERVICE, self._async_called)

    @callback
    def async_stop(self) -> None:
        """Stops listening."""
        self._remove()
        if self._cancel:
            self._cancel()

    @callback
    def _async_called(self, event: Event) -> None:
        if event.context.user_id or event.context.parent_id or not (named := named_entities(event)):
            return
        busy = [it for it in self._hass.states.async_all(Platform.ASSIST_SATELLITE) if it.state == "processing"]
        if len(busy) == 1:
            self._targets.setdefault(busy[0].entity_id, set()).update(named)
            self._cancel = self._cancel or async_call_later(self._hass, COMMAND_SECONDS, self._async_judge)

    @callback
    def _async_judge(self, _: object) -> None:
        commands, self._targets, self._cancel = self._targets, {}, None
        registry = er.async_get(self._hass)
        for satellite_id, targets in commands.items():
            entity, satellite = registry.async_get(targets.pop()), registry.async_get(satellite_id)
            if entity and satellite and not targets and entity.domain in _NEARBY:
                self._on_command(entity, satellite)
